//! Runs the lanes of one warp.
//!
//! The lanes with the lowest pc run together, so that lanes which a branch parted meet again.
//! Lanes that loop for long rest until the next turn, since they may be waiting for the others.

use super::calls::Frame;
use super::memory::Memory;
use super::{Halt, Launch, Running};
use crate::Status;
use crate::bytes::Bytes;
use crate::ptx::*;

/// How many backward jumps lanes make before they rest.
const FUEL: u32 = 4096;
/// A loop that polls memory is likely to be a wait, so it burns fuel faster.
const POLL_COST: u32 = 128;

pub struct Warp {
    registers: Vec<u64>,
    /// The lanes' stacks, each `stride` bytes after the last.
    pub stacks: Bytes,
    pub stride: usize,
    pub frames: [Vec<Frame>; LANES],
    /// Stale for the lanes that are running.
    pub pcs: [u32; LANES],
    /// The lanes that have not exited. Each is also in one of the next three masks.
    pub live: Mask,
    pub ready: Mask,
    pub at_barrier: Mask,
    pub at_collective: Mask,
    resting: Mask,
    fuel: u32,
}

pub fn mask_where(test: impl Fn(usize) -> bool) -> Mask {
    (0..LANES).fold(0, |mask, lane| mask | Mask::from(test(lane)) << lane)
}

impl Warp {
    pub(super) fn new(launch: &Launch) -> Running<Self> {
        let stride = launch.kernel.stack_size.next_multiple_of(FRAME_ALIGNMENT);
        let stacks = Bytes::new(stride * LANES);
        let mut warp = Self {
            registers: vec![0; launch.program.rows * LANES],
            stacks: stacks.ok_or_else(|| Halt::Fault(Status::OutOfMemory, "no stack".into()))?,
            stride,
            frames: Default::default(),
            pcs: [0; LANES],
            live: 0,
            ready: 0,
            at_barrier: 0,
            at_collective: 0,
            resting: 0,
            fuel: 0,
        };
        for &(row, value) in launch.program.constants.iter().chain(&launch.kernel.shared_addresses)
        {
            warp.rows()[row] = [value; LANES];
        }
        Ok(warp)
    }

    pub fn start(&mut self, launch: &Launch, threads: usize) {
        let start = launch.program.functions[launch.kernel.function].start;
        self.pcs = [start.expect("a kernel has a body") as u32; LANES];
        self.live = Mask::MAX >> (LANES - threads);
        self.ready = self.live;
        // A thread may have exited inside a call.
        self.frames.iter_mut().for_each(Vec::clear);
        self.rows()[FRAME] = [0; LANES];
    }

    pub fn rows(&mut self) -> &mut [Row] {
        self.registers.as_chunks_mut().0
    }

    pub fn row(&self, row: Reg) -> &Row {
        &self.registers.as_chunks().0[row]
    }

    pub fn rows_and_stacks(&mut self) -> (&mut [Row], &Bytes) {
        (self.registers.as_chunks_mut().0, &self.stacks)
    }

    pub fn first_pc(&self) -> usize {
        self.pcs[self.live.trailing_zeros() as usize] as usize
    }

    fn place(&mut self, mask: Mask, pc: usize) {
        match mask {
            Mask::MAX => self.pcs = [pc as u32; LANES],
            _ => lanes(mask).for_each(|lane| self.pcs[lane] = pc as u32),
        }
    }

    fn lowest_pc(&self, mask: Mask) -> u32 {
        lanes(mask).map(|lane| self.pcs[lane]).min().unwrap_or(u32::MAX)
    }

