//! From the core IR to Rust, scalar and on SIMD lanes.
//!
//! The code is built as text and parsed once, which in a proc macro is far quicker than building
//! tokens. It holds numbers and names of its own only, never a user's text.

mod cost;
mod grid;
mod map;
mod scalar;
mod syntax;
mod unit;
mod vector;
mod writer;

use crate::lex::lex;
use proc_macro2::TokenStream;
use quote::quote;
use syntax::{INLINE, Shape};
use twinkernel_ir::{KernelForm, Program};
use unit::{Functions, Mode, Unit};

/// A package whose build script sets this gets lanes for every kernel, in debug builds too.
const TEST_LANES: &str = "TWINKERNEL_TEST_LANES";

/// A constant expression of type `CpuCode`.
pub fn generate(program: &Program, krate: &syn::Path) -> TokenStream {
    let is_own = || std::env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == "twinkernel");
    let is_tested = cfg!(feature = "__test-own-lanes") && is_own();
    let code = lex(&source(program, is_tested || std::env::var_os(TEST_LANES).is_some()));
    quote! {{
        #[allow(
            unused, nonstandard_style, arithmetic_overflow, unconditional_panic,
            clippy::all, clippy::pedantic, clippy::nursery
        )]
        const fn cpu_code() -> #krate::__private::CpuCode {
            use #krate::__private::cpu::*;
            #code
        }
        cpu_code()
    }}
}

fn source(program: &Program, has_test_lanes: bool) -> String {
    let flattened = grid::flatten(program);
    let unit = Unit::new(flattened.as_ref().unwrap_or(program), flattened.is_some());
    let mut functions = Functions::default();
    let mut routine = |mode| match &program.form {
        KernelForm::Map { items, output } => {
            map::routine(&unit, &mut functions, mode, items, output)
        }
        KernelForm::Grid { .. } => grid::routine(&unit, &mut functions, mode),
    };
    let (scalar, scalar_cost) = routine(Mode::Scalar);
    let (lanes, lanes_cost) = routine(Mode::Lanes);

    let work = if unit.is_grid() { "Workgroups" } else { "Items" };
    let parameters = format!("_b:&Bindings<'_>,_w:&mut {work}");
    let vectorised = |body: &str| {
        let run = format!("{INLINE} fn run<L:Simd>(_l:L,{parameters}){{{body}}}");
        format!("struct _Code;impl Vectorised<{work}> for _Code{{{run}}}")
    };
    let on_lanes = |method: &str, stack: usize| {
        let routine = vectorised(&format!("let _e=&_bind(_b);{lanes}"));
        format!("{}{routine}_routines.{method}::<_Code>({stack})", functions.lanes_text)
    };
    let optimised_only = "#[cfg(not(debug_assertions))]";
    let (condition, faster) = if has_test_lanes {
        ("", on_lanes("with_test_lanes", lanes_cost.unoptimised_stack(Shape::Varying)))
    } else if lanes_cost.beats(scalar_cost) {
        (optimised_only, on_lanes("with_lanes", lanes_cost.optimised_stack()))
    } else {
        (optimised_only, vectorised("_scalar(_b,_w)") + "_routines.with_newer_scalar::<_Code>()")
    };
    let code = match unit.is_grid() {
        true => format!("CpuCode::Grid{{routines:_routines,traits:{}}}", grid::traits(&unit)),
        false => "CpuCode::Map(_routines)".to_owned(),
    };
    format!(
        "{}{}{INLINE} fn _scalar({parameters}){{let _e=&_bind(_b);{scalar}}}\n\
         let _routines=Routines::new(_scalar,{});\n{condition} let _routines={{{faster}}};\n{code}",
        unit.environment(),
        functions.scalar_text,
        scalar_cost.unoptimised_stack(Shape::Uniform),
    )
}
