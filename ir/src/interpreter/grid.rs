//! Runs a grid kernel, a workgroup at a time.

use super::atomic_order::AtomicOrder;
use super::fault::{Cause, Fault};
use super::flatten::flatten;
use super::instruction::{Code, Collective};
use super::memory::{Buffer, Surroundings, read_uniforms};
use super::shape::{Shape, ThreadId};
use super::thread::{Pause, Thread};
use super::{Cancelled, Printer, TIME_SLICE, subgroup};
use crate::{Program, SiteId, SubgroupOp};
use std::collections::BTreeMap;
use std::ops::Range;

/// After a fault, the other threads may wait for ever for a value that the faulted one would have
/// stored. They go on only in case a lower thread faults too, for about this many steps.
const STEPS_AFTER_FAULT: u64 = 1 << 22;

/// One run of a grid kernel.
#[derive(Clone, Copy)]
pub struct Launch<'a> {
    pub program: &'a Program,
    /// Laid out as one struct.
    pub uniforms: &'a [u8],
    pub shape: Shape,
    /// Elements in the shared memory that has no length of its own.
    pub dynamic_shared_len: u32,
    pub order: Order,
    /// A shared atomic that is loaded or stored while another thread changes it counts as a race.
    pub watches_atomics: bool,
    /// A shuffle from a lane past the end of the workgroup is reported, though the thread goes on.
    pub watches_lanes: bool,
    /// The only workgroups to run, if not all.
    pub sample: Option<&'a [u32]>,
    pub printer: Option<&'a Printer<'a>>,
    pub is_cancelled: &'a dyn Fn() -> bool,
}

impl<'a> Launch<'a> {
    /// All workgroups in order, with no uniforms, no extra checks and no output.
    pub fn new(program: &'a Program, shape: Shape) -> Self {
        Self {
            program,
            uniforms: &[],
            shape,
            dynamic_shared_len: 0,
            order: Order::Forward,
            watches_atomics: false,
            watches_lanes: false,
            sample: None,
            printer: None,
            is_cancelled: &|| false,
        }
    }
}

/// In which order workgroups, and the threads of each, take their turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Forward,
    Backward,
}

impl Order {
    fn turns(self, count: u32) -> impl Iterator<Item = u32> {
        (0..count).map(move |turn| if self == Self::Forward { turn } else { count - 1 - turn })
    }
}

/// Runs a grid to its end, over one buffer for each memory that is not shared.
///
/// Gives the first race of each pair of sites, since a race may be the cause of other faults, and
/// then for each other site that faulted its lowest thread, lowest first.
pub fn launch<'a>(launch: Launch<'a>, buffers: Vec<Buffer<'a>>) -> Result<Vec<Fault>, Cancelled> {
    let Launch { program, shape, .. } = launch;
    let code = flatten(program, program.entry_id(), read_uniforms(program, launch.uniforms));
    let cooperates = program.is_padded;
    let mut outside = Surroundings::new(program, buffers, launch.dynamic_shared_len);
    (outside.shape, outside.printer) = (shape, launch.printer);
    if launch.watches_atomics {
        outside.atomic_order = AtomicOrder::new(program, &code);
    }
    let group_len = shape.workgroup.iter().product();
    let new_member = |_| Member { thread: Thread::new(&code), pause: Pause::OutOfSteps };
    let mut grid = Grid {
        launch,
        members: (0..if cooperates { group_len } else { 1 }).map(new_member).collect(),
        code: &code,
        outside,
        steps: TIME_SLICE,
        steps_after_fault: None,
        faults: BTreeMap::new(),
    };
    let all_groups = shape.group_count().iter().product();
    for turn in launch.order.turns(launch.sample.map_or(all_groups, |it| it.len() as u32)) {
        grid.outside.thread.group = launch.sample.map_or(turn, |groups| groups[turn as usize]);
        grid.outside.start_workgroup();
        if cooperates { grid.run_together()? } else { grid.run_apart(group_len)? }
    }
    let races =
        grid.outside.races.found.into_iter().chain(grid.outside.atomic_order.found).map(|race| {
            Fault {
                index: shape.index(race.second.thread) as usize,
                site: Some(race.second.site),
                cause: Cause::Race(race, shape),
            }
        });
    let mut faults: Vec<_> = grid.faults.into_values().collect();
    faults.sort_by_key(|fault| fault.index);
    Ok(races.chain(faults).collect())
}

struct Grid<'a, 'b> {
    launch: Launch<'a>,
    code: &'a Code,
    outside: Surroundings<'b>,
    /// The running workgroup. Threads that never wait for each other take turns in one member.
    members: Vec<Member>,
    steps: u64,
    /// What the running workgroup has left, once it has gone on without a thread that faulted.
    steps_after_fault: Option<u64>,
    faults: BTreeMap<Option<SiteId>, Fault>,
}

struct Member {
    thread: Thread,
    /// `OutOfSteps` stands for ready to run.
    pause: Pause,
}

impl Member {
    fn is_alive(&self) -> bool {
        !matches!(self.pause, Pause::Faulted(..) | Pause::Abandoned)
    }

    fn waits_at(&self) -> Option<SiteId> {
        match self.pause {
            Pause::Barrier(site) => Some(site),
            Pause::Subgroup(collective) => Some(collective.site),
            _ => None,
        }
    }

