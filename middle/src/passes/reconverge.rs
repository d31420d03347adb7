//! Shows a driver that all threads reach each barrier.
//!
//! WGSL's uniformity analysis is coarser than ours. For it, threads are together again only after
//! a statement that they can leave in no way but by its end. So a `continue` parts them for the
//! rest of a loop, and a `return` inside a block keeps that block from joining them.

use crate::InternalError;
use crate::analysis::{Effects, Uniformity};
use crate::builder::Builder;
use crate::edit::{contains, label_of, walk_blocks_mut, walk_mut};
use std::slice::from_ref;
use twinkernel_ir::{
    AtomicOp, Block, Label, Memory, Operation, Place, Program, Root, Scalar, Statement,
};

pub fn reconverge(program: &mut Program) -> Result<(), InternalError> {
    if !Effects::of_entry(program).synchronises {
        return Ok(());
    }
    let (uniformity, id) = (Uniformity::without_calls(program), program.entry_id());
    if !uniformity.divergent_barriers().is_empty() {
        return Err(InternalError::new("a thread that has faulted could miss a barrier"));
    }
    Builder::rewrite(&mut program.functions[id.index()], |b, mut body| {
        let synchronises = |statement: &Statement| {
            contains(from_ref(statement), &|inner| inner.collective_site().is_some())
        };
        let rest = body.split_off(body.iter().rposition(synchronises).map_or(0, |last| last + 1));
        let body = b.nested(|b| {
            b.expand(body, &mut |b, mut statement| match statement {
                Statement::Let(value, Operation::UniformLoad(place, site))
                    if !uniformity.value(id, value).is_uniform() =>
                {
                    // WGSL's uniform load takes only an address that all threads agree on.
                    let load = Statement::Let(value, plain_load(&program.memories, place));
                    b.extend(vec![Statement::Barrier(site), load, Statement::Barrier(site)]);
                }
                Statement::Loop { label, ref mut body, .. }
                | Statement::For { label, ref mut body, .. } => {
                    continue_by_breaking(b, label, body);
                    b.push(statement);
                }
                _ => b.push(statement),
            });
        });
        return_after_blocks(b, body);
        b.extend(rest);
    });
    Ok(())
}

fn plain_load(memories: &[Memory], place: Place) -> Operation {
    match place.root {
        Root::Element { memory, .. } if memories[memory.index()].atomic => {
            Operation::Atomic(AtomicOp::Load, place)
        }
        _ => Operation::Load(place),
    }
}

/// Wraps a loop's body in a block, which its `continue`s leave.
fn continue_by_breaking(b: &mut Builder, looped: Label, body: &mut Block) {
    if !contains(body, &|statement| *statement == Statement::Continue(looped)) {
        return;
    }
    let label = b.label();
    walk_mut(body, &mut |statement| {
        if *statement == Statement::Continue(looped) {
            *statement = Statement::Break(label);
        }
    });
    *body = vec![Statement::Block { label, body: std::mem::take(body) }];
}

/// Moves each `return` out of the outermost block around it, behind a flag.
fn return_after_blocks(b: &mut Builder, block: Block) {
    let is_return = |statement: &Statement| matches!(statement, Statement::Return(_));
    for mut statement in block {
        if !matches!(statement, Statement::Block { .. }) {
            b.push_with(statement, &mut return_after_blocks);
        } else if let Some(label) = label_of(&statement)
            && contains(from_ref(&statement), &is_return)
        {
            let returns = b.variable(false.into());
            for body in statement.blocks_mut() {
                walk_blocks_mut(body, &mut |inner| {
                    if inner.pop_if(|last| is_return(last)).is_some() {
                        inner.push(Statement::Store(returns.clone(), true.into()));
                        inner.push(Statement::Break(label));
                    }
                });
            }
            b.push(statement);
            let has_returned = b.load(&returns, Scalar::Bool.into());
            b.when(has_returned, Builder::return_zero);
        } else {
            b.push(statement);
        }
    }
}
