//! The core IR of twinkernel and its interpreter.
//!
//! Every back end starts from a [`Program`]. Generics, traits, closures, patterns, enums,
//! iterators and references are gone before it, so a new language feature touches the front end
//! alone. This crate is an internal part of `twinkernel` and has no stable API.

mod bytes;
mod code;
mod display;
pub mod eval;
pub mod format;
mod handles;
pub mod interpreter;
mod literal;
mod naming;
mod operand;
mod operation;
mod program;
pub mod shader;
mod types;
mod validate;
mod walk;

pub use bytes::Leaf;
pub use code::{Block, Computation, Function, Statement};
pub use handles::{
    ConstantId, FunctionId, Label, LocalId, MemoryId, PrivateId, RecordId, SiteId, UniformId,
    ValueId,
};
pub use interpreter::{ConstantError, evaluate_constant};
pub use literal::Literal;
pub use naming::{Naming, Namings, Variant};
pub use operand::{Operand, Place, Root, Step};
pub use operation::{
    Approximation, AtomicOp, Axis, BinaryOp, Comparison, Intrinsic, Operation, SubgroupOp,
    ThreadQuery, UnaryOp,
};
pub use program::{
    Constant, Initial, Item, KernelForm, Memory, MemorySpace, Private, Program, Site, Uniform,
};
pub use types::{Scalar, Type};
pub use validate::{Invalid, validate};
pub use walk::walk;
