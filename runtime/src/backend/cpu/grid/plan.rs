//! What the workers of one launch share: the workgroups that are left, and the lowest fault.

use super::super::failure::Failure;
use crate::backend::{Cancellation, Grid};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How many times a worker comes for more, at least, so that uneven workgroups even out.
const CLAIMS_PER_WORKER: u32 = 32;

const NO_FAILURE: u64 = u64::MAX;

/// What a grid kernel asks of its workgroups.
#[derive(Clone, Copy)]
pub struct GridProperties {
    /// Whole workgroups run, also past the edge of the grid.
    pub is_padded: bool,
    /// It can tell the shape of its workgroup.
    pub observes_workgroup: bool,
    /// The memories of integers that it only adds to, without looking at them.
    pub add_only_memories: &'static [usize],
    /// The checks that may fail because another thread has.
    pub reliant_sites: &'static [u32],
}

pub(super) struct Plan {
    pub grid: Grid,
    pub group_count: [u32; 3],
    pub properties: GridProperties,
    /// Threads that run at once.
    pub width: u32,
    pub workers: u32,
    cancellation: Cancellation,
    groups: u32,
    claimed: AtomicU64,
    /// The thread in the high half and the site in the low one.
    failure: AtomicU64,
}

impl Plan {
    pub fn new(
        grid: Grid,
        properties: GridProperties,
        width: u32,
        cores: usize,
        cancellation: Cancellation,
    ) -> Self {
        let group_count = grid.group_count();
        let groups: u32 = group_count.iter().product();
        Self {
            grid,
            group_count,
            properties,
            width,
            workers: groups.min(cores as u32),
            cancellation,
            groups,
            claimed: AtomicU64::new(0),
            failure: AtomicU64::new(NO_FAILURE),
        }
    }

    /// The next few workgroups, which are none at the end.
    pub fn claim(&self) -> Range<u32> {
        let count = u64::from((self.groups / (self.workers * CLAIMS_PER_WORKER)).max(1));
        let start = self.claimed.fetch_add(count, Relaxed);
        let clip = |index: u64| index.min(self.groups.into()) as u32;
        clip(start)..clip(start + count)
    }

    pub fn is_exhausted(&self) -> bool {
        self.claimed.load(Relaxed) >= self.groups.into()
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancellation.is_cancelled()
    }

    pub fn report(&self, failure: Failure) {
        self.failure.fetch_min(u64::from(failure.index) << 32 | u64::from(failure.site), Relaxed);
    }

    pub fn lowest_failure(&self) -> Option<Failure> {
        let packed = self.failure.load(Relaxed);
        (packed != NO_FAILURE)
            .then_some(Failure { index: (packed >> 32) as u32, site: packed as u32 })
    }
}
