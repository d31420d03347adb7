//! One map kernel of several in a row.

use super::link::Linker;
use crate::InternalError;
use crate::builder::Builder;
use twinkernel_ir::{KernelForm, Operand, Operation, Program, Statement};

/// Each stage's result is the next one's item, or a struct of its items if it has several.
pub fn fuse(name: &str, stages: &[&Program]) -> Result<Program, InternalError> {
    let misshapen = || InternalError::new("only map kernels are fused");
    let (Some(first), Some(last)) = (stages.first(), stages.last()) else {
        return Err(misshapen());
    };
    let (KernelForm::Map { items, .. }, KernelForm::Map { output, .. }) = (&first.form, &last.form)
    else {
        return Err(misshapen());
    };
    let (mut linker, mut b) = (Linker::default(), Builder::default());
    let mut values: Vec<Operand> = items.iter().map(|item| b.parameter(item.ty.clone())).collect();
    for stage in stages {
        let KernelForm::Map { items, output } = &stage.form else { return Err(misshapen()) };
        if let ([tuple], [_, _, ..]) = (&values[..], &items[..]) {
            let field = |(index, item): (u32, &twinkernel_ir::Item)| {
                b.emit(Operation::Extract(*tuple, index), item.ty.clone())
            };
            values = (0..).zip(items).map(field).collect();
        }
        values = vec![b.emit(Operation::Call(linker.link(stage), values), output.clone())];
    }
    b.push(Statement::Return(values.pop()));
    (b.function.name, b.function.result) = ("fused".to_owned(), Some(output.clone()));
    linker.function(b.finish());
    linker.program.namings.items.clone_from(&first.namings.items);
    linker.program.namings.output.clone_from(&last.namings.output);
    linker.finish(name, KernelForm::Map { items: items.clone(), output: output.clone() })
}
