//! One worker's way through the workgroups.
//!
//! Barriers cut a kernel into phases. Generated code runs each phase as a loop over the gangs of
//! the workgroup, where a gang is the threads that run at once: the part of a row that fits the lanes.

use super::super::lanes::LaneSet;
use super::failed_lanes::FailureLog;
use super::group::{Group, Thread, flat_index};
use super::plan::Plan;
use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

pub struct Workgroups {
    plan: Arc<Plan>,
    shared: Rc<[Cell<u64>]>,
    failures: FailureLog,
    claimed: Range<u32>,
    started: usize,
}

/// The state of some threads between phases.
pub struct Gang<K, const PHASES: usize> {
    /// The lanes that will run each phase next.
    pub pending: [LaneSet; PHASES],
    /// The variables that outlive a phase.
    pub saved: K,
    local_id: [u32; 3],
    local_index: u32,
    offset: u32,
    lanes: LaneSet,
}

impl<K, const PHASES: usize> Gang<K, PHASES> {
    /// The thread of the first lane.
    #[inline]
    pub fn thread<'a>(&self, group: &'a Group<'a>) -> Thread<'a> {
        let Self { local_id, local_index, offset, .. } = *self;
        Thread { group, local_id, local_index, offset }
    }
}

impl Workgroups {
    pub(super) fn new(plan: Arc<Plan>, shared: Rc<[Cell<u64>]>) -> Self {
        let failures = FailureLog::new(plan.grid.workgroup.size.iter().product::<u32>() as usize);
        Self { plan, shared, failures, claimed: 0..0, started: 0 }
    }

    pub(super) fn threads_run(&self) -> usize {
        self.started.saturating_mul(self.plan.grid.workgroup.size.iter().product::<u32>() as usize)
    }

    pub fn gangs<K: Copy, const PHASES: usize>(&self, saved: &K) -> Vec<Gang<K, PHASES>> {
        let [width, height, depth] = self.plan.grid.workgroup.size;
        let mut gangs = Vec::new();
        for row in 0..height * depth {
            for x in (0..width).step_by(self.plan.width as usize) {
                let (local_id, threads) =
                    ([x, row % height, row / height], self.plan.width.min(width - x));
                gangs.push(Gang {
                    pending: [LaneSet::NONE; PHASES],
                    saved: *saved,
                    local_id,
                    local_index: x + width * row,
                    offset: flat_index(local_id, self.plan.grid.size),
                    lanes: LaneSet::lowest(threads),
                });
            }
        }
        gangs
    }

    /// Starts a workgroup: its memory is zeroed, and its threads are pending for the first phase.
    #[inline]
    pub fn start<K, const PHASES: usize>(
        &mut self,
        gangs: &mut [Gang<K, PHASES>],
    ) -> Option<Group<'_>> {
        let group = self.next_group()?;
        let runs_all = group.runs_all_threads();
        for gang in gangs {
            gang.pending = [LaneSet::NONE; PHASES];
            gang.pending[0] = if runs_all {
                gang.lanes
            } else {
                gang.lanes.among_lowest(gang.thread(&group).in_grid_count())
            };
        }
        Some(group)
    }

    fn next_group(&mut self) -> Option<Group<'_>> {
        while !self.plan.is_cancelled() {
            if self.claimed.is_empty() {
                self.claimed = self.plan.claim();
            }
            let group = Group::new(&self.plan, &self.failures, self.claimed.next()?);
            if self.plan.precedes_failure(group.first_thread) {
                self.shared.iter().for_each(|word| word.set(0));
                self.started += 1;
                return Some(group);
            }
        }
        None
    }
}
