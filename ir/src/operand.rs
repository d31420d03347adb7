//! Operands and places, which operations read and statements write.

use crate::{ConstantId, Literal, LocalId, MemoryId, SiteId, UniformId, ValueId};
use serde::{Deserialize, Serialize};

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
