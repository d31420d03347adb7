//! Times launches with timestamp queries.

use super::{device::Gpu, readings::Laps, staging::Staging};
use crate::Result;
use wgpu::BufferUsages;

/// The launches that one batch can time.
pub const LAPS: u32 = 512;
/// A start and an end.
const LAP_BYTES: usize = 16;

/// Every batch uses its queries from the start.
pub struct Stopwatch {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
}

impl Stopwatch {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let descriptor = wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count: 2 * LAPS,
        };
        let usage = BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC;
        Ok(Self {
            queries: gpu.capture(|device| device.create_query_set(&descriptor))?,
            resolved: gpu.create_buffer(u64::from(LAPS) * LAP_BYTES as u64, usage)?,
        })
    }

    pub fn around(&self, lap: u32) -> wgpu::ComputePassTimestampWrites<'_> {
        wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(2 * lap),
            end_of_pass_write_index: Some(2 * lap + 1),
        }
    }

    /// Records a copy of the first `count` laps to the host.
    pub fn read(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, count: u32) -> Result<Laps> {
        let staging = Staging::new(&gpu.staging, wgpu::MapMode::Read, count as usize * LAP_BYTES)?;
        encoder.resolve_query_set(&self.queries, 0..2 * count, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &staging.buffer, 0, staging.len);
        Ok(Laps { staging, tick_nanoseconds: gpu.queue.get_timestamp_period().into() })
    }
}
