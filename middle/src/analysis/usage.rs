//! How a whole program uses its functions, its memories and its workgroup.

use twinkernel_ir::{
    AtomicOp, MemoryId, MemorySpace, Operation, Place, Program, Root, Scalar, Statement,
    ThreadQuery, walk,
};

/// How many calls name each function.
pub fn call_counts(program: &Program) -> Vec<usize> {
    let mut counts = vec![0; program.functions.len()];
    each_operation(program, |operation, _| {
        if let Operation::Call(callee, _) = operation {
            counts[callee.index()] += 1;
        }
    });
    counts
}

/// How many statements each function has if every call is inlined, saturating.
pub fn inlined_sizes(program: &Program) -> Vec<u32> {
    let mut sizes = Vec::with_capacity(program.functions.len());
    for function in &program.functions {
        let mut size = 0u32;
        walk(&function.body, &mut |statement| {
            size = size.saturating_add(statement.callee().map_or(1, |it| sizes[it.index()]));
        });
        sizes.push(size);
    }
    sizes
}

/// Whether a grid kernel can tell the shape of its workgroup. If not, a target may choose another.
pub fn observes_workgroup(program: &Program) -> bool {
    let mut observes = program.is_padded
        || program.memories.iter().any(|memory| matches!(memory.space, MemorySpace::Shared { .. }));
    each_operation(program, |operation, _| {
        use ThreadQuery::{GlobalId, GlobalSize, InGrid, Index};
        if let Operation::Thread(query) = operation {
            observes |= !matches!(query, GlobalId(_) | GlobalSize(_) | Index | InGrid);
        }
    });
    observes
}

/// The buffers of atomic integers that the kernel only adds to, without using an old value. The
/// order of those additions cannot matter, so a target may keep partial sums and add them later.
pub fn add_only_memories(program: &Program) -> impl Iterator<Item = MemoryId> {
    let mut is_add_only: Vec<_> = (program.memories.iter())
        .map(|memory| {
            let is_integer = memory.element.as_scalar().is_some_and(Scalar::is_integer);
            memory.atomic && memory.space == MemorySpace::Writable && is_integer
        })
        .collect();
    each_operation(program, |operation, is_used| {
        if let Operation::Atomic(op, Place { root: Root::Element { memory, .. }, .. }) = operation {
            is_add_only[memory.index()] &=
                !is_used && matches!(op, AtomicOp::Add(_) | AtomicOp::Subtract(_));
        }
    });
    (0..).map(MemoryId).zip(is_add_only).filter_map(|(id, is_add_only)| is_add_only.then_some(id))
}

/// Visits each operation, and says whether its result has a name.
fn each_operation(program: &Program, mut visit: impl FnMut(&Operation, bool)) {
    for function in &program.functions {
        walk(&function.body, &mut |statement| match statement {
            Statement::Let(_, operation) => visit(operation, true),
            Statement::Run(operation) => visit(operation, false),
            _ => {}
        });
    }
}

/// The most rounds of loops in one run of the entry. `None` if that depends on its data.
pub fn loop_rounds(program: &Program) -> Option<u64> {
    fn of_block(block: &[Statement], functions: &[Option<u64>]) -> Option<u64> {
        block.iter().try_fold(0u64, |all, statement| {
            let inner = statement.blocks().map(|inner| of_block(inner, functions));
            let inner = inner.collect::<Option<Vec<_>>>()?.into_iter().fold(0, u64::saturating_add);
            let own = match *statement {
                Statement::Loop { .. } => return None,
                Statement::For { start, end, inclusive, .. } => {
                    let len = end.as_literal()?.integer() - start.as_literal()?.integer();
                    let rounds = (len + i128::from(inclusive)).clamp(0, u64::MAX.into()) as u64;
                    rounds.saturating_mul(inner.saturating_add(1))
                }
                _ => statement.callee().map_or(Some(inner), |callee| functions[callee.index()])?,
            };
            Some(all.saturating_add(own))
        })
    }
    let mut functions = Vec::new();
    for function in &program.functions {
        functions.push(of_block(&function.body, &functions));
    }
    functions.pop()?
}
