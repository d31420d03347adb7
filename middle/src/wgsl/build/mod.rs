//! Builds naga functions from operations that have the IR's meaning.

mod arithmetic;
mod atomics;
mod bits;
mod calls;
mod casts;
mod constants;
mod copy;
mod declarations;
mod expressions;
mod floats;
mod globals;
mod launch;
mod location;
mod memories;
mod privates;
mod rounding;
mod statements;
mod thread;
mod types;
mod words;

pub use atomics::Update;
pub use declarations::Callee;
pub use expressions::Builder;
pub use globals::{Shader, Variable};
pub use launch::{GROUP_SIZE_NAMES, SHARED_SLOTS_NAME};
pub use location::{Address, Array, Location, Words};
pub use memories::DYNAMIC_SHARED_NAME;

/// An expression of the function that is being built.
pub type Value = naga::Handle<naga::Expression>;

const NOWHERE: naga::Span = naga::Span::UNDEFINED;
