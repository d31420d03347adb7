//! Buffers that the host can map, kept for reuse: a fresh one costs far more than its copy.

use super::failure::scoped;
use crate::backend::scheduling::Failure;
use crate::{Error, Result, lock};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, Weak};
use wgpu::{BufferUsages, MapMode};

const SMALLEST: usize = 4096;
const MOST_IDLE_BYTES: u64 = 128 << 20;

pub struct StagingPool {
    device: wgpu::Device,
    failure: Arc<Failure>,
    /// The most recently used come last. Those for writing are mapped, and those for reading are not.
    idle: Mutex<Vec<wgpu::Buffer>>,
}

impl StagingPool {
    pub fn new(device: wgpu::Device, failure: Arc<Failure>) -> Self {
        Self { device, failure, idle: Mutex::default() }
    }
}

/// A buffer on loan from the pool.
pub struct Staging {
    pub buffer: wgpu::Buffer,
    pub mode: MapMode,
    /// The bytes that are used, in whole words.
    pub len: u64,
    /// The device is done with it. Otherwise it is not fit to use again.
    is_mapped: AtomicBool,
    pool: Weak<StagingPool>,
}

impl Staging {
    pub fn new(pool: &Arc<StagingPool>, mode: MapMode, len: usize) -> Result<Arc<Self>> {
        let usage = match mode {
            MapMode::Read => BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            MapMode::Write => BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC,
        };
        // A piece of a power of two may have a word more, for an edge.
        let size = len.saturating_sub(8).max(SMALLEST).next_power_of_two() as u64 + 8;
        let idle = {
            let mut idle = lock(&pool.idle);
            let found = idle.iter().rposition(|kept| kept.size() == size && kept.usage() == usage);
            found.map(|position| idle.remove(position))
        };
        let buffer =
            idle.map_or_else(|| pool.failure.create_buffer(&pool.device, size, usage), Ok)?;
        let (len, pool) = (len.next_multiple_of(4) as u64, Arc::downgrade(pool));
        Ok(Arc::new(Self { buffer, mode, len, is_mapped: AtomicBool::new(false), pool }))
    }

    /// Maps it once the submitted work is done with it. `done` learns whether that succeeded.
    pub fn map(self: &Arc<Self>, done: impl FnOnce(bool) + Send + 'static) {
        let len = if self.mode == MapMode::Read { self.len } else { self.buffer.size() };
        let this = self.clone();
        self.buffer.map_async(self.mode, ..len, move |result| {
            this.is_mapped.store(result.is_ok(), SeqCst);
            drop(this);
            done(result.is_ok());
        });
    }

    pub fn read<T>(&self, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        if !self.is_mapped.load(SeqCst) {
            return Err(Error::DeviceLost);
        }
        Ok(read(&self.buffer.get_mapped_range(..self.len).map_err(|_| Error::DeviceLost)?))
    }

    /// Fills it and hands it to the device.
    pub fn write(&self, pool: &StagingPool, write: impl FnOnce(&mut [u8])) -> Result<()> {
        let mut view =
            self.buffer.get_mapped_range_mut(..self.len).map_err(|_| Error::DeviceLost)?;
        write(mapped_bytes(&mut view));
        drop(view);
        pool.failure.capture(&pool.device, |_| self.buffer.unmap())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let Some(pool) = self.pool.upgrade().filter(|_| *self.is_mapped.get_mut()) else { return };
        if self.mode == MapMode::Read && scoped(&pool.device, |_| self.buffer.unmap()).1.is_some() {
            return;
        }
        let mut idle = lock(&pool.idle);
        idle.push(self.buffer.clone());
        let mut bytes: u64 = idle.iter().map(wgpu::Buffer::size).sum();
        while bytes > MOST_IDLE_BYTES {
            bytes -= idle.remove(0).size();
        }
    }
}

#[expect(unsafe_code)]
fn mapped_bytes(view: &mut wgpu::BufferViewMut) -> &mut [u8] {
    // SAFETY: on native backends a mapping is ordinary memory, at worst slow to read, and wgpu
    // fills a new buffer with zeros. The view is the only access to it while it is borrowed.
    unsafe { view.slice(..).as_raw_ptr().as_mut() }
}
