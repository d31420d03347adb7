//! Turns jumps out of a block back into plain `if`s and loop exits, where that is possible.

use super::provenance::is_provenance;
use twinkernel_ir::{BinaryOp, Block, Label, Operation, Root, Statement, walk};
use twinkernel_middle::edit::length;

/// Each early exit that becomes an `else` nests the rest one level deeper.
const MOST_ELSES: u32 = 6;
/// The most statements that are worth running for a result which may not be needed.
const MOST_SPECULATED: usize = 8;

/// The statements that do what `body` does as a block named `label`.
pub(super) fn labelled(label: Label, mut body: Block) -> Block {
    remove_last_jumps(&mut body, label, MOST_ELSES);
    if body.iter().any(|statement| leaves(statement, label)) {
        vec![Statement::Block { label, body }]
    } else {
        body
    }
}

fn leaves(statement: &Statement, label: Label) -> bool {
    let mut found = false;
    walk(std::slice::from_ref(statement), &mut |inner| {
        found |= matches!(inner, Statement::Break(left) if *left == label)
    });
    found
}

fn ends_in_jump(block: &Block) -> bool {
    match block.last() {
        Some(Statement::If { then, otherwise, .. }) => {
            ends_in_jump(then) && ends_in_jump(otherwise)
        }
        last => matches!(last, Some(Statement::Break(_))),
    }
}

/// `block` is the last thing that the block named `label` runs.
fn remove_last_jumps(block: &mut Block, label: Label, mut elses: u32) {
    let first = block.iter().position(|statement| leaves(statement, label));
    let Some(first) = first else { return };
    if first + 1 < block.len() && elses > 0 {
        let mut rest = block.split_off(first + 1);
        if let Some(Statement::If { then, otherwise, .. }) = block.last_mut() {
            if ends_in_jump(then) && !ends_in_jump(otherwise) {
                otherwise.append(&mut rest);
            } else if ends_in_jump(otherwise) && !ends_in_jump(then) {
                then.append(&mut rest);
            }
        }
        elses -= 1;
        block.append(&mut rest);
    }
    match block.last_mut() {
        Some(Statement::Break(left)) if *left == label => drop(block.pop()),
        Some(Statement::If { then, otherwise, .. }) => {
            remove_last_jumps(then, label, elses);
            remove_last_jumps(otherwise, label, elses);
        }
        Some(
            Statement::Block { label: inner, body }
            | Statement::Loop { label: inner, body, .. }
            | Statement::For { label: inner, body, .. },
        ) => {
            retarget(body, label, *inner);
        }
        _ => {}
    }
}

fn retarget(block: &mut Block, from: Label, to: Label) {
    for statement in block {
        match statement {
            Statement::Break(label) if *label == from => *label = to,
            other => other.blocks_mut().for_each(|inner| retarget(inner, from, to)),
        }
    }
}

/// Whether a branch is short, and cannot fault, race or overflow if it runs when it should not.
pub(super) fn can_run_anyway(block: &Block) -> bool {
    let is_harmless = |statement: &Statement| match statement {
        Statement::Let(_, Operation::Binary { op, overflow, .. }) => {
            overflow.is_none() && !matches!(op, BinaryOp::Divide | BinaryOp::Remainder)
        }
        Statement::Let(_, Operation::Load(place)) => {
            matches!(place.root, Root::Local(_)) && place.steps.is_empty()
        }
        Statement::Let(_, operation) => {
            use Operation::{Bitcast, Cast, Compare, Extract, Intrinsic, Select, Thread, Unary};
            matches!(
                operation,
                Unary(..)
                    | Compare(..)
                    | Cast(..)
                    | Bitcast(..)
                    | Select { .. }
                    | Intrinsic(..)
                    | Extract(..)
                    | Thread(_)
            )
        }
        _ => false,
    };
    let notes = block.iter().filter(|statement| is_provenance(statement)).count();
    length(block) - notes <= MOST_SPECULATED
        && block.iter().all(|statement| is_harmless(statement) || is_provenance(statement))
}
