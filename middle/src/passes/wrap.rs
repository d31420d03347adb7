//! Makes the interpreter treat overflow as the generated code does.

use crate::edit::{operation_of, walk_mut};
use twinkernel_ir::{Operation, Program};

/// Afterwards integers wrap without a report.
pub fn wrap_overflow(program: &mut Program) {
    for function in &mut program.functions {
        walk_mut(&mut function.body, &mut |statement| {
            if let Some(Operation::Binary { overflow, .. }) = operation_of(statement) {
                *overflow = None;
            }
        });
    }
}
