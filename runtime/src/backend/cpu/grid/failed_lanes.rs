//! Failed checks of lane code, which wait here until their workgroup ends.
//!
//! The other lanes go on after a failure. Had it made a call, rustc would keep their vectors on the
//! stack for the sake of that, also in a loop where no check fails.

use super::super::lanes::LaneSet;
use std::cell::Cell;

/// The most words in the values of a check that waits.
pub const MOST_VALUES: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct FailedLanes {
    /// Of the gang's first lane.
    pub local_index: u32,
    pub lanes: LaneSet,
    pub site: u32,
    pub follows_fault: bool,
    /// Those of the first lane that failed.
    pub values: [u32; MOST_VALUES],
}

pub(super) struct FailureLog {
    /// A thread fails once, so there is a slot for each.
    slots: Box<[Cell<Option<FailedLanes>>]>,
    len: Cell<usize>,
}

impl FailureLog {
    pub fn new(threads: usize) -> Self {
        Self { slots: vec![Cell::new(None); threads].into(), len: Cell::new(0) }
    }

    #[inline(always)]
    pub fn push(&self, failed: FailedLanes) {
        if let Some(slot) = self.slots.get(self.len.get()) {
            slot.set(Some(failed));
            self.len.set(self.len.get() + 1);
        }
    }

    pub fn drain(&self) -> impl Iterator<Item = FailedLanes> {
        self.slots[..self.len.take()].iter().filter_map(Cell::take)
    }
}
