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
mod out;
mod routines;
mod scalar;
mod syntax;
mod vector;
mod writer;

use crate::lex::lex;
use out::Out;
use proc_macro2::TokenStream;
use quote::quote;
use routines::LanePolicy;
use std::env;
use twinkernel_ir::Program;
use twinkernel_middle::{InternalError, passes::Pipeline};

/// A package whose build script sets this gets lanes for every kernel, in debug builds too.
const TEST_LANES: &str = "TWINKERNEL_TEST_LANES";

/// The code of the kernels of this name is printed while they are built.
const PRINT: &str = "TWINKERNEL_PRINT_CPU";

/// A constant expression of type `CpuCode`.
pub fn generate(optimised: Program, krate: &syn::Path) -> Result<TokenStream, InternalError> {
    let program = &Pipeline::new(optimised).lower_for_cpu()?;
    if env::var(PRINT).is_ok_and(|name| name == program.name) {
        eprintln!("{}", cpu_source(program));
    }
    let code = lex(&routines::write(Out::default(), program, lane_policy()).into_text());
    Ok(quote!(#krate::__private::cpu_code!({ #code })))
}

/// The code that is generated for what `Pipeline::lower_for_cpu` gave, with indentation and comments.
pub fn cpu_source(program: &Program) -> String {
    routines::write(Out::with_comments(), program, lane_policy()).indented()
}

fn lane_policy() -> LanePolicy {
    let is_own = || env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == "twinkernel");
    let is_tested = cfg!(feature = "__test-own-lanes") && is_own();
    match is_tested || env::var_os(TEST_LANES).is_some() {
        true => LanePolicy::Always,
        false => LanePolicy::WhereFaster,
    }
}
