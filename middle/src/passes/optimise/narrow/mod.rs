//! Computes 64-bit integers in one word wherever that gives the same.
//!
//! Most are a `usize` that came from a length or a thread's position. A word will do for a value
//! whose range fits one, and for a value of which only the low word is used, such as an index after
//! its check.

mod bounds;
mod cells;
mod contents;
mod demand;
mod plan;
mod ranges;
mod rewrite;

pub use bounds::narrow_bounds;

use cells::Cells;
use demand::Demands;
use ranges::Ranges;
use twinkernel_ir::{Function, Program, Scalar, Type};

/// Gives the functions that it changed. It leaves much for `simplify` to tidy.
pub fn narrow_integers(program: &mut Program) -> Vec<usize> {
    let functions = wide_functions(program);
    if functions.is_empty() {
        return functions;
    }
    let cells = Cells::of(program);
    let ranges = Ranges::of(program, &cells, &functions);
    let demands = Demands::of(program, &cells, &ranges, &functions);
    rewrite::rewrite(program, &functions, &cells, &ranges, &demands);
    functions
}

fn wide_functions(program: &Program) -> Vec<usize> {
    let has_wide = |function: &Function| {
        function.values.iter().chain(&function.locals).chain(&function.result).any(holds_wide)
    };
    // A function that only passes a literal has no value of its type.
    if !program.functions.iter().any(has_wide) {
        return Vec::new();
    }
    (0..program.functions.len())
        .filter(|&index| {
            let function = &program.functions[index];
            has_wide(function) || crate::edit::contains(&function.body, &|it| it.callee().is_some())
        })
        .collect()
}

fn holds_wide(ty: &Type) -> bool {
    ty.holds(&Scalar::is_wide_integer)
}
