//! Functions, statements and places.

use crate::{
    Approximation, ConstantId, Literal, MemoryId, Operation, SiteId, Type, UniformId, handle,
};
use serde::{Deserialize, Serialize};

handle!(
    /// A value that is defined once, and is visible in the rest of its block and the blocks inside.
    ValueId
);
handle!(
    /// A variable, visible in its whole function.
    LocalId
);
handle!(
    /// Names a block or a loop. Unique within a function.
    Label
);

/// Functions take and return values only. They reach memories, uniforms and constants directly.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Function {
    /// For readers of generated code. It is neither unique nor always an ASCII identifier.
    pub name: String,
    pub parameters: Vec<ValueId>,
    pub result: Option<Type>,
    /// The type of each value. Some may be unused.
    pub values: Vec<Type>,
    /// The type of each local. Some may be unused. Every local starts as zeros.
    pub locals: Vec<Type>,
    /// With a `result`, no path reaches the end: each returns, faults or loops for ever.
    pub body: Block,
    /// Seldom called, so not worth inlining or running on lanes.
    pub cold: bool,
    /// A GPU may call this function of its own in place of the body.
    pub approximation: Option<Approximation>,
}

/// Nothing follows a `Break`, `Continue` or `Return` in its block.
pub type Block = Vec<Statement>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Operand {
    Value(ValueId),
    Literal(Literal),
}

impl<T: Into<Literal>> From<T> for Operand {
    fn from(value: T) -> Self {
        Self::Literal(value.into())
    }
}

impl Operand {
    pub fn as_literal(self) -> Option<Literal> {
        match self {
            Self::Literal(literal) => Some(literal),
            Self::Value(_) => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Statement {
    /// Runs an operation here and names its result.
    Let(ValueId, Operation),
    /// Runs a call or an atomic operation whose result is absent or unused.
    Run(Operation),
    Store(Place, Operand),
    If {
        condition: Operand,
        then: Block,
        otherwise: Block,
        /// Where the condition is written. Grid kernels have it, to explain a divergent barrier.
        site: Option<SiteId>,
    },
    /// Runs its body once. `Break` leaves it early.
    Block {
        label: Label,
        body: Block,
    },
    /// Repeats its body until something leaves it.
    Loop {
        label: Label,
        body: Block,
        site: SiteId,
    },
    /// Runs its body for each `counter` in `start..end`, or `start..=end`, of any integer type.
    For {
        label: Label,
        counter: ValueId,
        start: Operand,
        end: Operand,
        inclusive: bool,
        body: Block,
        site: SiteId,
    },
    /// Leaves any enclosing block or loop.
    Break(Label),
    /// Starts the next round of any enclosing loop.
    Continue(Label),
    Return(Option<Operand>),
    /// Faults unless `condition` holds. A panic is a check of the literal `false`.
    Check {
        condition: Operand,
        site: SiteId,
    },
    /// Waits for the workgroup, and orders its workgroup and buffer accesses.
    Barrier(SiteId),
}

/// Where a value is stored. Every index is a `U32` that an earlier check or a proof keeps in
/// range, so a back end that goes on after a failed check must keep the access harmless itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    pub root: Root,
    pub steps: Vec<Step>,
}

impl From<Root> for Place {
    fn from(root: Root) -> Self {
        Self { root, steps: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Root {
    Local(LocalId),
    Constant(ConstantId),
    Uniform(UniformId),
    /// One element of a memory. `site` is where the access is written.
    Element {
        memory: MemoryId,
        index: Operand,
        site: SiteId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Step {
    /// A field of a struct.
    Field(u32),
    /// An element of an array. A literal index is always in range.
    Index(Operand),
}
