//! What the interpreter finds, and how it words it.

use super::shape::{Shape, ThreadId};
use crate::format::Notes;
use crate::{BinaryOp, Literal, MemoryId, MemorySpace, Program, SiteId};

/// Something that went wrong in one item or thread.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The item, or the thread's index in its grid.
    pub index: usize,
    /// Absent only for some [`Cause::Unchecked`].
    pub site: Option<SiteId>,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A check failed, as it does on every backend.
    Check(Notes),
    Overflow {
        op: BinaryOp,
        left: Literal,
        right: Literal,
    },
    /// An index was out of range or a division failed with no check before it: a compiler bug.
    Unchecked,
    /// The thread waits at a barrier or a subgroup operation, but thread `other` waits
    /// `elsewhere`, or has returned.
    Divergence {
        other: usize,
        elsewhere: Option<SiteId>,
    },
    /// A shuffle reads this lane, but the workgroup ends after the `present` ones.
    AbsentLane {
        lane: usize,
        present: usize,
    },
    /// The fault has the thread and the site of the second access.
    Race(Race, Shape),
}

/// Two accesses to one scalar that nothing orders, at least one of them a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Race {
    pub memory: MemoryId,
    pub element: u32,
    pub first: Access,
    pub second: Access,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub kind: AccessKind,
    pub thread: ThreadId,
    pub site: SiteId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    Read,
    Write,
}

impl Fault {
    /// What went wrong, in the user's terms.
    pub fn message(&self, program: &Program) -> String {
        let own = self.site.map_or("", |site| &program.sites[site.index()].message);
        match &self.cause {
            Cause::Check(_) => own.into(),
            // The operands only stand in for those of a type that the IR lacks.
            Cause::Overflow { .. } if !own.is_empty() => own.into(),
            Cause::Overflow { op, left, right } => overflow_message(*op, *left, *right),
            Cause::Unchecked => {
                "an index or a divisor was not checked; this is a bug in twinkernel".into()
            }
            Cause::Divergence { other, elsewhere } => {
                let instead = match elsewhere {
                    Some(site) => format!("waits at {}", location(program, *site)),
                    None => "has returned".to_owned(),
                };
                format!(
                    "divergent barrier or subgroup operation: thread {} waits here, but thread \
                     {other} {instead}",
                    self.index
                )
            }
            Cause::AbsentLane { lane, present } => format!(
                "thread {} reads lane {lane} of its subgroup, which is absent: the workgroup leaves \
                 that subgroup only {present} lanes",
                self.index
            ),
            Cause::Race(race, shape) => race.message(program, shape),
        }
    }

    /// What Rust's panic would say, if that is more than the message.
    pub fn details(&self, program: &Program) -> Option<String> {
        let Cause::Check(notes) = &self.cause else { return None };
        notes.details(&program.formats, &program.sites[self.site?.index()].details)
    }
}

fn overflow_message(op: BinaryOp, left: Literal, right: Literal) -> String {
    let verb = match op {
        BinaryOp::Subtract => "subtract",
        BinaryOp::Multiply => "multiply",
        BinaryOp::Divide => "divide",
        BinaryOp::Remainder => "calculate the remainder",
        BinaryOp::ShiftLeft => "shift left",
        BinaryOp::ShiftRight => "shift right",
        _ => "add",
    };
    let (symbol, bits) = (op.symbol(), left.scalar().bits());
    format!("attempt to {verb} with overflow: {left} {symbol} {right} in {bits} bits")
}

impl Race {
    fn message(&self, program: &Program, shape: &Shape) -> String {
        let memory = &program.memories[self.memory.index()];
        let describe = |access: Access| {
            let verb = if access.kind == AccessKind::Read { "reads" } else { "writes" };
            let (thread, at) = (shape.index(access.thread), location(program, access.site));
            format!("thread {thread} {verb} it at {at}")
        };
        let (first, second) = (self.first.thread.group, self.second.thread.group);
        let reason = if first == second {
            format!("with no barrier between them in workgroup {first}")
        } else {
            format!("and no barrier can order workgroups {first} and {second}")
        };
        let shared = if memory.space == MemorySpace::Writable { "" } else { "shared " };
        let what = if memory.atomic { "the results depend on a race" } else { "data race" };
        format!(
            "{what} on {shared}`{}[{}]`: {} and {}, {reason}",
            memory.name,
            self.element,
            describe(self.first),
            describe(self.second),
        )
    }
}

fn location(program: &Program, site: SiteId) -> String {
    let site = &program.sites[site.index()];
    format!("{}:{}", site.file, site.line)
}
