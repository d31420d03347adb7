//! One thing that `verify` found.

use crate::Fault;
use crate::backend::reference;
use std::fmt;
use twinkernel_ir::Program;
use twinkernel_ir::interpreter::{self, AccessKind, Cause, Shape};

/// The sorts of finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FindingKind {
    /// The kernel does what would panic in any build of Rust.
    Fault,
    /// Integer arithmetic overflows.
    Overflow,
    /// Two threads reach the same memory in no fixed order, and one of them writes.
    Race,
    /// Not all threads of a workgroup reach a barrier, or of a subgroup its operation, or a
    /// shuffle reads a lane that the workgroup does not have.
    DivergentBarrier,
    /// This context's result is not the expected one.
    Mismatch,
}

/// A mistake in a kernel, or a difference between its results and Rust's.
///
/// Values are shown much as a derived `Debug` would, whether their types have one or not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    kind: FindingKind,
    message: String,
    /// The message with its values.
    details: Option<String>,
    location: Option<(String, u32)>,
    index: usize,
    input: String,
    thread: Option<usize>,
    /// What was expected, and what came.
    values: Option<[String; 2]>,
    race: Option<Race>,
}

impl Finding {
    fn new(kind: FindingKind, message: String) -> Self {
        let (details, location, index, input, thread, values, race) = Default::default();
        Self { kind, message, details, location, index, input, thread, values, race }
    }

    fn at(self, fault: &Fault) -> Self {
        Self {
            location: (fault.line() > 0).then(|| (fault.file().to_owned(), fault.line())),
            ..self
        }
    }

    pub(super) fn of_reference(program: &Program, found: &interpreter::Fault) -> Self {
        let (kind, race) = match &found.cause {
            Cause::Check(_) | Cause::Unchecked => (FindingKind::Fault, None),
            Cause::Overflow { .. } => (FindingKind::Overflow, None),
            Cause::Divergence { .. } | Cause::AbsentLane { .. } => {
                (FindingKind::DivergentBarrier, None)
            }
            Cause::Race(race, shape) => (FindingKind::Race, Some(Race::new(program, race, shape))),
        };
        let fault = reference::fault(program, found);
        Self {
            race,
            details: found.details(program),
            ..Self::new(kind, fault.message().to_owned()).at(&fault)
        }
    }

    pub(super) fn mismatch(message: String, expected: String, actual: String) -> Self {
        Self { values: Some([expected, actual]), ..Self::new(FindingKind::Mismatch, message) }
    }

    /// The context faulted where the reference backend did not.
    pub(crate) fn unexpected_fault(expected: String, fault: &Fault) -> Self {
        let message = "the kernel faults on this device, but not on the reference backend";
        Self::mismatch(message.to_owned(), expected, format!("a fault: {}", fault.details()))
            .at(fault)
    }

    /// The plain function gave no result, although the kernel has one.
    pub(super) fn unexpected_panic(reason: &str, actual: String) -> Self {
        let message = "the plain function fails where the kernel does not";
        Self::mismatch(message.to_owned(), reason.to_owned(), actual)
    }

    pub(super) fn of_input(self, index: usize, input: String) -> Self {
        Self { index, input, ..self }
    }

    pub(crate) fn in_thread(self, thread: usize) -> Self {
        Self { thread: Some(thread), ..self }
    }

    /// Whether both are the same mistake on the same lines.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        match (&self.race, &other.race) {
            (Some(ours), Some(theirs)) => ours.is_like(theirs),
            _ => self.kind == other.kind && self.location == other.location,
        }
    }

    /// What sort of finding this is.
    pub fn kind(&self) -> FindingKind {
        self.kind
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The Rust file with the line that is the cause, if one line is.
    pub fn file(&self) -> Option<&str> {
        self.location.as_ref().map(|(file, _)| file.as_str())
    }

    /// That line, counted from 1. For a race it is that of the second access.
    pub fn line(&self) -> Option<u32> {
        self.location.as_ref().map(|(_, line)| *line)
    }

    /// The position of the input among those given to `verify`.
    pub fn index(&self) -> usize {
        self.index
    }

    /// That input, with long arrays cut short.
    pub fn input(&self) -> &str {
        &self.input
    }

    /// The thread of a grid kernel that it happened in, as [`Thread::index`](crate::Thread::index).
    pub fn thread(&self) -> Option<usize> {
        self.thread
    }

    /// For a mismatch, the right value.
    pub fn expected(&self) -> Option<&str> {
        self.values.as_ref().map(|[expected, _]| expected.as_str())
    }

    /// For a mismatch, this context's value.
    pub fn actual(&self) -> Option<&str> {
        self.values.as_ref().map(|[_, actual]| actual.as_str())
    }

    /// For a race, the element and both accesses.
    pub fn race(&self) -> Option<&Race> {
        self.race.as_ref()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.details.as_ref().unwrap_or(&self.message))?;
        if let Some((file, line)) = &self.location {
            write!(f, "\n  at:       {file}:{line}")?;
        }
        if let Some(thread) = self.thread {
            write!(f, "\n  thread:   {thread}")?;
        }
        write!(f, "\n  {:9} {}", format!("input {}:", self.index), self.input)?;
        match &self.values {
            Some([expected, actual]) => write!(f, "\n  expected: {expected}\n  actual:   {actual}"),
            None => Ok(()),
        }
    }
}

/// Two accesses to one element that no barrier orders.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Race {
    memory: String,
    element: usize,
    accesses: [RaceAccess; 2],
}

impl Race {
    fn new(program: &Program, race: &interpreter::Race, shape: &Shape) -> Self {
        let access = |access: interpreter::Access| RaceAccess {
            is_write: access.kind == AccessKind::Write,
            thread: shape.index(access.thread) as usize,
            workgroup: access.thread.group as usize,
            file: program.sites[access.site.index()].file.clone(),
            line: program.sites[access.site.index()].line,
        };
        Self {
            memory: program.memories[race.memory.index()].name.clone(),
            element: race.element as usize,
            accesses: [race.first, race.second].map(access),
        }
    }

    /// Whether both are between the same lines, over the same parameter.
    fn is_like(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|race| {
            let mut lines = race.accesses.each_ref().map(|access| (&access.file, access.line));
            lines.sort();
            (&race.memory, lines)
        });
        ours == theirs
    }

    /// The name of the kernel's parameter.
    pub fn memory(&self) -> &str {
        &self.memory
    }

    /// The element's index in that parameter.
    pub fn element(&self) -> usize {
        self.element
    }

    /// Both accesses, in the order in which the reference backend ran them.
    pub fn accesses(&self) -> &[RaceAccess; 2] {
        &self.accesses
    }
}

/// One side of a [`Race`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RaceAccess {
    is_write: bool,
    thread: usize,
    workgroup: usize,
    file: String,
    line: u32,
}

impl RaceAccess {
    /// Whether it writes the element, rather than reading it.
    pub fn is_write(&self) -> bool {
        self.is_write
    }

    /// The thread, as [`Thread::index`](crate::Thread::index).
    pub fn thread(&self) -> usize {
        self.thread
    }

    /// Its workgroup, as [`Thread::group_index`](crate::Thread::group_index).
    pub fn workgroup(&self) -> usize {
        self.workgroup
    }

    /// The Rust file.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, counted from 1.
    pub fn line(&self) -> u32 {
        self.line
    }
}
