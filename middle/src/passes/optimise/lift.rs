//! Lifts checks out of counted loops.
//!
//! A loop becomes `if all its checks will pass { the loop without them } else { the loop }`, so a
//! fault is still found by the original code, in the original order.
//!
//! If the loop has a barrier, all threads must choose the same copy, so the test covers them all.

use super::{affine::Preheader, workgroup::varying_values};
use crate::edit::{contains, duplicate, unused_label, walk_mut};
use std::collections::{HashMap, HashSet};
use std::slice::{from_mut, from_ref};
use twinkernel_ir::{
    Block, Comparison, Function, Label, Operand, Operation, Statement, Type, ValueId, walk,
};

/// A longer loop gains too little for a second copy.
const MOST_STATEMENTS: usize = 300;

/// Gives whether it changed anything. It leaves much for `simplify` to tidy.
pub fn lift_checks(function: &mut Function) -> bool {
    let next_label = unused_label(&function.body);
    let varying =
        synchronises(&function.body).then(|| varying_values(&function.body, &function.parameters));
    let bounds_tests = bounds_tests(&function.body);
    let mut pass =
        Lifter { values: &mut function.values, varying, bounds_tests, next_label, changed: false };
    pass.block(&mut function.body);
    pass.changed
}

struct Lifter<'a> {
    values: &'a mut Vec<Type>,
    /// Present if the function has a collective operation.
    varying: Option<HashMap<ValueId, Operation>>,
    bounds_tests: HashSet<Operand>,
    next_label: Label,
    changed: bool,
}

struct Plan {
    preheader: Block,
    /// If it holds, so do all of the `lifted` conditions.
    guarantee: Operand,
    lifted: HashSet<Operand>,
}

impl Lifter<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut statement in std::mem::take(block) {
            // A nest is copied once: from the outside, unless more can be lifted further in.
            let is_shared = self.varying.is_some() && synchronises(from_ref(&statement));
            let plan = self
                .plan(&statement)
                .filter(|plan| is_shared || !self.gains_inside(&statement, plan));
            let Some(plan) = plan else {
                statement.blocks_mut().for_each(|inner| self.block(inner));
                block.push(statement);
                continue;
            };
            let mut checked = duplicate(&statement, self.values, &mut self.next_label);
            walk_mut(from_mut(&mut statement), &mut |inner| {
                if let Statement::Check { condition, .. } | Statement::If { condition, .. } = inner
                    && plan.lifted.contains(condition)
                {
                    *condition = true.into();
                }
            });
            if is_shared {
                // What each thread can lift for itself is still there. A copy's values are new.
                let varying = self.varying.take();
                statement
                    .blocks_mut()
                    .chain(checked.blocks_mut())
                    .for_each(|inner| self.block(inner));
                self.varying = varying;
            }
            block.extend(plan.preheader);
            block.push(Statement::If {
                condition: plan.guarantee,
                then: vec![statement],
                otherwise: vec![checked],
                site: None,
            });
            self.changed = true;
        }
    }

    fn gains_inside(&mut self, nest: &Statement, outer: &Plan) -> bool {
        let mut gains = false;
        for body in nest.blocks() {
            walk(body, &mut |inner| {
                gains |= self.plan(inner).is_some_and(|plan| !plan.lifted.is_subset(&outer.lifted));
            });
        }
        gains
    }

    fn plan(&mut self, nest: &Statement) -> Option<Plan> {
        let Statement::For { body, .. } = nest else { return None };
        let (mut conditions, mut tests) = (Vec::new(), Vec::new());
        let mut statements = 0;
        walk(body, &mut |inner| {
            statements += 1;
            match *inner {
                Statement::Check { condition: condition @ Operand::Value(_), .. } => {
                    conditions.push(condition)
                }
                Statement::If { condition, .. } if self.bounds_tests.contains(&condition) => {
                    tests.push(condition)
                }
                _ => {}
            }
        });
        // A test may well fail, and must not send a loop to the copy that has checks.
        let conditions = if conditions.is_empty() { tests } else { conditions };
        if conditions.is_empty() || statements > MOST_STATEMENTS {
            return None;
        }
        let varying = if synchronises(body) { Some(self.varying.as_ref()?) } else { None };
        let mut preheader = Preheader::new(from_ref(nest), self.values, varying);
        let mut all = true.into();
        let mut lifted = HashSet::new();
        for condition in conditions {
            if let Some(guarantee) = preheader.guarantee(condition, 0) {
                all = preheader.and(all, guarantee);
                lifted.insert(condition);
            }
        }
        (!lifted.is_empty()).then_some(Plan {
            preheader: preheader.statements,
            guarantee: all,
            lifted,
        })
    }
}

fn synchronises(block: &[Statement]) -> bool {
    contains(block, &|statement| statement.collective_site().is_some())
}

/// The conditions of the form `index < slice.len()`, as in `get`.
fn bounds_tests(body: &[Statement]) -> HashSet<Operand> {
    let (mut lengths, mut tests) = (HashSet::new(), HashSet::new());
    walk(body, &mut |statement| {
        let Statement::Let(value, operation) = statement else { return };
        let set = match operation {
            Operation::Len(_) => &mut lengths,
            Operation::Cast(from, _) if lengths.contains(from) => &mut lengths,
            Operation::Compare(Comparison::Less, _, end) if lengths.contains(end) => &mut tests,
            _ => return,
        };
        set.insert(Operand::Value(*value));
    });
    tests
}
