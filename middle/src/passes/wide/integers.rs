//! Computes `U64` and `I64` in pairs of words.

use super::routines::{any_computes, call, computes, prepend, replace_operations, routine};
use crate::builder::{Builder, Pair, Term, Terms};
use crate::edit::is_wide_integer;
use crate::passes::open::open_counted_loop;
use crate::passes::optimise::remove_uncalled_functions;
use std::collections::HashMap;
use twinkernel_ir::{
    BinaryOp, Function, Intrinsic, Operand, Operation, Program, Scalar, Statement,
};

/// The one routine, which is too long to repeat.
const QUOTIENT: usize = 0;

/// Gives whether there was any such operation. `emulate_doubles` must have run.
pub fn split_integers(program: &mut Program) -> bool {
    if !any_computes(program, Scalar::is_wide_integer) {
        return false;
    }
    prepend(program, vec![quotient()]);
    for function in &mut program.functions[QUOTIENT + 1..] {
        Builder::rewrite(function, |b, body| {
            b.expand(body, &mut |b, statement| match statement {
                Statement::For { start, .. } if is_wide_integer(&b.function, start) => {
                    open_counted_loop(b, statement);
                }
                _ => b.push(statement),
            });
        });
        let mut pass = Split::default();
        Builder::rewrite(function, |b, body| {
            replace_operations(b, body, |b, statement, result| pass.replace(b, statement, result));
        });
    }
    remove_uncalled_functions(program);
    true
}

fn quotient() -> Function {
    routine("quotient", [Scalar::U32; 4], |[low, high, by_low, by_high]| {
        let is_small = (high | by_high).equals(0);
        low.terms.return_if(is_small, || join(Pair::extending(low / by_low, Scalar::U32)));
        join(Pair { low, high }.quotient(Pair { low: by_low, high: by_high }))
    })
}

fn join(pair: Pair) -> Term {
    pair.low.with(Intrinsic::JoinWords, pair.high, Scalar::U64)
}

#[derive(Default)]
struct Split {
    /// The words of what was joined here, so that a zero among them can be folded.
    words: HashMap<Operand, [Operand; 2]>,
}

impl Split {
    fn replace(
        &mut self,
        b: &mut Builder,
        statement: &Statement,
        result: Scalar,
    ) -> Option<Operand> {
        let Statement::Let(_, operation) = statement else { return None };
        let is_chosen = matches!(operation, Operation::Select { .. }) && result.is_wide_integer();
        if !is_chosen && !computes(&b.function, statement, Scalar::is_wide_integer) {
            return None;
        }
        Some(b.with_terms(|terms| {
            if !result.is_wide_integer() {
                return self.narrow_result(terms, operation, result).operand;
            }
            let pair = self.wide_result(terms, operation, result.is_signed());
            let whole = join(pair).bitcast(result).operand;
            self.words.insert(whole, [pair.low.operand, pair.high.operand]);
            whole
        }))
    }

    fn pair<'a>(&self, terms: Terms<'a>, whole: Operand) -> Pair<'a> {
        if let Some(&[low, high]) = self.words.get(&whole) {
            return Pair { low: terms.of(low), high: terms.of(high) };
        }
        let word = |which| terms.of(whole).intrinsic(which, Scalar::U32);
        Pair { low: word(Intrinsic::LowWord), high: word(Intrinsic::HighWord) }
    }

    fn narrow_result<'a>(
        &self,
        terms: Terms<'a>,
        operation: &Operation,
        result: Scalar,
    ) -> Term<'a> {
        let pair = |whole| self.pair(terms, whole);
        let is_signed = |whole: Operand| terms.of(whole).scalar().is_signed();
        match *operation {
            Operation::Compare(comparison, a, b) => {
                pair(a).compare(comparison, pair(b), is_signed(a))
            }
            Operation::Cast(from, to) if to.is_float() => pair(from).to_float(to, is_signed(from)),
            Operation::Cast(from, _) => pair(from).low.cast(result),
            Operation::Intrinsic(count, ref operands) => pair(operands[0]).count(count),
            _ => unreachable!("every other operation keeps its type"),
        }
    }

    fn wide_result<'a>(
        &self,
        terms: Terms<'a>,
        operation: &Operation,
        is_signed: bool,
    ) -> Pair<'a> {
        let pair = |whole| self.pair(terms, whole);
        match *operation {
            Operation::Unary(_, operand) => pair(operand).invert(),
            Operation::Binary { op, left, right, .. } => {
                let power = right.as_literal().map(|it| it.bits());
                let power = power.filter(|it| it.is_power_of_two() && !is_signed);
                match (op, power) {
                    (BinaryOp::ShiftLeft, _) => pair(left).shift_left(terms.of(right)),
                    (BinaryOp::ShiftRight, _) => pair(left).shift_right(terms.of(right), is_signed),
                    (BinaryOp::Multiply, Some(power)) => {
                        pair(left).shift_left(terms.of(power.ilog2()))
                    }
                    _ => pair(left).binary(op, pair(right), is_signed, |a, b| match power {
                        Some(power) => a.shift_right(terms.of(power.ilog2()), false),
                        None => pair(
                            call(QUOTIENT, &[a.low, a.high, b.low, b.high], Scalar::U64).operand,
                        ),
                    }),
                }
            }
            Operation::Cast(from, _) => match terms.of(from).scalar() {
                Scalar::U64 | Scalar::I64 => pair(from),
                Scalar::F32 => Pair::from_float(terms.of(from), Scalar::U32, is_signed),
                _ => Pair::extending(terms.of(from), Scalar::U32),
            },
            Operation::Select { condition, then, otherwise } => {
                Pair::select(terms.of(condition), pair(then), pair(otherwise))
            }
            Operation::Intrinsic(which, ref operands) => match operands[..] {
                [a, b] => pair(a).extreme(which, pair(b), is_signed),
                _ => pair(operands[0]).reverse_bits(),
            },
            _ => unreachable!("no other operation computes"),
        }
    }
}
