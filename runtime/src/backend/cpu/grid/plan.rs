//! What the workers of one launch share: the workgroups that are left, and the lowest fault.

use super::super::failure::Failure;
use crate::backend::{Cancellation, Grid};
use crate::lock;
use std::ops::Range;
use std::sync::Mutex;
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
    failure: Mutex<Option<Failure>>,
    /// Its index, which each workgroup asks for.
    failed_thread: AtomicU64,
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
            failure: Mutex::default(),
            failed_thread: AtomicU64::new(NO_FAILURE),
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
        let mut lowest = lock(&self.failure);
        if lowest
            .as_ref()
            .is_none_or(|known| (failure.index, failure.site) < (known.index, known.site))
        {
            self.failed_thread.store(failure.index.into(), Relaxed);
            *lowest = Some(failure);
        }
    }

    /// Whether a thread is lower than all that have failed so far.
    pub fn precedes_failure(&self, thread: u32) -> bool {
        u64::from(thread) < self.failed_thread.load(Relaxed)
    }

    pub fn take_failure(&self) -> Option<Failure> {
        lock(&self.failure).take()
    }
}
