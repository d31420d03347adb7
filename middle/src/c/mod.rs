//! Prints a program as CUDA or as OpenCL C.
//!
//! Both are written in the C that they share. What differs is behind the names of a short prelude.
//! C has no variables of a thread's own outside a function, so those that need any take a `Context`.

mod atomics;
mod context;
mod entry;
mod function;
mod fusion;
mod header;
mod interface;
mod meeting;
mod messages;
mod module;
mod out;
mod program;
mod scalar;
mod thread;
mod types;

pub use interface::{Dialect, Interface, Language, Parameter, SHARED_ALIGNMENT};

use crate::InternalError;
use crate::passes::{Pipeline, WideTypes};
use twinkernel_ir::{Program, Statement};

/// clang takes 256 levels of braces, and a loop has two.
const MOST_LEVELS: u32 = 120;

/// An optimised program's source text, and what it takes to run it.
pub fn compile(
    optimised: &Program,
    dialect: Dialect,
) -> Result<(String, Interface), InternalError> {
    let mut program = optimised.clone();
    if dialect.spares_shared_memory {
        program.reliant_sites.clear();
    }
    let native = if dialect.has_doubles { WideTypes::All } else { WideTypes::Integers };
    let program = Pipeline::new(program).emulate(native)?;
    // A jump nests nothing here, so only a program that is really deep needs to be flattened.
    let is_deep = program.functions.iter().any(|function| depth(&function.body) > MOST_LEVELS / 2);
    let lowered =
        Pipeline::new(program).lower_for_gpu(if is_deep { MOST_LEVELS } else { u32::MAX })?;
    Ok(program::print(&lowered, dialect))
}

fn depth(block: &[Statement]) -> u32 {
    block.iter().flat_map(Statement::blocks).map(|inner| 1 + depth(inner)).max().unwrap_or(0)
}
