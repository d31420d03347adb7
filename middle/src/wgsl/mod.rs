//! Prints a program as WGSL, through a naga module.
//!
//! `build` gives the IR's types, operations and memories a meaning in naga. `print` walks the IR's
//! functions with it, and adds the entry point.

mod build;
mod dialect;
mod print;
mod text;

pub use dialect::Dialect;

use crate::InternalError;
use crate::analysis::{has_hot_wide_values, inlined_sizes, steering_buffers};
use crate::passes::Pipeline;
use crate::passes::WideTypes;
use std::fmt;
use twinkernel_ir::Program;
use twinkernel_ir::shader::Interface;

/// FXC takes 64 levels of control flow, and the printer adds a few of its own.
const MOST_LEVELS: u32 = 56;

/// Why a program has no shader.
#[derive(Debug)]
pub enum Error {
    /// naga refuses it, which it may for a limit of its own.
    Refused(String),
    Internal(InternalError),
}

impl From<InternalError> for Error {
    fn from(error: InternalError) -> Self {
        Self::Internal(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(why) => write!(f, "this kernel cannot be written as a GPU shader: {why}"),
            Self::Internal(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

/// An optimised program's WGSL, and what it takes to run it.
pub fn compile(optimised: &Program, dialect: Dialect) -> Result<(String, Interface), Error> {
    let dialect = dialect.for_atomics(optimised);
    let mut program = optimised.clone();
    if dialect.spares_shared_memory {
        program.reliant_sites.clear();
    }
    let emulated = Pipeline::new(program).emulate(dialect.wide_types)?;
    let shortened = Pipeline::new(emulated).shorten(dialect.most_statements)?;
    let lowered = Pipeline::new(shortened).lower_for_gpu(MOST_LEVELS)?;
    let (module, mut interface) = print::module(&lowered, dialect);
    // A second shader is not worth making for the sake of a panic's message.
    interface.has_pairs = match has_hot_wide_values(optimised) {
        // The halves of a product may never meet in a pair.
        true => interface.has_pairs || dialect.wide_types == WideTypes::None,
        false => interface.has_pairs && optimised.names_wide_types,
    };
    interface.steering = steering_buffers(optimised);
    interface.statements = inlined_sizes(&lowered.program)[lowered.program.entry_id().index()];
    let wgsl = text::write(&module, &lowered.program, &interface).map_err(|error| match error {
        text::Error::Naga(why) => Error::Refused(why),
        text::Error::Patch(error) => Error::Internal(error),
    })?;
    Ok((wgsl, interface))
}
