//! Calls and returns, a lane at a time.

use super::warp::Warp;
use super::{Halt, Launch, Running};
use crate::Status;
use crate::ptx::*;
use std::ops::Range;

pub struct Frame {
    function: usize,
    call_pc: usize,
    caller_start: usize,
    /// Each function has rows of its own, so only recursion has to save them.
    saved: Vec<u64>,
}

/// The slots of a frame, and its offset.
type Slots<'a> = (&'a [Range<usize>], usize);

impl Warp {
    fn copy_slots(&self, lane: usize, (to, to_frame): Slots, (from, from_frame): Slots) {
        let stack = lane * self.stride;
        for (to, from) in to.iter().zip(from) {
            let (target, source) = (stack + to_frame + to.start, stack + from_frame + from.start);
            self.stacks.copy_from(target, &self.stacks, source, to.len().min(from.len()));
        }
    }

    pub(super) fn call(&mut self, lane: usize, call: &Call, pc: usize, launch: &Launch) -> Running {
        let functions = &launch.program.functions;
        let index = self.row(call.function)[lane].wrapping_sub(FIRST_FUNCTION) as usize;
        let Some(callee @ &Function { start: Some(entry), .. }) = functions.get(index) else {
            return Err(Halt::Fault(Status::IllegalAddress, "a call of no function".into()));
        };
        let caller = self.frames[lane].last().map_or(launch.kernel.function, |top| top.function);
        let caller_start = self.row(FRAME)[lane] as usize;
        // Even an empty frame takes room, so that endless recursion overflows.
        let caller_end = caller_start + functions[caller].frame_size.max(1);
        let start = caller_end.next_multiple_of(FRAME_ALIGNMENT);
        if start + callee.frame_size > launch.kernel.stack_size {
            return Err(Halt::Fault(Status::IllegalAddress, "the stack overflows".into()));
        }
        self.copy_slots(lane, (&callee.parameters, start), (&call.arguments, caller_start));
        let saved = match self.frames[lane].iter().any(|frame| frame.function == index) {
            true => callee.registers.clone().map(|row| self.row(row)[lane]).collect(),
            false => Vec::new(),
        };
        self.frames[lane].push(Frame { function: index, call_pc: pc, caller_start, saved });
        self.rows()[FRAME][lane] = start as u64;
        self.pcs[lane] = entry as u32;
        Ok(())
    }

    pub(super) fn leave(&mut self, lane: usize, program: &Program) {
        let frame = self.frames[lane].pop().expect("only a called function returns");
        let Op::Call(call) = &program.code[frame.call_pc].op else { unreachable!("it was called") };
        let (callee, start) = (&program.functions[frame.function], self.row(FRAME)[lane] as usize);
        self.copy_slots(lane, (&call.results, frame.caller_start), (&callee.results, start));
        for (row, value) in callee.registers.clone().zip(frame.saved) {
            self.rows()[row][lane] = value;
        }
        self.rows()[FRAME][lane] = frame.caller_start as u64;
        self.pcs[lane] = frame.call_pc as u32 + 1;
    }
}
