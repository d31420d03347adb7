//! The running workgroup, and where a thread is in it.

use super::super::failure::{ABANDONED, Failure, seldom};
use super::super::lanes::{LaneSet, Mask, U32};
use super::super::memory::{Column, Private};
use super::super::messages::take_notes;
use super::super::number::Number;
use super::failed_lanes::{FailedLanes, FailureLog, MOST_VALUES};
use super::plan::Plan;
use fearless_simd::Simd;
use std::cell::Cell;
use std::ops::Range;
use twinkernel_ir::format::Notes;

/// Threads in a subgroup, which are consecutive in their workgroup.
pub const SUBGROUP_SIZE: u32 = 32;

pub struct Group<'a> {
    plan: &'a Plan,
    failures: &'a FailureLog,
    pub id: [u32; 3],
    pub index: u32,
    pub size: [u32; 3],
    pub count: [u32; 3],
    pub grid_size: [u32; 3],
    origin: [u32; 3],
    pub(super) first_thread: u32,
    /// All of its threads are in the grid.
    is_whole: bool,
    has_faulted: Cell<bool>,
    /// It had a fault before its last barrier, which may be the cause of later ones.
    follows_fault: Cell<bool>,
}

impl<'a> Group<'a> {
    pub(super) fn new(plan: &'a Plan, failures: &'a FailureLog, index: u32) -> Self {
        let (count, size) = (plan.group_count, plan.grid.workgroup.size);
        let row = index / count[0];
        let id = [index % count[0], row % count[1], row / count[1]];
        let origin = [id[0] * size[0], id[1] * size[1], id[2] * size[2]];
        let (grid_size, first_thread) = (plan.grid.size, flat_index(origin, plan.grid.size));
        let is_whole = (0..3).all(|axis| grid_size[axis] - origin[axis] >= size[axis]);
        Self {
            plan,
            failures,
            id,
            index,
            size,
            count,
            grid_size,
            origin,
            first_thread,
            is_whole,
            has_faulted: Cell::new(false),
            follows_fault: Cell::new(false),
        }
    }

    #[inline]
    pub(super) fn runs_all_threads(&self) -> bool {
        self.plan.properties.is_padded || self.is_whole
    }

    /// Those of a gang's lanes that have not failed. It saves turning a mask back into a set.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn still_running<L: Simd>(&self, entered: LaneSet, running: Mask<L>) -> LaneSet {
        if !self.has_faulted() {
            return entered;
        }
        seldom();
        running.to_set()
    }

    /// A loop with a barrier asks this before each further round.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.plan.is_cancelled()
    }

    /// Whether one of its threads has failed a check.
    #[inline]
    pub fn has_faulted(&self) -> bool {
        self.has_faulted.get()
    }

    #[inline]
    pub fn pass_barrier(&self) {
        self.follows_fault.set(self.has_faulted());
    }

    /// Replaces each thread's value with those of its subgroup, combined.
    pub fn reduce<T: Number>(&self, values: Column<'_, Private, T, 4>, combine: fn(T, T) -> T) {
        for members in self.subgroups() {
            if let Some(total) = members.clone().map(|member| values.load(member)).reduce(combine) {
                members.for_each(|member| values.store(member, total));
            }
        }
    }

    /// Replaces each thread's value with the sum of its subgroup's values before it, or up to it.
    pub fn scan<T: Number>(&self, values: Column<'_, Private, T, 4>, is_inclusive: bool) {
        for members in self.subgroups() {
            let mut before = None::<T>;
            for member in members {
                let value = values.load(member);
                let sum = before.map_or(value, |before| before.plus(value));
                values
                    .store(member, if is_inclusive { sum } else { before.unwrap_or(T::zeroed()) });
                before = Some(sum);
            }
        }
    }

    fn subgroups(&self) -> impl Iterator<Item = Range<u32>> {
        let threads: u32 = self.size.iter().product();
        let firsts = (0..threads).step_by(SUBGROUP_SIZE as usize);
        firsts.map(move |first| first..threads.min(first + SUBGROUP_SIZE))
    }

    #[cold]
    #[inline(never)]
    fn fail(&self, local_index: u32, lanes: LaneSet, site: u32) {
        self.report(self.mark_failed(local_index, lanes, site), take_notes(lanes));
    }

    #[inline(always)]
    fn mark_failed(&self, local_index: u32, lanes: LaneSet, site: u32) -> FailedLanes {
        self.has_faulted.set(self.has_faulted() | !lanes.is_empty());
        let follows_fault = self.follows_fault.get();
        FailedLanes { local_index, lanes, site, follows_fault, values: [0; MOST_VALUES] }
    }

    #[cold]
    #[inline(never)]
    fn report_waiting(&self) {
        for failed in self.failures.drain() {
            self.report(failed, Notes { values: failed.values.into(), records: Vec::new() });
        }
    }

    fn report(&self, failed: FailedLanes, notes: Notes) {
        let FailedLanes { local_index, lanes, site, follows_fault, .. } = failed;
        let [width, height, _] = self.size;
        let row = local_index / width;
        let local_id = [local_index % width, row % height, row / height];
        let offset = flat_index(local_id, self.grid_size);
        let first = Thread { group: self, local_id, local_index, offset };
        let Some(index) = lanes.map(|lane| first.of_lane(lane).padded_index()).min() else {
            return;
        };
        let may_be_effect = follows_fault && self.plan.properties.reliant_sites.contains(&site);
        if site != ABANDONED && !may_be_effect {
            self.plan.report(Failure { index, site, notes });
        }
    }

    #[inline]
    fn padded_index(&self, index: u32, is_in_grid: bool) -> u32 {
        if is_in_grid { index } else { index.max(self.grid_threads()) }
    }

    #[inline]
    fn grid_threads(&self) -> u32 {
        self.grid_size[0] * self.grid_size[1] * self.grid_size[2]
    }
}

