//! Functions and statements.

use crate::{Approximation, Label, Operand, Operation, Place, SiteId, Type, ValueId};
use serde::{Deserialize, Serialize};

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
