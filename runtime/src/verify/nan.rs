//! Says where the NaN in a result came from. It is no finding, since Rust gives the same.

use super::Report;
use super::values::Values;
use crate::backend::code::{trapping_nans, with_compiler_stack};
use crate::{Result, backend::reference};
use twinkernel_ir::interpreter::Fault;
use twinkernel_ir::{Leaf, Program, Type};

/// The first of the values that holds a NaN.
pub(super) fn first_with_nan(values: &Values, ty: &Type) -> Option<usize> {
    let floats: Vec<Leaf> = ty.leaves().into_iter().filter(|leaf| leaf.scalar.is_float()).collect();
    (0..values.len)
        .find(|index| floats.iter().any(|leaf| leaf.read(values.get(*index)).float().is_nan()))
}

/// `run` interprets the program that it is given, which has the NaN check.
pub(super) fn note_origin(
    program: &Program,
    report: &mut Report,
    run: impl FnOnce(&Program) -> Result<Option<Fault>>,
) -> Result<()> {
    if let Some(program) = with_compiler_stack(|| Ok(trapping_nans(program)))?
        && let Some(found) = run(&program)?
    {
        let fault = reference::fault(&program, &found);
        let (file, line, index) = (fault.file(), fault.line(), fault.index());
        report.note(format!("at {file}:{line} (item or thread {index}), {}", fault.details()));
    }
    Ok(())
}
