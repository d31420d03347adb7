//! Lifts checks out of counted loops.
//!
//! A loop becomes `if all its checks will pass { the loop without them } else { the loop }`, so a
//! fault is still found by the original code, in the original order.

use super::affine::Preheader;
use crate::edit::{contains, duplicate, unused_label, walk_mut};
use std::collections::HashSet;
use std::slice::{from_mut, from_ref};
use twinkernel_ir::{Block, Function, Label, Operand, Statement, Type, walk};

/// A longer loop gains too little for a second copy.
const MOST_STATEMENTS: usize = 300;

/// Gives whether it changed anything. It leaves much for `simplify` to tidy.
pub fn lift_checks(function: &mut Function) -> bool {
    let next_label = unused_label(&function.body);
    let mut pass = Lifter { values: &mut function.values, next_label, changed: false };
    pass.block(&mut function.body);
    pass.changed
}

struct Lifter<'a> {
    values: &'a mut Vec<Type>,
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
            let plan = self.plan(&statement).filter(|plan| !self.gains_inside(&statement, plan));
            let Some(plan) = plan else {
                statement.blocks_mut().for_each(|inner| self.block(inner));
                block.push(statement);
                continue;
            };
            let checked = duplicate(&statement, self.values, &mut self.next_label);
            walk_mut(from_mut(&mut statement), &mut |inner| {
                if let Statement::Check { condition, .. } = inner
                    && plan.lifted.contains(condition)
                {
                    *condition = true.into();
                }
            });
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
        let mut conditions = Vec::new();
        let mut statements = 0;
        walk(body, &mut |inner| {
            statements += 1;
            if let Statement::Check { condition: condition @ Operand::Value(_), .. } = inner {
                conditions.push(*condition);
            }
        });
        if conditions.is_empty()
            || statements > MOST_STATEMENTS
            || contains(body, &|inner| inner.collective_site().is_some())
        {
            return None;
        }
        let mut preheader = Preheader::new(from_ref(nest), self.values);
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
