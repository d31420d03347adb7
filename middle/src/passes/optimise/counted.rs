//! Recognises `while i < n { ..; i += 1 }` as a counted loop, which needs no guard on a GPU and
//! shows its counter to the other passes. A loop that is only known to end gets a counter too.

use super::bounded::most_rounds;
use crate::edit::{contains, is_fixed, new_value, stored_locals, whole_local};
use twinkernel_ir::{
    BinaryOp, Block, Comparison, Function, Label, LocalId, Operand, Operation, Root, Scalar,
    Statement, Type, UnaryOp, ValueId,
};

/// How much of a compound condition is searched for the counter.
const MOST_PARTS: usize = 16;

/// Gives whether it changed anything. It expects what `simplify` leaves.
pub fn count_loops(function: &mut Function) -> bool {
    convert(&mut function.body, &mut function.values)
}

fn convert(block: &mut Block, values: &mut Vec<Type>) -> bool {
    let mut changed = false;
    for mut statement in std::mem::take(block) {
        for inner in statement.blocks_mut() {
            changed |= convert(inner, values);
        }
        if let Statement::Loop { label, body, site } = &mut statement
            && let Some(found) = find_counter(body, *label)
        {
            let ty = values[found.counter.index()].clone();
            let start = new_value(values, ty);
            block.push(Statement::Let(start, Operation::Load(Root::Local(found.local).into())));
            // The store stays, so the local is right however the loop is left. The test stays too,
            // since it may have other parts, and `simplify` removes the counter's.
            body.retain(|inner| !matches!(inner, Statement::Let(v, _) if *v == found.counter));
            if let Some(index) = body.iter().position(|inner| defines(inner, found.end)) {
                block.push(body.remove(index));
            }
            statement = Statement::For {
                label: *label,
                counter: found.counter,
                start: Operand::Value(start),
                end: found.end,
                inclusive: false,
                body: std::mem::take(body),
                site: *site,
            };
            changed = true;
        } else if let Statement::Loop { label, body, site } = &mut statement
            && let Some(rounds) = most_rounds(block, body, *label)
        {
            let (label, site, counter) = (*label, *site, new_value(values, Scalar::U32.into()));
            let (start, end, body) = (0u32.into(), rounds.into(), std::mem::take(body));
            statement = Statement::For { label, counter, start, end, inclusive: false, body, site };
            changed = true;
        }
        block.push(statement);
    }
    changed
}

struct Counter {
    local: LocalId,
    /// What the loop first loads from the local.
    counter: ValueId,
    end: Operand,
}

/// Looks among the exits at the top of a loop, which can be taken in any order.
fn find_counter(body: &Block, label: Label) -> Option<Counter> {
    let stored = stored_locals(body);
    for statement in body {
        match statement {
            Statement::If { condition, then, otherwise, .. }
                if *then == [Statement::Break(label)] && otherwise.is_empty() =>
            {
                let mut bounds = bounds_in(body, *condition, true).into_iter();
                if let Some(found) = bounds.find_map(|it| counter_of(body, label, &stored, it)) {
                    return Some(found);
                }
            }
            Statement::Let(_, operation) if only_computes(operation) => {}
            _ => break,
        }
    }
    None
}

/// The pairs for which `current >= end` is enough to give `condition` the value `truth`.
fn bounds_in(body: &Block, condition: Operand, truth: bool) -> Vec<(Operand, Operand)> {
    let (mut bounds, mut pending) = (Vec::new(), vec![(condition, truth)]);
    for _ in 0..MOST_PARTS {
        let Some((condition, truth)) = pending.pop() else { break };
        match (definition_in(body, condition), truth) {
            (Some(&Operation::Compare(Comparison::LessOrEqual, end, current)), true)
            | (Some(&Operation::Compare(Comparison::Less, current, end)), false) => {
                bounds.push((current, end));
            }
            (Some(&Operation::Unary(UnaryOp::Not, inner)), _) => pending.push((inner, !truth)),
            (Some(&Operation::Binary { op: BinaryOp::Or, left, right, .. }), true)
            | (Some(&Operation::Binary { op: BinaryOp::And, left, right, .. }), false) => {
                pending.extend([(right, truth), (left, truth)]);
            }
            _ => {}
        }
    }
    bounds
}

fn definition_in(body: &Block, operand: Operand) -> Option<&Operation> {
    body.iter().find_map(|statement| match statement {
        Statement::Let(_, operation) if defines(statement, operand) => Some(operation),
        _ => None,
    })
}

fn counter_of(
    body: &Block,
    label: Label,
    stored: &[LocalId],
    (current, end): (Operand, Operand),
) -> Option<Counter> {
    let definition = |operand| definition_in(body, operand);
    let (Operand::Value(counter), Operation::Load(place)) = (current, definition(current)?) else {
        return None;
    };
    let local = whole_local(place)?;
    let (position, next) = body.iter().enumerate().find_map(|(index, inner)| match inner {
        Statement::Store(target, value) if target == place => Some((index, *value)),
        _ => None,
    })?;
    let steps_by_one = matches!(
        *definition(next)?,
        Operation::Binary { op: BinaryOp::Add, left, right: Operand::Literal(step), .. }
            if left == current && step.scalar().is_integer() && step.bits() == 1
    );
    let steps_once = stored.iter().filter(|other| **other == local).count() == 1
        && !contains(&body[..position], &|inner| *inner == Statement::Continue(label));
    let end_is_fixed = definition(end).is_none_or(|operation| is_fixed(operation, stored));
    (steps_by_one && steps_once && end_is_fixed).then_some(Counter { local, counter, end })
}

fn defines(statement: &Statement, operand: Operand) -> bool {
    matches!(statement, Statement::Let(value, _) if Operand::Value(*value) == operand)
}

fn only_computes(operation: &Operation) -> bool {
    !matches!(
        operation,
        Operation::Call(..)
            | Operation::Atomic(..)
            | Operation::UniformLoad(..)
            | Operation::Subgroup(..)
    )
}
