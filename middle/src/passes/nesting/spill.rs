//! Keeps in locals the values that are used outside the block that defines them.

use crate::builder::Builder;
use std::collections::{BTreeMap, BTreeSet};
use twinkernel_ir::{Function, Operand, Statement, ValueId};

pub fn spill_escaping_values(function: &mut Function) {
    let mut escaping = BTreeSet::new();
    find_escaping(&function.body, &mut vec![false; function.values.len()], &mut escaping);
    if escaping.is_empty() {
        return;
    }
    Builder::rewrite(function, |b, body| {
        let local_for = |value: ValueId| (value, b.local(b.type_of(Operand::Value(value))));
        let locals: BTreeMap<_, _> = escaping.into_iter().map(local_for).collect();
        b.expand(body, &mut |b, mut statement| {
            statement.operands_mut(&mut |operand| {
                if let Operand::Value(value) = operand
                    && let Some(local) = locals.get(value)
                {
                    *operand = b.load(local, b.type_of(*operand));
                }
            });
            let defined = if let Statement::Let(value, _) = statement { Some(value) } else { None };
            b.push(statement);
            if let Some((value, local)) = defined.and_then(|value| locals.get_key_value(&value)) {
                b.store(local, Operand::Value(*value));
            }
        });
    });
}

fn find_escaping(block: &[Statement], has_ended: &mut [bool], escaping: &mut BTreeSet<ValueId>) {
    for statement in block {
        statement.operands(&mut |operand| {
            if let Operand::Value(value) = operand
                && has_ended[value.index()]
            {
                escaping.insert(*value);
            }
        });
        statement.blocks().for_each(|inner| find_escaping(inner, has_ended, escaping));
    }
    for statement in block {
        if let Statement::Let(value, _) = statement {
            has_ended[value.index()] = true;
        }
    }
}
