//! Merges large locals that are never live at once, which turns most moves into nothing.

use super::is_large;
use super::timeline::{Moment, Position};
use crate::analysis::Scopes;
use crate::edit::{accessed_local, walk_blocks_mut, walk_mut};
use std::collections::BTreeMap;
use twinkernel_ir::{Block, Function, LocalId, Operand, Operation, Root, Statement};

pub fn coalesce_locals(function: &mut Function) {
    let scopes = Scopes::of(function);
    let mut ranges = BTreeMap::<LocalId, (Position, Position)>::new();
    Moment::default().walk(&function.body, &mut |statement, moment| {
        if let Some(local) = accessed_local(statement)
            && is_large(&function.locals[local.index()])
            && !scopes.may_be_stale(local)
        {
            let (start, end) = ranges.entry(local).or_insert((moment.position, 0));
            *end = moment.needs_until(*start).max(*end);
        }
    });
    let mut ranges = Vec::from_iter(ranges);
    ranges.sort_by_key(|(_, range)| *range);

    // Each kept local, and where the last one that it stands for ends.
    let mut kept = Vec::<(LocalId, Position)>::new();
    let mut merged = BTreeMap::new();
    for (local, (start, end)) in ranges {
        let ty = &function.locals[local.index()];
        let free =
            kept.iter_mut().filter(|(it, end)| *end < start && function.locals[it.index()] == *ty);
        // The source of a move is the one that ended last.
        match free.max_by_key(|(_, end)| *end) {
            Some((other, other_end)) => {
                merged.insert(local, *other);
                *other_end = end;
            }
            None => kept.push((local, end)),
        }
    }
    walk_mut(&mut function.body, &mut |statement| {
        if let Statement::Store(place, _) | Statement::Let(_, Operation::Load(place)) = statement
            && let Root::Local(local) = &mut place.root
        {
            *local = merged.get(local).copied().unwrap_or(*local);
        }
    });
    walk_blocks_mut(&mut function.body, &mut remove_self_moves);
}

fn remove_self_moves(block: &mut Block) {
    block.dedup_by(|second, first| match (first, second) {
        (Statement::Let(value, Operation::Load(from)), Statement::Store(to, stored)) => {
            matches!(to.root, Root::Local(_)) && from == to && *stored == Operand::Value(*value)
        }
        _ => false,
    });
}
