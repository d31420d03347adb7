//! Device memory that batches and sums borrow, kept so that small calls allocate nothing.

use crate::backend::{Allocation, Backend, View};
use crate::{Error, Result, lock};
use std::collections::VecDeque;
use std::sync::Mutex;

const SMALLEST_BYTES: usize = 4 << 10;
const KEPT_BYTES: usize = 64 << 20;
const KEPT_COUNT: usize = 64;

/// Free allocations with their sizes, the longest unused first.
#[derive(Default)]
pub(super) struct ScratchPool(Mutex<VecDeque<(usize, Allocation)>>);

/// It may end while its work is still queued, since the next user's work comes after.
pub(crate) struct Lease<'a> {
    pool: &'a ScratchPool,
    bytes: usize,
    pub view: View,
}

impl ScratchPool {
    pub fn lease(
        &self,
        backend: &dyn Backend,
        len: usize,
        element_size: usize,
    ) -> Result<Lease<'_>> {
        let bytes =
            len.saturating_mul(element_size).max(SMALLEST_BYTES).checked_next_power_of_two();
        let limit = backend.device().limits().buffer_bytes;
        let bytes = bytes.filter(|&bytes| bytes <= limit).ok_or(Error::OutOfMemory)?;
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
        Ok(Lease { pool: self, bytes, view: View { allocation, element_size, start: 0, len } })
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
            || free.iter().map(|(size, _)| size).sum::<usize>() > KEPT_BYTES
        {
            free.pop_front();
        }
    }
}
