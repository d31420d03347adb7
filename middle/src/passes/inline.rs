//! Inlines into the entry what a whole workgroup must run together.

use crate::InternalError;
use crate::analysis::{Effects, Scopes, Uniformity};
use crate::builder::Builder;
use crate::edit::{Renaming, walk_blocks_mut};
use twinkernel_ir::{
    Function, FunctionId, LocalId, Operand, Operation, Place, Program, Statement, ValueId,
};

/// Afterwards only the entry has barriers and other collective operations.
pub fn inline_collectives(program: &mut Program) {
    if program.is_padded {
        let effects = Effects::of_functions(program);
        while inline_calls(program, |callee, _| effects[callee.index()].synchronises) {}
    }
}

/// Afterwards no call's result decides whether threads reach a collective operation. So a thread
/// that has faulted can skip every call, and no driver has to look into one.
pub fn inline_steering(program: &mut Program) -> Result<(), InternalError> {
    if !Effects::of_entry(program).synchronises {
        return Ok(());
    }
    while !Uniformity::without_calls(program).divergent_barriers().is_empty() {
        let (uniformity, entry) = (Uniformity::of(program), program.entry_id());
        let is_uniform = |result| uniformity.value(entry, result).is_uniform();
        if !inline_calls(program, |_, result| result.is_some_and(is_uniform)) {
            return Err(InternalError::new("a barrier became divergent in the optimiser"));
        }
    }
    Ok(())
}

/// Inlines some of the entry's calls, chosen by callee and result. Gives whether there were any.
fn inline_calls(
    program: &mut Program,
    is_chosen: impl Fn(FunctionId, Option<ValueId>) -> bool,
) -> bool {
    let (entry, callees) = program.functions.split_last_mut().expect("a program has an entry");
    let mut has_inlined = false;
    Builder::rewrite(entry, |b, body| {
        b.expand(body, &mut |b, statement| {
            let (result, callee, arguments) = match &statement {
                Statement::Let(result, Operation::Call(f, given)) => (Some(*result), *f, given),
                Statement::Run(Operation::Call(f, given)) => (None, *f, given),
                _ => return b.push(statement),
            };
            if !is_chosen(callee, result) {
                return b.push(statement);
            }
            has_inlined = true;
            let returned = inline(b, &callees[callee.index()], arguments);
            if let Some((result, place)) = result.zip(returned) {
                b.push(Statement::Let(result, Operation::Load(place)));
            }
        });
    });
    has_inlined
}

/// Gives the local that then holds the result.
pub fn inline(b: &mut Builder, callee: &Function, arguments: &[Operand]) -> Option<Place> {
    let scopes = Scopes::of(callee);
    let first_local = b.function.locals.len();
    for (index, ty) in callee.locals.iter().enumerate() {
        let local = b.local(ty.clone());
        // Each call starts with zeros, and this one may be in a loop.
        if scopes.may_be_stale(LocalId::new(index)) {
            let zero = b.zero(ty);
            b.store(&local, zero);
        }
    }
    let mut body = callee.body.clone();
    let parameters = callee.parameters.iter().copied().zip(arguments.iter().copied());
    let mut renaming =
        Renaming { values: parameters.collect(), first_local, ..Renaming::default() };
    b.adopt(&mut body, &callee.values, &mut renaming);

    let (label, result) = (b.label(), callee.result.clone().map(|ty| b.local(ty)));
    walk_blocks_mut(&mut body, &mut |block| {
        if let Some(Statement::Return(value)) =
            block.pop_if(|last| matches!(last, Statement::Return(_)))
        {
            block.extend(result.clone().zip(value).map(|(to, value)| Statement::Store(to, value)));
            block.push(Statement::Break(label));
        }
    });
    b.push(Statement::Block { label, body });
    result
}
