//! A worker's own copy of a buffer that the kernel only adds to.
//!
//! Cores that count into the same few cache lines take them from each other at every addition.
//! Integer sums do not depend on their order, so each core counts alone and adds up at the end.

use super::super::memory::{Racy, Region};
use super::super::number::Number;

/// A larger copy would not stay in the cache, and its counters would seldom collide anyway.
const MOST_COUNTERS: u32 = 1 << 16;

pub(super) struct PartialSums<'a> {
    total: Region<'a>,
    is_wide: bool,
    counts: Vec<u64>,
}

impl<'a> PartialSums<'a> {
    /// There are none if adding them up would cost more than so many threads can gain.
    pub fn new(total: Region<'a>, counter_size: u32, threads: u32) -> Option<Self> {
        let (len, is_wide) = (total.len(), counter_size == 8);
        let words = if is_wide { len } else { len.div_ceil(2) } as usize;
        (len <= MOST_COUNTERS.min(threads)).then(|| Self { total, is_wide, counts: vec![0; words] })
    }

    pub fn region(&mut self) -> Region<'_> {
        Region::uncontended(bytemuck::cast_slice_mut(&mut self.counts), self.total.len())
    }

    pub fn add_up(self) {
        if self.is_wide { self.add_up_as::<u64, 8>() } else { self.add_up_as::<u32, 4>() }
    }

    fn add_up_as<T: Number + PartialEq, const SIZE: usize>(self) {
        let total = self.total.view::<Racy, SIZE>().field::<T>(0);
        for (index, &count) in (0..self.total.len()).zip(bytemuck::cast_slice::<_, T>(&self.counts))
        {
            if count != T::zeroed() {
                total.fetch_add(index, count);
            }
        }
    }
}
