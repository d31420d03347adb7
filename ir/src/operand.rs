//! Operands and places, which operations read and statements write.

use crate::{ConstantId, Literal, LocalId, MemoryId, PrivateId, SiteId, Type, UniformId, ValueId};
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

/// Where a value is stored. Every index is a `U32` that an earlier check or a proof keeps in range.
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

impl Place {
    /// The place one step further in.
    pub fn join(&self, step: Step) -> Self {
        Self { root: self.root, steps: [&self.steps[..], &[step]].concat() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Root {
    Local(LocalId),
    Private(PrivateId),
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

impl Type {
    /// The type of the field or the element that a step leads to.
    pub fn at(&self, step: Step) -> &Type {
        match step {
            Step::Field(field) => self.part(field),
            Step::Index(_) => self.part(0),
        }
    }
}
