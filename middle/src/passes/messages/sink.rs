//! Moves all work on a panic's values behind its check, and turns each recorded value into words.
//!
//! The other passes see `check i < len` with `i` and `len` as its values, which they can prove or
//! lift. This leaves `if i < len {} else { ..; check false }`. What nothing but a message needs, such
//! as the high word of an index, is computed there.

use crate::builder::Builder;
use crate::edit::{contains, walk_mut};
use crate::passes::optimise::{Context, is_cheap, needed_values};
use std::collections::HashMap;
use twinkernel_ir::{BinaryOp, Block, Function, Operand, Operation, Scalar, Statement, ValueId};

/// The most operations that are copied behind one check. Any others stay where they are.
const MOST_COPIED: usize = 24;

/// Gives whether it changed anything. It leaves the originals for `remove_dead_code`.
pub fn sink_values(function: &mut Function, context: &Context) -> bool {
    let has_values = |statement: &Statement| matches!(statement, Statement::Check { values, .. } | Statement::Show { values, .. } if !values.is_empty());
    if !contains(&function.body, &has_values) {
        return false;
    }
    let mut set_aside = Vec::new();
    walk_mut(&mut function.body, &mut |statement| {
        if let Statement::Check { values, .. } = statement {
            set_aside.push(std::mem::take(values));
        }
    });
    let is_hot = needed_values(function, context);
    let mut set_aside = set_aside.into_iter();
    walk_mut(&mut function.body, &mut |statement| {
        if let Statement::Check { values, .. } = statement {
            *values = set_aside.next().expect("these are the same checks");
        }
    });
    let mut pass = Sinker { definitions: vec![None; is_hot.len()], is_hot, copies: HashMap::new() };
    Builder::rewrite(function, |b, body| b.expand(body, &mut |b, it| pass.statement(b, it)));
    true
}

struct Sinker {
    /// Whether more than a message needs each value.
    is_hot: Vec<bool>,
    /// Of the values that can be computed again.
    definitions: Vec<Option<Operation>>,
    /// What is copied behind the current check.
    copies: HashMap<ValueId, Operand>,
}

impl Sinker {
    fn statement(&mut self, b: &mut Builder, statement: Statement) {
        match statement {
            Statement::Let(value, ref operation) if is_cheap(operation) => {
                self.definitions[value.index()] = Some(operation.clone());
                b.push(statement);
            }
            Statement::Show { record, values } => {
                let values = self.words(b, values, |_, _, value| value);
                b.push(Statement::Show { record, values });
            }
            Statement::Check { condition, site, values } if !values.is_empty() => {
                self.copies.clear();
                let otherwise = b.nested(|b| {
                    let values = self.words(b, values, Self::copy);
                    b.push(Statement::Check { condition: false.into(), site, values });
                });
                match condition == false.into() {
                    true => b.extend(otherwise),
                    false => b.push(Statement::If {
                        condition,
                        then: Block::new(),
                        otherwise,
                        site: None,
                    }),
                }
            }
            _ => b.push(statement),
        }
    }

    /// The value, computed again here if it is needed nowhere else.
    fn copy(&mut self, b: &mut Builder, operand: Operand) -> Operand {
        let Operand::Value(value) = operand else { return operand };
        if let Some(copy) = self.copies.get(&value) {
            return *copy;
        }
        let is_wanted = !self.is_hot[value.index()] && self.copies.len() < MOST_COPIED;
        let Some(mut operation) = self.definitions[value.index()].clone().filter(|_| is_wanted)
        else {
            return operand;
        };
        // It counts before its operands do, which bounds the depth too.
        self.copies.insert(value, operand);
        operation.operands_mut(&mut |operand| *operand = self.copy(b, *operand));
        let copy = b.emit(operation, b.type_of(operand));
        self.copies.insert(value, copy);
        copy
    }

    fn words(
        &mut self,
        b: &mut Builder,
        values: Vec<Operand>,
        fetch: fn(&mut Self, &mut Builder, Operand) -> Operand,
    ) -> Vec<Operand> {
        let mut words = Vec::new();
        for value in values {
            let is_wide = b.scalar_of(value).size() == 8;
            let value = fetch(self, b, self.unextended(b, value));
            let bits = match b.scalar_of(value) {
                Scalar::F32 => b.bitcast(value, Scalar::U32),
                Scalar::F64 => b.bitcast(value, Scalar::U64),
                _ => value,
            };
            words.push(b.cast(bits, Scalar::U32));
            if b.scalar_of(bits).size() == 8 {
                let high = b.binary(BinaryOp::ShiftRight, bits, 32u32.into());
                words.push(b.cast(high, Scalar::U32));
            } else if is_wide {
                words.push(0u32.into());
            }
        }
        words
    }

    /// The word that a 64-bit integer was made from, as most `usize`s are, or else the value itself.
    fn unextended(&self, b: &Builder, operand: Operand) -> Operand {
        let Operand::Value(value) = operand else { return operand };
        match self.definitions[value.index()] {
            Some(Operation::Cast(word, wide))
                if wide.is_wide_integer() && b.scalar_of(word) == Scalar::U32 =>
            {
                word
            }
            _ => operand,
        }
    }
}
