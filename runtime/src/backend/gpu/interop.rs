//! Devices and buffers that the application holds too.

use super::{buffer::GpuBuffer, claim::Claim, shader_cache::ShaderCache};
use super::{context::GpuContext, describe::describe, device::Gpu};
use crate::backend::{Allocation, Backend, Meter};
use crate::{Error, Result};
use std::sync::Arc;

impl GpuBuffer {
    pub fn lend(&self) -> &wgpu::Buffer {
        self.claim.get_or_init(|| Claim::new(&self.raw));
        &self.raw
    }
}

impl GpuContext {
    pub fn adopt(device: wgpu::Device, queue: wgpu::Queue, meter: &Arc<Meter>) -> Result<Self> {
        let (info, limits) = (device.adapter_info(), device.limits());
        let description = describe("adopted".into(), info, &limits, device.features());
        description.check_options(&meter.options)?;
        let gpu = Gpu::adopt(device, queue, description, meter.options.debug_validation())?;
        Self::new(ShaderCache::new(gpu), meter)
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
        // Work that waits its turn may be all that still holds it.
        let claim = Claim::new(raw).or_else(|| self.hand_over().ok().and(Claim::new(raw)));
        if claim.is_none() {
            let reason = "this wgpu buffer already is a `Buffer`: use that one, or drop it first";
            return Err(Error::InvalidArgument(reason.into()));
        }
        let buffer = GpuBuffer::of(raw.clone(), &self.bind_groups, raw.size() as usize);
        buffer.claim.get_or_init(|| claim);
        Ok(Allocation::new(buffer))
    }
}
