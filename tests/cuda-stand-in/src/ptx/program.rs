//! A decoded module.

use super::Type;
use crate::bytes::Bytes;
use crate::driver::memory::Allocation;
use std::ops::Range;
use std::sync::Arc;

pub const LANES: usize = 32;

/// One register of every lane. Bits above a value's type are arbitrary, so readers drop them.
pub type Row = [u64; LANES];
/// The index of a row. Constants and special registers have rows too.
pub type Reg = usize;
/// A bit for each lane.
pub type Mask = u32;

/// Takes results that nothing reads.
pub const SINK: Reg = 0;
pub const ZERO: Reg = 1;
/// The local address of the running function's frame.
pub const FRAME: Reg = 2;
pub const CARRY: Reg = 3;
/// Holds a value between the parts of one instruction.
pub const SCRATCH: Reg = 4;
pub const FIXED_ROWS: usize = 5;

/// A function's address is this plus its index.
pub const FIRST_FUNCTION: u64 = 0xF000_0000;

pub fn lanes(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space {
    Generic,
    Global,
    Shared,
    Local,
    Const,
    Param,
}

impl Space {
    const WINDOWED: [Self; 4] = [Self::Shared, Self::Local, Self::Const, Self::Param];

    /// The generic address of the space's first byte.
    pub fn window(self) -> u64 {
        match self {
            Self::Generic | Self::Global => 0,
            _ => (0xF0 + self as u64) << 56,
        }
    }

    pub fn of(generic: u64) -> Self {
        let holds = |space: &Self| generic >> 32 == space.window() >> 32;
        Self::WINDOWED.into_iter().find(holds).unwrap_or(Self::Global)
    }
}

#[derive(Clone, Copy)]
pub struct Address {
    pub space: Space,
    pub base: Reg,
    pub offset: u64,
}

/// A special register that depends on the launch. Its number is an axis.
#[derive(Clone, Copy, PartialEq)]
pub enum Special {
    Thread(usize),
    BlockSize(usize),
    Block(usize),
    GridSize(usize),
    Warp,
    DynamicShared,
    Lane,
    /// The lanes below, at and above this one, as each is asked for.
    LaneMask([bool; 3]),
}

pub type Compute = Box<dyn Fn(&mut [Row], Mask) + Send + Sync>;
/// Makes a word's new value from the old one and two operands, in the given space.
pub type Combine = Box<dyn Fn(u64, [u64; 2], Space) -> u64 + Send + Sync>;

pub enum Op {
    Compute(Compute),
    /// `polls` is set if another thread's write can end a loop around it.
    Load {
        address: Address,
        ty: Type,
        targets: Vec<Reg>,
        polls: bool,
    },
    Store {
        address: Address,
        ty: Type,
        values: Vec<Reg>,
    },
    Atomic {
        address: Address,
        ty: Type,
        target: Reg,
        operands: [Reg; 2],
        combine: Combine,
    },
    Branch(usize),
    Switch {
        index: Reg,
        targets: Vec<usize>,
    },
    Call(Box<Call>),
    Return,
    Exit,
    Trap,
    FailAssertion,
    Barrier(Barrier),
    Collective(Collective),
}

/// The slots are in the caller's frame.
pub struct Call {
    pub function: Reg,
    pub arguments: Vec<Range<usize>>,
    pub results: Vec<Range<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tally {
    Count,
    All,
    Any,
}

pub struct Barrier {
    pub id: Reg,
    pub threads: Option<Reg>,
    pub tally: Tally,
    pub predicate: Reg,
    pub target: Reg,
}

/// An operation for which the lanes in `members` wait for each other.
pub struct Collective {
    pub kind: Exchange,
    pub members: Reg,
    pub operands: [Reg; 3],
    /// The value, and the predicate that some kinds give too.
    pub targets: [Reg; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Exchange {
    Sync,
    Shuffle(Shuffle),
    All,
    Any,
    Uniform,
    Ballot,
    MatchAny(Type),
    MatchAll(Type),
    Reduce(Reduction, Type),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shuffle {
    Up,
    Down,
    Butterfly,
    Index,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reduction {
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
}

impl Reduction {
    pub fn apply(self, ty: Type, a: u64, b: u64) -> u64 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Min => std::cmp::min_by_key(a, b, |&x| ty.rank(x)),
            Self::Max => std::cmp::max_by_key(a, b, |&x| ty.rank(x)),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
        }
    }
}

pub struct Instruction {
    pub op: Op,
    /// A predicate, and the value that it must have.
    pub guard: Option<(Reg, bool)>,
    pub line: u32,
}

#[derive(Default)]
pub struct Function {
    pub name: String,
    /// A function that is only declared has none.
    pub start: Option<usize>,
    pub parameters: Vec<Range<usize>>,
    pub results: Vec<Range<usize>>,
    pub frame_size: usize,
    pub registers: Range<Reg>,
    /// The functions that it names.
    pub callees: Vec<usize>,
    pub calls_pointers: bool,
    /// The rows of the shared variables that it names.
    pub shared: Vec<Reg>,
}

#[derive(Default)]
pub struct Kernel {
    pub name: String,
    pub function: usize,
    pub parameters: Vec<Range<usize>>,
    pub largest_block: Option<[u32; 3]>,
    pub required_block: Option<[u32; 3]>,
    /// Each kernel lays out only the shared variables that it can reach.
    pub shared_addresses: Vec<(Reg, u64)>,
    pub shared_size: usize,
    pub local_size: usize,
    /// With room for recursion, if it has calls.
    pub stack_size: usize,
}

impl Kernel {
    pub fn parameter_size(&self) -> usize {
        self.parameters.last().map_or(0, |slot| slot.end)
    }
}

#[derive(Default)]
pub struct Program {
    pub code: Vec<Instruction>,
    pub functions: Vec<Function>,
    pub kernels: Vec<Kernel>,
    pub rows: usize,
    pub constants: Vec<(Reg, u64)>,
    pub specials: Vec<(Reg, Special)>,
    pub globals: Vec<Arc<Allocation>>,
    pub constant_bank: Option<Bytes>,
}
