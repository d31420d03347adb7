//! Takes a GPU's own approximate functions where `math = "fast"` allows them.

use crate::edit::{operation_of, walk_mut};
use twinkernel_ir::{Intrinsic, Operation, Program, Statement};

pub fn use_approximations(program: &mut Program) {
    let approximations: Vec<_> = program.functions.iter().map(|f| f.approximation).collect();
    for function in &mut program.functions {
        walk_mut(&mut function.body, &mut |statement| {
            // A call whose result is unused has no intrinsic to become.
            if matches!(statement, Statement::Let(..))
                && let Some(operation) = operation_of(statement)
                && let Operation::Call(callee, arguments) = operation
                && let Some(approximation) = approximations[callee.index()]
            {
                let arguments = std::mem::take(arguments);
                *operation = Operation::Intrinsic(Intrinsic::Approximate(approximation), arguments);
            }
        });
    }
}
