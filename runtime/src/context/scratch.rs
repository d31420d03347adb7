//! Device memory that batches, sums and algorithms borrow, kept so that small calls allocate nothing.

use crate::backend::{Allocation, Backend, View};
use crate::{Error, Result, lock};
use std::collections::VecDeque;
use std::sync::Mutex;

const SMALLEST_BYTES: usize = 4 << 10;
const KEPT_BYTES: usize = 64 << 20;
/// A card's allocations are slow, so up to this part of its memory is kept if that is more.
const KEPT_SHARE: u64 = 16;
const KEPT_COUNT: usize = 64;

/// Free allocations with their sizes, the longest unused first.
#[derive(Default)]
pub(super) struct ScratchPool(Mutex<VecDeque<(usize, Allocation)>>);

/// It may end while its work is still queued, since the next user's work comes after.
pub(crate) struct Lease<'a> {
    pool: &'a ScratchPool,
    bytes: usize,
    kept_bytes: usize,
    pub view: View,
}

impl ScratchPool {
    pub fn lease(
        &self,
        backend: &dyn Backend,
        len: usize,
        element_size: usize,
    ) -> Result<Lease<'_>> {
        let (device, limit) = (backend.device(), backend.device().limits().buffer_bytes);
        let needed = len.checked_mul(element_size).filter(|&bytes| bytes <= limit);
        let needed = needed.ok_or(Error::OutOfMemory)?.max(SMALLEST_BYTES);
        let bytes = needed.checked_next_power_of_two().unwrap_or(needed).min(limit);
        let own_memory = device.total_memory().filter(|_| device.is_gpu_accelerated());
        let kept_bytes = KEPT_BYTES.max((own_memory.unwrap_or(0) / KEPT_SHARE) as usize);
        let kept = {
            let mut free = lock(&self.0);
            free.iter().rposition(|(size, _)| *size == bytes).and_then(|index| free.remove(index))
        };
        let allocation = match kept {
            Some((_, kept)) => kept,
            None => backend.allocate(bytes).or_else(|_| {
                self.clear();
                backend.allocate(bytes)
            })?,
        };
        let view = View { allocation, element_size, start: 0, len };
        Ok(Lease { pool: self, bytes, kept_bytes, view })
    }

    pub fn clear(&self) {
        lock(&self.0).clear();
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let mut free = lock(&self.pool.0);
        free.push_back((self.bytes, self.view.allocation.clone()));
        while free.len() > KEPT_COUNT
            || free.iter().map(|(size, _)| size).sum::<usize>() > self.kept_bytes
        {
            free.pop_front();
        }
    }
}
