//! From the optimised IR to Rust, scalar and on SIMD lanes.
//!
//! The code is built as text and parsed once, which in a proc macro is far quicker than building
//! tokens. `codegen/tests/cpu_code` has what it looks like.

mod address;
mod args;
mod cost;
mod functions;
mod grid;
mod kernel;
mod lvalue;
mod map;
mod names;
mod operator;
mod out;
mod routines;
mod scalar;
mod syntax;
mod vector;
mod writer;

pub use operator::is_operator;

use crate::lex::lex;
use out::Out;
use proc_macro2::TokenStream;
use routines::LanePolicy;
use std::env;
use twinkernel_ir::Program;
use twinkernel_middle::{InternalError, passes::Pipeline};

/// A package whose build script sets this gets lanes for every kernel, in debug builds too.
const TEST_LANES: &str = "TWINKERNEL_TEST_LANES";

/// The code of the kernels of this name is printed while they are built.
const PRINT: &str = "TWINKERNEL_PRINT_CPU";

/// The items of a module: `const fn code() -> CpuCode`, and for an operator `fn operator()`.
pub fn generate(optimised: Program) -> Result<TokenStream, InternalError> {
    let program = &Pipeline::new(optimised).lower_for_cpu()?;
    if env::var(PRINT).is_ok_and(|name| name == program.name) {
        eprintln!("{}", cpu_source(program));
    }
    Ok(lex(&routines::write(Out::default(), program, lane_policy()).into_text()))
}

/// The code that is generated for what `Pipeline::lower_for_cpu` gave, with indentation and comments.
pub fn cpu_source(program: &Program) -> String {
    routines::write(Out::with_comments(), program, lane_policy()).indented()
}

fn lane_policy() -> LanePolicy {
    match env::var_os(TEST_LANES).is_some() {
        true => LanePolicy::Always,
        false => LanePolicy::WhereFaster,
    }
}
