//! Pinned host memory, kept for reuse: pinning costs far more than a copy.

use super::driver::Driver;
use crate::{Result, lock};
use std::ptr::NonNull;
use std::sync::{Arc, Mutex};

const SMALLEST: usize = 4096;
const MOST_IDLE_BYTES: usize = 128 << 20;

/// The most recently used come last.
pub struct StagingPool<D: Driver>(Mutex<Vec<Block<D>>>);

impl<D: Driver> Default for StagingPool<D> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

struct Block<D: Driver> {
    _pinned: D::Pinned,
    address: NonNull<u8>,
    size: usize,
}

#[expect(unsafe_code)]
// SAFETY: it owns its bytes, which belong to no thread.
unsafe impl<D: Driver> Send for Block<D> {}
#[expect(unsafe_code)]
// SAFETY: as above, and `Staging` says who may touch them.
unsafe impl<D: Driver> Sync for Block<D> {}

/// Some bytes on loan from the pool. A batch that copies them holds it until that has run.
pub struct Staging<D: Driver> {
    block: Option<Block<D>>,
    pub len: usize,
    pool: Arc<StagingPool<D>>,
}

#[expect(unsafe_code)]
impl<D: Driver> Staging<D> {
    pub fn new(driver: &D, pool: &Arc<StagingPool<D>>, len: usize) -> Result<Self> {
        let size = len.max(SMALLEST).next_power_of_two();
        let idle = {
            let mut idle = lock(&pool.0);
            idle.iter().rposition(|kept| kept.size == size).map(|position| idle.remove(position))
        };
        let pin = || {
            let (_pinned, address) = driver.pin(size)?;
            // SAFETY: the memory is new and has that size. A slice must not be uninitialised.
            unsafe { address.write_bytes(0, size) };
            Ok::<_, crate::Error>(Block { _pinned, address, size })
        };
        Ok(Self { block: Some(idle.map_or_else(pin, Ok)?), len, pool: pool.clone() })
    }

    pub fn address(&self) -> NonNull<u8> {
        self.block.as_ref().expect("only `drop` takes it").address
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: the block has `len` bytes, and no batch holds what is borrowed uniquely.
        unsafe { NonNull::slice_from_raw_parts(self.address(), self.len).as_mut() }
    }

    /// # Safety
    ///
    /// Any download to it has ended.
    pub unsafe fn bytes(&self) -> &[u8] {
        // SAFETY: the block has `len` bytes, which nothing writes any more.
        unsafe { NonNull::slice_from_raw_parts(self.address(), self.len).as_ref() }
    }
}

impl<D: Driver> Drop for Staging<D> {
    fn drop(&mut self) {
        let mut idle = lock(&self.pool.0);
        idle.extend(self.block.take());
        let (mut bytes, mut freed) =
            (idle.iter().map(|block| block.size).sum::<usize>(), Vec::new());
        while bytes > MOST_IDLE_BYTES {
            bytes -= idle[0].size;
            freed.push(idle.remove(0));
        }
        // Unpinning may wait for the device.
        drop((idle, freed));
    }
}
