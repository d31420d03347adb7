//! Devices and buffers that the application holds too.

use super::buffer::GpuBuffer;
use super::{context::GpuContext, describe::describe, device::Gpu};
use crate::backend::{Allocation, Meter};
use crate::{Error, Result, lock};
use std::collections::HashSet;
use std::sync::{Arc, LazyLock, Mutex};

static CLAIMED: LazyLock<Mutex<HashSet<wgpu::Buffer>>> = LazyLock::new(Mutex::default);

/// Keeps a wgpu buffer from being two of ours, which a kernel could read and write at once.
pub struct Claim(wgpu::Buffer);

impl Drop for Claim {
    fn drop(&mut self) {
        lock(&CLAIMED).remove(&self.0);
    }
}

impl GpuBuffer {
    pub fn lend(&self) -> &wgpu::Buffer {
        let claim = || {
            lock(&CLAIMED).insert(self.raw.clone());
            Claim(self.raw.clone())
        };
        &self.claim.get_or_init(claim).0
    }
}

impl GpuContext {
    pub fn adopt(device: wgpu::Device, queue: wgpu::Queue, meter: &Arc<Meter>) -> Result<Self> {
        let (info, limits) = (device.adapter_info(), device.limits());
        let description = describe("adopted".into(), info, &limits, device.features());
        description.check_options(&meter.options)?;
        Self::new(Gpu::adopt(device, queue, description, meter.options.debug_validation())?, meter)
    }

    pub fn wrap(&self, raw: &wgpu::Buffer) -> Result<Allocation> {
        // A mistake that only showed in a batch would take the context's other work with it.
        let trial = self.gpu.capture(|device| {
            let mut encoder = device.create_command_encoder(&Default::default());
            encoder.clear_buffer(raw, 0, None);
            encoder.finish()
        });
        if let Err(Error::Backend(reason)) = trial {
            return Err(Error::InvalidArgument(format!("the buffer cannot be used: {reason}")));
        }
        trial?;
        if lock(&CLAIMED).contains(raw) {
            // Work that waits its turn may be all that still holds it.
            self.hand_over()?;
        }
        if !lock(&CLAIMED).insert(raw.clone()) {
            let reason = "this wgpu buffer already is a `Buffer`: use that one, or drop it first";
            return Err(Error::InvalidArgument(reason.into()));
        }
        let buffer = GpuBuffer::of(raw.clone(), &self.bind_groups, raw.size() as usize);
        buffer.claim.get_or_init(|| Claim(raw.clone()));
        Ok(Allocation::new(buffer))
    }
}
