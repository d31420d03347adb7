//! Finds the loops whose number of rounds follows from literals, such as a halving stride's.

use crate::edit::{contains, stored_locals, whole_local};
use std::collections::HashMap;
use std::slice::from_ref;
use twinkernel_ir::{Label, Literal, LocalId, Operand, Operation, Statement, ValueId, eval};

/// Enough for a stride that doubles through any integer.
const MOST_ROUNDS: u32 = 65;
/// How far before a loop its variables' first values are looked for.
const MOST_EARLIER: usize = 32;

/// What is known of the locals and the values, on the way through straight code.
#[derive(Default)]
struct Known {
    locals: HashMap<LocalId, Literal>,
    values: HashMap<ValueId, Literal>,
}

/// How many rounds a loop starts at most. `before` are the statements that lead up to it.
pub fn most_rounds(before: &[Statement], body: &[Statement], label: Label) -> Option<u32> {
    let mut known = Known::default();
    before[before.len().saturating_sub(MOST_EARLIER)..].iter().for_each(|it| known.pass(it));
    if contains(body, &|statement| *statement == Statement::Continue(label)) {
        return None;
    }
    for round in 1..=MOST_ROUNDS {
        if known.locals.is_empty() {
            break;
        }
        for statement in body {
            if let Statement::If { condition, then, otherwise, .. } = statement
                && let Some(holds) = known.operand(*condition)
                && *if holds == true.into() { then } else { otherwise } == [Statement::Break(label)]
            {
                return Some(round);
            }
            known.pass(statement);
        }
    }
    None
}

impl Known {
    fn pass(&mut self, statement: &Statement) {
        if let Statement::Let(value, operation) = statement {
            match self.evaluate(operation) {
                Some(result) => self.values.insert(*value, result),
                None => self.values.remove(value),
            };
        }
        stored_locals(from_ref(statement)).iter().for_each(|local| _ = self.locals.remove(local));
        if let Statement::Store(place, value) = statement {
            self.locals.extend(whole_local(place).zip(self.operand(*value)));
        }
    }

    /// Only integers count, since a GPU may round floats otherwise.
    fn operand(&self, operand: Operand) -> Option<Literal> {
        match operand {
            Operand::Literal(literal) => Some(literal).filter(|it| !it.scalar().is_float()),
            Operand::Value(value) => self.values.get(&value).copied(),
        }
    }

    fn evaluate(&self, operation: &Operation) -> Option<Literal> {
        match *operation {
            Operation::Load(ref place) => self.locals.get(&whole_local(place)?).copied(),
            Operation::Unary(op, operand) => Some(eval::unary(op, self.operand(operand)?)),
            Operation::Binary { op, left, right, .. } => {
                eval::binary(op, self.operand(left)?, self.operand(right)?)
            }
            Operation::Compare(comparison, left, right) => {
                Some(eval::compare(comparison, self.operand(left)?, self.operand(right)?).into())
            }
            Operation::Cast(operand, to) if !to.is_float() => {
                Some(eval::cast(self.operand(operand)?, to))
            }
            _ => None,
        }
    }
}