    fn release(&mut self) {
        if self.is_alive() {
            self.pause = Pause::OutOfSteps;
        }
    }
}

impl Grid<'_, '_> {
    fn run_apart(&mut self, group_len: u32) -> Result<(), Cancelled> {
        for local in self.launch.order.turns(group_len) {
            self.outside.thread.local = local;
            if self.launch.shape.is_in_grid(self.outside.thread) {
                self.members[0].thread.restart();
                self.advance(0)?;
            }
        }
        Ok(())
    }

    fn run_together(&mut self) -> Result<(), Cancelled> {
        self.steps_after_fault = None;
        for member in &mut self.members {
            member.thread.restart();
            member.pause = Pause::OutOfSteps;
        }
        loop {
            for local in self.launch.order.turns(self.members.len() as u32) {
                if matches!(self.members[local as usize].pause, Pause::OutOfSteps) {
                    self.outside.thread.local = local;
                    self.advance(local as usize)?;
                }
            }
            if self.steps_after_fault == Some(0) || !self.release_waiting() {
                return Ok(());
            }
            if self.steps_after_fault.is_none() && !self.members.iter().all(Member::is_alive) {
                self.steps_after_fault = Some(STEPS_AFTER_FAULT);
            }
            if self.steps_after_fault.is_some() && (self.launch.is_cancelled)() {
                return Err(Cancelled);
            }
        }
    }

    /// Runs the current thread, which `member` holds, until it pauses.
    fn advance(&mut self, member: usize) -> Result<(), Cancelled> {
        let Self { code, outside, steps, launch, .. } = self;
        let Member { thread, pause } = &mut self.members[member];
        *pause = match &mut self.steps_after_fault {
            Some(left) => thread.run(code, outside, left),
            None => thread.run_freely(code, outside, steps, launch.is_cancelled)?,
        };
        if let Pause::Faulted(site, cause) = pause.clone() {
            self.outside.group_faulted = true;
            self.outside.races.note_fault();
            let may_be_effect = self.steps_after_fault.is_some()
                && cause != Cause::Unchecked
                && site.is_some_and(|site| self.launch.program.is_reliant(site));
            if !may_be_effect {
                self.report(self.outside.thread.local as usize, site, cause);
            }
        }
        Ok(())
    }

    /// Completes the subgroup operations that threads wait at, or else the barrier. Tells whether
    /// the workgroup goes on.
    fn release_waiting(&mut self) -> bool {
        let (len, width) = (self.members.len(), self.launch.shape.subgroup as usize);
        let mut exchanged = false;
        for start in (0..len).step_by(width) {
            let lanes = start..len.min(start + width);
            let waiting = lanes.clone().find_map(|lane| match self.members[lane].pause {
                Pause::Subgroup(collective) => Some((lane, collective)),
                _ => None,
            });
            let Some((leader, collective)) = waiting else { continue };
            if !self.have_met(leader, lanes.clone()) {
                return false;
            }
            if self.launch.watches_lanes {
                self.find_absent_lanes(collective, lanes.clone());
            }
            let members = self.members[lanes.clone()].iter_mut();
            let mut threads: Vec<_> =
                members.map(|it| it.is_alive().then_some(&mut it.thread)).collect();
            subgroup::exchange(collective, &mut threads);
            self.members[lanes].iter_mut().for_each(Member::release);
            exchanged = true;
        }
        if exchanged {
            self.outside.races.pass_values();
            return true;
        }
        let leader = self.members.iter().position(|member| member.waits_at().is_some());
        if !leader.is_some_and(|leader| self.have_met(leader, 0..len)) {
            return false;
        }
        self.members.iter_mut().for_each(Member::release);
        self.outside.races.pass_barrier();
        self.outside.atomic_order.pass_barrier();
        true
    }

    fn find_absent_lanes(&mut self, collective: Collective, members: Range<usize>) {
        let (SubgroupOp::Shuffle(_), present) = (collective.op, members.len()) else { return };
        for local in members {
            let member = &self.members[local];
            let lane = member.thread.registers[collective.lane].bits() as usize;
            if member.is_alive() && lane >= present {
                self.report(local, Some(collective.site), Cause::AbsentLane { lane, present });
            }
        }
    }

    /// Whether all living `members` wait where `leader` does. It is a fault if they do not.
    fn have_met(&mut self, leader: usize, mut members: Range<usize>) -> bool {
        let leading = &self.members[leader];
        let astray = members.find(|&other| {
            self.members[other].is_alive() && !self.members[other].thread.is_beside(&leading.thread)
        });
        let Some(other) = astray else { return true };
        if self.steps_after_fault.is_none() {
            let elsewhere = self.members[other].waits_at();
            let cause = Cause::Divergence { other: self.index(other), elsewhere };
            self.report(leader, leading.waits_at(), cause);
        }
        false
    }

    fn report(&mut self, local: usize, site: Option<SiteId>, cause: Cause) {
        let index = self.index(local);
        if self.faults.get(&site).is_none_or(|known| index < known.index) {
            self.faults.insert(site, Fault { index, site, cause });
        }
    }

    fn index(&self, local: usize) -> usize {
        self.launch.shape.index(ThreadId { local: local as u32, ..self.outside.thread }) as usize
    }
}
