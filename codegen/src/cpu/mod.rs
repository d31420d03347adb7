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
pub use routines::LanePolicy;

use out::Out;
use std::env;
use twinkernel_ir::Program;
use twinkernel_middle::{InternalError, passes::Pipeline};

/// A package whose build script sets this gets lanes for every kernel, in debug builds too.
const TEST_LANES: &str = "TWINKERNEL_TEST_LANES";

/// The code of the kernels of this name is printed while they are built.
const PRINT: &str = "TWINKERNEL_PRINT_CPU";

/// The items of a module: `const fn code() -> CpuCode`, and for an operator `fn operator()`.
pub fn generate(optimised: Program, policy: LanePolicy) -> Result<String, InternalError> {
    let program = &Pipeline::new(optimised).lower_for_cpu()?;
    if is_printed(program) {
        eprintln!("{}", cpu_source(program)?);
    }
    Ok(write(Out::default(), program, policy)?.into_text())
}

pub fn is_printed(program: &Program) -> bool {
    env::var(PRINT).is_ok_and(|name| name == program.name)
}

/// The code that is generated for what `Pipeline::lower_for_cpu` gave, with indentation and comments.
pub fn cpu_source(program: &Program) -> Result<String, InternalError> {
    Ok(write(Out::with_comments(), program, lane_policy(false))?.indented())
}

fn write(out: Out, program: &Program, policy: LanePolicy) -> Result<Out, InternalError> {
    let run = match policy {
        LanePolicy::Never => None,
        _ => Pipeline::new(program.clone()).specialise_for_runs()?,
    };
    Ok(routines::write(out, program, run.as_ref(), policy))
}

pub fn lane_policy(has_debug_assertions: bool) -> LanePolicy {
    match env::var_os(TEST_LANES) {
        Some(_) => LanePolicy::Always,
        None if has_debug_assertions => LanePolicy::Never,
        None => LanePolicy::WhereFaster,
    }
}
