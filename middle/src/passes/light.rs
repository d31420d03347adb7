//! Tells the maps whose speed is bound by memory, which takes several loads in flight to reach.

use super::GpuProgram;
use crate::edit::contains;
use twinkernel_ir::{Block, KernelForm, Place, PrivateId, Root, Statement, Type};

/// The items that each thread of a light map takes.
pub const LIGHT_ITEMS: u32 = 4;
const MOST_LIGHT_STATEMENTS: usize = 32;

impl GpuProgram {
    pub fn is_light_map(&self) -> bool {
        let program = &self.program;
        let KernelForm::Map { items, output } = &program.form else { return false };
        let is_loop = |it: &Statement| matches!(it, Statement::Loop { .. } | Statement::For { .. });
        let bodies = || program.functions.iter().map(|function| &function.body[..]);
        let fault = self.faults.as_ref().map(|faults| faults.variable);
        let is_small = |ty: &Type| ty.size() <= 8 && ty.scalar_count() <= 2;
        !bodies().any(|body| contains(body, &is_loop))
            && bodies().map(|body| weight(body, fault)).sum::<usize>() <= MOST_LIGHT_STATEMENTS
            // Anything larger is copied by a loop.
            && program.constants.is_empty()
            && program.privates.iter().all(|private| private.ty.as_scalar().is_some())
            && program.memories.iter().all(|table| table.element.scalar_count() <= 4)
            && program.uniforms.iter().all(|uniform| uniform.ty.scalar_count() <= 4)
            && items.iter().map(|item| &item.ty).chain([output]).all(is_small)
    }
}

/// Counts statements. A branch that stops the thread is its store and its `return`, whatever its message.
fn weight(block: &[Statement], fault: Option<PrivateId>) -> usize {
    let stops = |statement: &Statement| match statement {
        Statement::Store(Place { root: Root::Private(id), .. }, _) => fault == Some(*id),
        _ => false,
    };
    let inner = |block: &Block| if block.iter().any(stops) { 2 } else { weight(block, fault) };
    block.len() + block.iter().flat_map(Statement::blocks).map(inner).sum::<usize>()
}
