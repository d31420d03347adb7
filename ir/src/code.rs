//! Functions and statements.

use crate::{
    Approximation, BinaryOp, FunctionId, Label, Operand, Operation, Place, RecordId, SiteId, Type,
    ValueId,
};
use serde::{Deserialize, Serialize};

/// Functions take and return values only. They reach all else in the program directly.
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
        /// The scalars that the site's details take. After the passes only a panic has any, and
        /// they are `U32`s.
        values: Vec<Operand>,
    },
    /// Writes a record of a message, with the scalars that it takes, which the passes turn into
    /// `U32`s. One of a panic's message is followed by that panic, with no barrier between them.
    Show {
        record: RecordId,
        values: Vec<Operand>,
    },
    /// Says where a float came from, for the NaN check. It does nothing, and the passes remove it.
    Computed {
        result: Operand,
        by: Computation,
        operands: Vec<Operand>,
        site: SiteId,
    },
    /// If `condition` holds, the thread gives up the loop at `site` and stops as if it had
    /// faulted. The fault that is reported is the earlier one, which made the loop wait.
    /// On a GPU, an item of a map also gives up in this way, to start again.
    Abandon {
        condition: Operand,
        site: SiteId,
    },
    /// Waits for the workgroup, and orders its workgroup and buffer accesses.
    Barrier(SiteId),
}

/// An operation on floats, as the user wrote it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Computation {
    Operator(BinaryOp),
    Method(String),
}

impl Statement {
    /// A check whose message has no values.
    pub fn check(condition: Operand, site: SiteId) -> Self {
        Self::Check { condition, site, values: Vec::new() }
    }

    /// The function that this statement itself calls.
    pub fn callee(&self) -> Option<FunctionId> {
        match self {
            Self::Let(_, Operation::Call(callee, _)) | Self::Run(Operation::Call(callee, _)) => {
                Some(*callee)
            }
            _ => None,
        }
    }

    /// Where it is written, if it is a *collective operation*: a barrier, a uniform load or a
    /// subgroup operation, which all threads of a workgroup must reach together.
    pub fn collective_site(&self) -> Option<SiteId> {
        match self {
            Self::Barrier(site)
            | Self::Let(_, Operation::UniformLoad(_, site) | Operation::Subgroup(_, _, site))
            | Self::Run(Operation::Subgroup(_, _, site)) => Some(*site),
            _ => None,
        }
    }
}
