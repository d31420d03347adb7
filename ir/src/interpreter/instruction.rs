//! The flat form of a program.

use crate::{
    AtomicOp, BinaryOp, Comparison, Intrinsic, Leaf, Literal, MemoryId, RecordId, Scalar, SiteId,
    SubgroupOp, ThreadQuery, UnaryOp,
};

/// Holds one scalar. An aggregate takes consecutive registers.
pub(super) type Register = usize;

/// A position to jump to, as an index into [`Code::marks`].
pub(super) type Mark = usize;

#[derive(Default)]
pub(super) struct Code {
    /// Execution starts at the first.
    pub instructions: Vec<Instruction>,
    pub marks: Vec<usize>,
    /// What a new thread's registers hold, which is where literals live.
    pub registers: Vec<Literal>,
    /// What all threads share and only read: the uniforms, then constants and zeros.
    pub fixed: Vec<Literal>,
    /// Where the entry takes each parameter, and where it leaves its result.
    pub entry: Frame,
    pub reads_uniforms: bool,
}

#[derive(Clone, Default)]
pub(super) struct Frame {
    pub start: Mark,
    pub parameters: Vec<Span>,
    pub result: Span,
}

/// The registers of one value.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub start: Register,
    pub len: usize,
}

impl Span {
    pub fn range(self) -> std::ops::Range<usize> {
        self.start..self.start + self.len
    }
}

/// The first field of each is where the result goes.
pub(super) enum Instruction {
    Unary(Register, UnaryOp, Register),
    Binary(Register, BinaryOp, Register, Register, Option<SiteId>),
    Compare(Register, Comparison, Register, Register),
    Cast(Register, Register, Scalar),
    Bitcast(Register, Register, Scalar),
    Select {
        to: Register,
        condition: Register,
        then: Register,
        otherwise: Register,
    },
    Intrinsic(Register, Intrinsic, [Register; 3]),
    /// A copy of one scalar, which is most copies.
    Move(Register, Register),
    Copy {
        to: Address,
        from: Address,
        len: usize,
    },
    CopyFixed(Span, Address),
    Load(Register, Box<Element>),
    Store {
        from: Register,
        element: Box<Element>,
    },
    Atomic {
        to: Register,
        op: AtomicOp,
        element: Box<Element>,
        value: Register,
        expected: Register,
    },
    Len(Register, MemoryId),
    Thread(Register, ThreadQuery),
    Jump(Mark),
    JumpUnless(Register, Mark),
    Call(Mark),
    Return,
    Check(Register, SiteId, Box<[Register]>),
    /// A record of a panic's message.
    Note(RecordId, Box<[Register]>),
    Print(RecordId, Box<[Register]>),
    Abandon(Register),
    GroupFaulted(Register),
    Barrier(SiteId),
    Subgroup(Collective),
}

/// A subgroup operation.
#[derive(Clone, Copy)]
pub(super) struct Collective {
    pub to: Register,
    pub op: SubgroupOp,
    pub value: Register,
    /// The lane that a shuffle reads.
    pub lane: Register,
    pub site: SiteId,
}

/// A position among registers, among fixed scalars or among bytes.
pub(super) struct Address {
    pub offset: usize,
    pub indices: Vec<Index>,
}

impl From<usize> for Address {
    fn from(offset: usize) -> Self {
        Self { offset, indices: Vec::new() }
    }
}

pub(super) struct Index {
    pub register: Register,
    pub stride: usize,
    pub len: u32,
}

impl Address {
    /// `None` if an index is out of range.
    pub fn resolve(&self, registers: &[Literal]) -> Option<usize> {
        let mut offset = self.offset;
        let mut indices = self.indices.as_slice();
        while let [index, rest @ ..] = indices {
            let value = registers[index.register].bits();
            if value >= index.len as u64 {
                return None;
            }
            offset += value as usize * index.stride;
            indices = rest;
        }
        Some(offset)
    }
}

/// A part of an element of a memory.
pub(super) struct Element {
    pub memory: MemoryId,
    pub index: Register,
    /// Where the part starts within the element, in bytes.
    pub part: Address,
    pub leaves: Vec<Leaf>,
    pub site: SiteId,
}
