//! What the runtime needs to know about a grid kernel to lay out its workgroups.

use crate::cpu::unit::Unit;
use twinkernel_ir::{
    AtomicOp, Memory, MemorySpace, Operation, Place, Program, Root, Scalar, Statement, ThreadQuery,
    walk,
};

/// The runtime's `GridTraits`.
pub fn traits(unit: &Unit<'_>) -> String {
    let program = unit.program;
    let mut sees_workgroup =
        program.memories.iter().any(|memory| matches!(memory.space, MemorySpace::Shared { .. }));
    for function in &program.functions {
        walk(&function.body, &mut |statement| {
            if let Statement::Let(_, Operation::Thread(query)) = statement {
                use ThreadQuery::{GlobalId, GlobalSize, InGrid, Index};
                sees_workgroup |= !matches!(query, GlobalId(_) | GlobalSize(_) | Index | InGrid);
            }
        });
    }
    let (synchronises, tallies) = (unit.is_padded, tallies(program));
    format!(
        "GridTraits{{synchronises:{synchronises},sees_workgroup:{sees_workgroup},tallies:&{tallies:?}}}"
    )
}

/// The buffers of atomic integers that the kernel only adds to, without using an old value.
fn tallies(program: &Program) -> Vec<usize> {
    let counts = |memory: &Memory| {
        let is_integer = memory.element.as_scalar().is_some_and(Scalar::is_integer);
        memory.atomic && memory.space == MemorySpace::Writable && is_integer
    };
    let mut tallies: Vec<_> =
        (0..program.memories.len()).filter(|&index| counts(&program.memories[index])).collect();
    for function in &program.functions {
        walk(&function.body, &mut |statement| match statement {
            Statement::Run(Operation::Atomic(AtomicOp::Add(_) | AtomicOp::Subtract(_), _)) => {}
            Statement::Let(_, operation) | Statement::Run(operation) => {
                if let Operation::Atomic(_, Place { root: Root::Element { memory, .. }, .. }) =
                    operation
                {
                    tallies.retain(|&index| index != memory.index());
                }
            }
            _ => {}
        });
    }
    tallies
}
