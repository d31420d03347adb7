//! One thread, and the loop that runs it.
//!
//! This loop also runs unoptimised, inside the attribute, so it works on plain slices.

use super::fault::Cause;
use super::instruction::{Code, Collective, Instruction, Register};
use super::memory::Surroundings;
use super::{Cancelled, TIME_SLICE};
use crate::format::{Notes, words_of};
use crate::{Literal, SiteId, eval};

pub(super) struct Thread {
    pub registers: Vec<Literal>,
    position: usize,
    /// Where each call in progress goes on.
    calls: Vec<usize>,
    notes: Notes,
}

/// Why a thread stopped running.
#[derive(Clone)]
pub(super) enum Pause {
    Finished,
    /// It has used up its steps, and can go on.
    OutOfSteps,
    Barrier(SiteId),
    Subgroup(Collective),
    Faulted(Option<SiteId>, Cause),
    /// It gave up a loop, after another thread's fault.
    Abandoned,
}

impl Thread {
    pub fn new(code: &Code) -> Self {
        Self {
            registers: code.registers.clone(),
            position: 0,
            calls: Vec::new(),
            notes: Notes::default(),
        }
    }

    /// The registers can stay, since each is written before it is read.
    pub fn restart(&mut self) {
        self.position = 0;
        self.calls.clear();
        self.notes.records.clear();
    }

    /// Whether both came to one instruction through the same calls.
    pub fn is_beside(&self, other: &Self) -> bool {
        self.position == other.position && self.calls == other.calls
    }

    /// Runs with no limit on steps. `steps` is what is left until `is_cancelled` is asked next.
    pub fn run_freely(
        &mut self,
        code: &Code,
        outside: &mut Surroundings,
        steps: &mut u64,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Pause, Cancelled> {
        loop {
            match self.run(code, outside, steps) {
                Pause::OutOfSteps if is_cancelled() => return Err(Cancelled),
                Pause::OutOfSteps => *steps = TIME_SLICE,
                pause => return Ok(pause),
            }
        }
    }

    /// Runs until something stops the thread, and takes what it did off `steps`.
    pub fn run(&mut self, code: &Code, outside: &mut Surroundings, steps: &mut u64) -> Pause {
        let (instructions, marks) = (code.instructions.as_slice(), code.marks.as_slice());
        let registers = self.registers.as_mut_slice();
        let unchecked = |site| Pause::Faulted(site, Cause::Unchecked);
        while *steps > 0 {
            *steps -= 1;
            self.position += 1;
            match instructions[self.position - 1] {
                Instruction::Move(to, from) => registers[to] = registers[from],
                Instruction::Unary(to, op, from) => {
                    registers[to] = eval::unary(op, registers[from])
                }
                Instruction::Binary(to, op, left, right, site) => {
                    let (left, right) = (registers[left], registers[right]);
                    if let Some(site) = site
                        && eval::overflows(op, left, right)
                    {
                        return Pause::Faulted(Some(site), Cause::Overflow { op, left, right });
                    }
                    let Some(result) = eval::binary(op, left, right) else {
                        return unchecked(site);
                    };
                    registers[to] = result;
                }
                Instruction::Compare(to, comparison, left, right) => {
                    let holds = eval::compare(comparison, registers[left], registers[right]);
                    registers[to] = Literal::from(holds);
                }
                Instruction::Cast(to, from, scalar) => {
                    registers[to] = eval::cast(registers[from], scalar);
                }
                Instruction::Bitcast(to, from, scalar) => {
                    registers[to] = eval::bitcast(registers[from], scalar);
                }
                Instruction::Select { to, condition, then, otherwise } => {
                    let chosen = if registers[condition].bits() != 0 { then } else { otherwise };
                    registers[to] = registers[chosen];
                }
                Instruction::Intrinsic(to, intrinsic, [a, b, c]) => {
                    let operands = [registers[a], registers[b], registers[c]];
                    registers[to] = eval::intrinsic(intrinsic, &operands);
                }
                Instruction::Copy { ref to, ref from, len } => {
                    let (Some(to), Some(from)) = (to.resolve(registers), from.resolve(registers))
                    else {
                        return unchecked(None);
                    };
                    if len == 1 {
                        registers[to] = registers[from];
                    } else {
                        registers.copy_within(from..from + len, to);
                        charge_for_copy(steps, len);
                    }
                }
                Instruction::CopyFixed(to, ref from) => {
                    let Some(from) = from.resolve(registers) else { return unchecked(None) };
                    registers[to.range()].copy_from_slice(&code.fixed[from..from + to.len]);
                    charge_for_copy(steps, to.len);
                }
                Instruction::Load(to, ref element) => {
                    if outside.load(element, registers, to).is_none() {
                        return unchecked(Some(element.site));
                    }
                }
                Instruction::Store { from, ref element } => {
                    if outside.store(element, registers, from).is_none() {
                        return unchecked(Some(element.site));
                    }
                }
                Instruction::Atomic { to, op, ref element, value, expected } => {
                    let operands = [registers[value], registers[expected]];
                    let Some(old) = outside.atomic(op, element, registers, operands) else {
                        return unchecked(Some(element.site));
                    };
                    registers[to] = old;
                }
                Instruction::Len(to, memory) => registers[to] = outside.len(memory).into(),
                Instruction::Thread(to, query) => {
                    registers[to] = outside.shape.query(outside.thread, query);
                }
                Instruction::Jump(mark) => self.position = marks[mark],
                Instruction::JumpUnless(condition, mark) => {
                    if registers[condition].bits() == 0 {
                        self.position = marks[mark];
                    }
                }
                Instruction::Call(mark) => {
                    self.calls.push(self.position);
                    self.position = marks[mark];
                }
                Instruction::Return => match self.calls.pop() {
                    Some(position) => self.position = position,
                    None => return Pause::Finished,
                },
                Instruction::Check(condition, site, ref values) => {
                    if registers[condition].bits() == 0 {
                        self.notes.values = words(registers, values).collect();
                        let notes = std::mem::take(&mut self.notes);
                        return Pause::Faulted(Some(site), Cause::Check(notes));
                    }
                }
                Instruction::Note(record, ref values) => {
                    self.notes.push_record(record, words(registers, values));
                }
                Instruction::Print(record, ref values) => {
                    outside.print(record, &words(registers, values).collect::<Vec<_>>());
                }
                Instruction::Abandon(condition) => {
                    if registers[condition].bits() != 0 {
                        return Pause::Abandoned;
                    }
                }
                Instruction::GroupFaulted(to) => registers[to] = outside.group_faulted.into(),
                Instruction::Barrier(site) => return Pause::Barrier(site),
                Instruction::Subgroup(collective) => return Pause::Subgroup(collective),
            }
        }
        Pause::OutOfSteps
    }
}

fn words(registers: &[Literal], values: &[Register]) -> impl Iterator<Item = u32> {
    values.iter().flat_map(|value| words_of(registers[*value]))
}

/// Keeps a limit on steps a limit on time, when a loop copies a large array.
fn charge_for_copy(steps: &mut u64, len: usize) {
    *steps = steps.saturating_sub(len as u64 / 64);
}
