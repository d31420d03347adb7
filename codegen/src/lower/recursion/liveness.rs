//! What a routine still needs when a call returns.

use super::marker::{Marker, Markers};
use std::collections::{BTreeSet, HashMap};
use twinkernel_ir::{Label, LocalId, Operand, Operation, Root, Statement, ValueId, walk};
use twinkernel_middle::edit::{is_panic, whole_local};

pub(super) type Locals = BTreeSet<LocalId>;

/// Adds the values that are defined before a statement with a call, and used in it or after it.
pub(super) fn values_across_calls(
    block: &[Statement],
    markers: &Markers,
    found: &mut BTreeSet<ValueId>,
) {
    let (mut recent, mut earlier) = (BTreeSet::new(), BTreeSet::new());
    for statement in block {
        if markers.has_call(statement) {
            earlier.append(&mut recent);
            statement.blocks().for_each(|inner| values_across_calls(inner, markers, found));
        }
        walk(std::slice::from_ref(statement), &mut |inner| {
            inner.operands(&mut |operand| match operand {
                Operand::Value(value) if earlier.contains(value) => _ = found.insert(*value),
                _ => {}
            });
        });
        if let Statement::Let(value, _) = statement {
            recent.insert(*value);
        }
    }
}

/// For each call, the locals from `first_local` on that may be read after it.
pub(super) fn locals_across_calls(
    body: &[Statement],
    markers: &Markers,
    first_local: LocalId,
) -> HashMap<Label, Locals> {
    let mut liveness =
        Liveness { markers, first_local, targets: HashMap::new(), at_calls: HashMap::new() };
    liveness.block(body, Locals::new(), true);
    liveness.at_calls
}

struct Liveness<'a> {
    markers: &'a Markers,
    first_local: LocalId,
    /// What is live after a `break` and after a `continue` of each label.
    targets: HashMap<Label, [Locals; 2]>,
    at_calls: HashMap<Label, Locals>,
}

impl Liveness<'_> {
    /// Goes from what is live after a block to what is live before it.
    fn block(&mut self, block: &[Statement], live: Locals, is_final: bool) -> Locals {
        block.iter().rfold(live, |live, statement| self.statement(statement, live, is_final))
    }

    fn statement(&mut self, statement: &Statement, mut live: Locals, is_final: bool) -> Locals {
        match self.markers.get(statement) {
            Some((label, Marker::Call(_))) => _ = self.at_calls.insert(label, live.clone()),
            Some((_, Marker::Declare(locals))) => live.retain(|it| !locals.contains(&it.index())),
            None => {}
        }
        // A tail call jumps to a label outside the routine.
        let target = |label, kind: usize| {
            self.targets.get(label).map_or_else(Locals::new, |targets| targets[kind].clone())
        };
        match statement {
            Statement::Let(_, Operation::Load(place)) => match place.root {
                Root::Local(local) if local >= self.first_local => _ = live.insert(local),
                _ => {}
            },
            Statement::Store(place, _) => _ = whole_local(place).map(|local| live.remove(&local)),
            Statement::Break(label) => return target(label, 0),
            Statement::Continue(label) => return target(label, 1),
            Statement::If { then, otherwise, .. } => {
                let then = self.block(then, live.clone(), is_final);
                return &then | &self.block(otherwise, live, is_final);
            }
            Statement::Block { label, body } => {
                self.targets.insert(*label, [live.clone(), Locals::new()]);
                return self.block(body, live, is_final);
            }
            Statement::Loop { label, body, .. } | Statement::For { label, body, .. } => {
                // One pass finds what is live at the start. The calls need a second, which knows it.
                self.targets.insert(*label, [live.clone(), Locals::new()]);
                let mut start = self.block(body, Locals::new(), false);
                if let Statement::For { .. } = statement {
                    start.extend(&live);
                }
                if is_final && self.markers.has_call(statement) {
                    self.targets.insert(*label, [live, start.clone()]);
                    self.block(body, start.clone(), true);
                }
                return start;
            }
            _ if is_panic(statement) => live.clear(),
            _ => {}
        }
        live
    }
}