    /// Runs until every lane has exited, waits or rests.
    pub(super) fn take_turn(&mut self, launch: &Launch, memory: &mut Memory) -> Running {
        (self.resting, self.fuel) = (0, FUEL);
        while self.ready & !self.resting != 0 {
            let awake = self.ready & !self.resting;
            let lowest = self.lowest_pc(awake);
            let group = awake & mask_where(|lane| self.pcs[lane] == lowest);
            let (mut pc, meeting) = (lowest as usize, self.lowest_pc(awake & !group) as usize);
            self.run_group(group, &mut pc, meeting, launch, memory).map_err(|halt| match halt {
                Halt::Fault(status, what) => {
                    Halt::Fault(status, format!("{what} at line {}", launch.program.code[pc].line))
                }
                other => other,
            })?;
            if self.at_collective != 0 {
                self.complete_collectives(launch.program)?;
            }
        }
        Ok(())
    }

    /// Charges a backward jump, and says whether its lanes must now rest.
    fn tires(&mut self, mask: Mask) -> bool {
        let tired = self.fuel == 0;
        if tired {
            self.resting |= mask;
        }
        self.fuel = if tired { FUEL } else { self.fuel - 1 };
        tired
    }

    /// Runs `group` until it parts, stops, or reaches other lanes at `meeting`.
    fn run_group(
        &mut self,
        group: Mask,
        pc: &mut usize,
        meeting: usize,
        launch: &Launch,
        memory: &mut Memory,
    ) -> Running {
        while *pc < meeting {
            let Instruction { op, guard, .. } = &launch.program.code[*pc];
            let mask = guard.map_or(group, |(predicate, wanted)| {
                let row = self.row(predicate);
                let set = mask_where(|lane| row[lane] & 1 == 1);
                group & if wanted { set } else { !set }
            });
            match op {
                _ if mask == 0 => {}
                Op::Compute(compute) => compute(self.rows(), mask),
                Op::Load { address, ty, targets, polls } => {
                    self.fuel = self.fuel.saturating_sub(u32::from(*polls) * POLL_COST);
                    memory.load(self, mask, *address, *ty, targets)?;
                }
                Op::Store { address, ty, values } => {
                    memory.store(self, mask, *address, *ty, values)?
                }
                Op::Atomic { address, ty, target, operands, combine } => {
                    self.fuel = self.fuel.saturating_sub(POLL_COST);
                    memory.update(self, mask, *address, *ty, (*target, *operands), combine)?;
                }
                &Op::Branch(target) if mask == group => {
                    if std::mem::replace(pc, target) >= target && self.tires(mask) {
                        break;
                    }
                    continue;
                }
                _ => {
                    self.place(group & !mask, *pc + 1);
                    return self.divert(op, mask, *pc, launch);
                }
            }
            *pc += 1;
        }
        self.place(group, *pc);
        Ok(())
    }

    /// Runs an instruction after which its lanes may not go on with the rest.
    fn divert(&mut self, op: &Op, mask: Mask, pc: usize, launch: &Launch) -> Running {
        let fault = |status, what: &str| Err(Halt::Fault(status, what.into()));
        match op {
            &Op::Branch(target) => {
                self.place(mask, target);
                if target <= pc {
                    self.tires(mask);
                }
            }
            Op::Switch { index, targets } => {
                for lane in lanes(mask) {
                    let Some(&target) = targets.get(self.row(*index)[lane] as u32 as usize) else {
                        return fault(Status::IllegalInstruction, "a branch has no such target");
                    };
                    self.pcs[lane] = target as u32;
                }
                self.tires(mask);
            }
            Op::Call(call) => {
                lanes(mask).try_for_each(|lane| self.call(lane, call, pc, launch))?;
                self.tires(mask);
            }
            Op::Return => lanes(mask).for_each(|lane| self.leave(lane, launch.program)),
            Op::Exit => (self.live, self.ready) = (self.live & !mask, self.ready & !mask),
            Op::Trap => return fault(Status::LaunchFailed, "a trap"),
            Op::FailAssertion => return fault(Status::Assert, "an assertion fails"),
            Op::Barrier(_) | Op::Collective(_) => {
                self.place(mask, pc);
                self.ready &= !mask;
                match op {
                    Op::Barrier(_) => self.at_barrier |= mask,
                    _ => self.at_collective |= mask,
                }
            }
            _ => unreachable!("its lanes stay together"),
        }
        Ok(())
    }
}
