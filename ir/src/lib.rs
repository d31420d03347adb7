//! The core IR of twinkernel and its interpreter.
//!
//! Every back end starts from a [`Program`]. Generics, traits, closures, patterns, enums,
//! iterators and references are gone before it, so a new language feature touches the front end
//! alone. This crate is an internal part of `twinkernel` and has no stable API.

mod bytes;
mod code;
mod display;
pub mod eval;
pub mod interpreter;
mod literal;
mod operation;
mod program;
pub mod shader;
mod types;
mod validate;
mod walk;

pub use bytes::Leaf;
pub use code::{Block, Function, Label, LocalId, Operand, Place, Root, Statement, Step, ValueId};
pub use interpreter::{ConstantError, evaluate_constant};
pub use literal::Literal;
pub use operation::{
    Approximation, AtomicOp, Axis, BinaryOp, Comparison, Intrinsic, Operation, SubgroupOp,
    ThreadQuery, UnaryOp,
};
pub use program::{
    Constant, ConstantId, FunctionId, Item, KernelForm, Memory, MemoryId, MemorySpace, Program,
    Site, SiteId, Uniform, UniformId,
};
pub use types::{Scalar, Type};
pub use validate::{Invalid, validate};
pub use walk::walk;

/// Defines an index into one of a program's or a function's lists.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            pub fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(crate) use handle;
