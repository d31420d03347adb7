//! Keeps in locals the values that are used outside the block that defines them.

use crate::builder::Builder;
use std::collections::{BTreeMap, BTreeSet};
use twinkernel_ir::{Function, Operand, Statement, ValueId, walk};

pub fn spill_escaping_values(function: &mut Function) {
    let mut escaping = BTreeSet::new();
    let mut is_hidden = vec![false; function.values.len()];
    walk(&function.body, &mut |statement| set_hidden(statement, &mut is_hidden, true));
    find_escaping(&function.body, &mut is_hidden, &mut escaping);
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

fn find_escaping(block: &[Statement], is_hidden: &mut [bool], escaping: &mut BTreeSet<ValueId>) {
    for statement in block {
        statement.operands(&mut |operand| {
            if let Operand::Value(value) = operand
                && is_hidden[value.index()]
            {
                escaping.insert(*value);
            }
        });
        set_hidden(statement, is_hidden, false);
        statement.blocks().for_each(|inner| find_escaping(inner, is_hidden, escaping));
    }
    block.iter().for_each(|statement| set_hidden(statement, is_hidden, true));
}

fn set_hidden(statement: &Statement, is_hidden: &mut [bool], to: bool) {
    if let Statement::Let(value, _) = statement {
        is_hidden[value.index()] = to;
    }
}
