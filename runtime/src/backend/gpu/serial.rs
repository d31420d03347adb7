//! A number on the device that only commands which ran have advanced.
//!
//! wgpu reports a command buffer that Metal's watchdog killed as finished. It also makes one of each
//! pass and of each run of copies, and the later ones still run. So each of those ends by advancing
//! the number, and a submission ends by copying it to the host, which knows what it must be.

use super::{buffer::STORAGE, device::Gpu};
use crate::Result;
use std::hash::{BuildHasher, RandomState};

pub struct Serial {
    pipeline: wgpu::ComputePipeline,
    buffer: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
    /// What the number is once all that was recorded has run.
    expected: u32,
    /// What the buffer must hold before the first submission.
    start: Option<[u32; 2]>,
}

impl Serial {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        // It is read through reused memory, whose old contents must not pass for it.
        let expected = RandomState::new().hash_one(()) as u32;
        let buffer = gpu.create_buffer(8, STORAGE)?;
        let bind_group = gpu.capture(|device| {
            let entry = wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() };
            device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &gpu.serial.get_bind_group_layout(0),
                entries: &[entry],
            })
        })?;
        let start = Some([expected, 1]);
        Ok(Self { pipeline: gpu.serial.clone(), buffer, bind_group, expected, start })
    }

    /// The write that the first submission must begin with.
    pub fn take_start(&mut self) -> Option<(wgpu::Buffer, Vec<u8>)> {
        Some((self.buffer.clone(), bytemuck::cast_slice(&self.start.take()?).into()))
    }

    /// A pass must follow.
    pub fn end_copies(&mut self, encoder: &mut wgpu::CommandEncoder) {
        encoder.clear_buffer(&self.buffer, 4, None);
        self.expected = self.expected.wrapping_add(1);
    }

    pub fn end_pass(&mut self, mut pass: wgpu::ComputePass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
        self.expected = self.expected.wrapping_add(1);
    }

    pub fn expected(&self) -> [u8; 4] {
        self.expected.to_le_bytes()
    }

    /// Copies the number to the first word of `to`.
    pub fn end_submission(&self, encoder: &mut wgpu::CommandEncoder, to: &wgpu::Buffer) {
        encoder.copy_buffer_to_buffer(&self.buffer, 0, to, 0, 4);
    }
}