impl Drop for Group<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.has_faulted() {
            self.report_waiting();
        }
    }
}

/// One thread. In lane code it is that of the first lane, and the others follow it along x.
#[derive(Clone, Copy)]
pub struct Thread<'a> {
    pub group: &'a Group<'a>,
    pub local_id: [u32; 3],
    pub local_index: u32,
    /// From the flat index of the workgroup's first thread to this one's.
    pub(super) offset: u32,
}

impl Thread<'_> {
    #[inline]
    pub fn of_lane(mut self, lane: usize) -> Self {
        self.local_id[0] += lane as u32;
        self.local_index += lane as u32;
        self.offset = self.offset.wrapping_add(lane as u32);
        self
    }

    #[inline]
    pub fn global_id(self, axis: usize) -> u32 {
        self.group.origin[axis].wrapping_add(self.local_id[axis])
    }

    /// The flat index of a thread that is in the grid.
    #[inline]
    pub fn index(self) -> u32 {
        self.group.first_thread.wrapping_add(self.offset)
    }

    /// The flat index of a thread that may be padding.
    #[inline]
    pub fn padded_index(self) -> u32 {
        self.group.padded_index(self.index(), self.in_grid_count() > 0)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn padded_indices<L: Simd>(self, level: L) -> U32<L> {
        let indices = U32::ramp(level, self.index());
        if self.group.is_whole {
            return indices;
        }
        seldom();
        let padding = indices.max(U32::splat(level, self.group.grid_threads()));
        indices.select(Mask::lowest(level, self.in_grid_count()), padding)
    }

    /// How many threads from this one on along x are in the grid, or more if that is all of them.
    #[inline]
    pub fn in_grid_count(self) -> u32 {
        if self.group.is_whole {
            return u32::MAX;
        }
        seldom();
        let Group { grid_size, origin, .. } = self.group;
        let room =
            |axis: usize| (grid_size[axis] - origin[axis]).saturating_sub(self.local_id[axis]);
        if room(1) > 0 && room(2) > 0 { room(0) } else { 0 }
    }

    /// Reports that these lanes have failed a check.
    #[inline]
    pub fn fail(self, lanes: LaneSet, site: u32) {
        // Whatever else it took of the thread, the hot path would have to load and keep.
        self.group.fail(self.local_index, lanes, site);
    }

    /// The same with no call, for a check whose whole message is in its `values`.
    #[inline(always)]
    pub fn fail_later(self, lanes: LaneSet, site: u32, values: [u32; MOST_VALUES]) {
        seldom();
        let failed = self.group.mark_failed(self.local_index, lanes, site);
        self.group.failures.push(FailedLanes { values, ..failed });
    }
}

/// The position in a grid of this size, x fastest, wrapping.
pub(super) fn flat_index([x, y, z]: [u32; 3], [width, height, _]: [u32; 3]) -> u32 {
    z.wrapping_mul(height).wrapping_add(y).wrapping_mul(width).wrapping_add(x)
}
