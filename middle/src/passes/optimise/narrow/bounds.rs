//! Compares a wide index with a length in words.
//!
//! `row * width + x < len` becomes `x < room`, where `room` is what `row * width` leaves of `len`.
//! Only the product is then wide, and the threads of a row share it.

use super::cells::Cells;
use super::ranges::Ranges;
use crate::analysis::{Divergence, Uniformity};
use crate::builder::Builder;
use crate::edit::{contains, scalar_of};
use crate::passes::optimise::range::Range;
use twinkernel_ir::{
    BinaryOp, Comparison, Function, FunctionId, Intrinsic, Operand, Operation, Program, Scalar,
    Statement, UnaryOp,
};

/// A longer sum is left as it is.
const MOST_TERMS: usize = 8;

/// Gives the functions that it changed.
pub fn narrow_bounds(program: &mut Program) -> Vec<usize> {
    let mut functions = super::wide_functions(program);
    if !functions.iter().any(|&index| has_bounds(&program.functions[index])) {
        return Vec::new();
    }
    let ranges = Ranges::of(program, &Cells::of(program), &functions);
    let uniformity = Uniformity::of(program);
    functions.retain(|&index| has_bounds(&program.functions[index]));
    for &index in &functions {
        let function = &mut program.functions[index];
        let definitions = vec![None; function.values.len()];
        let mut pass = Bounds { ranges: &ranges, uniformity: &uniformity, index, definitions };
        Builder::rewrite(function, |b, body| b.expand(body, &mut |b, it| pass.statement(b, it)));
    }
    functions
}

fn has_bounds(function: &Function) -> bool {
    contains(&function.body, &|statement| bounded(function, statement).is_some())
}

/// The operands of an order or a minimum of `U64`s.
fn bounded(function: &Function, statement: &Statement) -> Option<[Operand; 2]> {
    let operands = match statement {
        Statement::Let(_, Operation::Compare(Comparison::Less | Comparison::LessOrEqual, a, b)) => {
            [*a, *b]
        }
        Statement::Let(_, Operation::Intrinsic(Intrinsic::Min, operands)) => {
            [operands[0], operands[1]]
        }
        _ => return None,
    };
    (scalar_of(function, operands[0]) == Some(Scalar::U64)).then_some(operands)
}

/// A part of a sum.
#[derive(Clone, Copy)]
struct Term {
    /// Right where it `fits`.
    word: Operand,
    /// Whether it fits a word.
    fits: Operand,
    high: i128,
    /// A power of two that divides it.
    alignment: i128,
    /// The term itself, if `fits` takes 64 bits to compute.
    wide: Option<Operand>,
}

struct Bounds<'a> {
    ranges: &'a Ranges,
    uniformity: &'a Uniformity,
    index: usize,
    definitions: Vec<Option<Operation>>,
}

impl Bounds<'_> {
    fn statement(&mut self, b: &mut Builder, mut statement: Statement) {
        let operands = bounded(&b.function, &statement);
        if let Statement::Let(value, operation) = &mut statement {
            let original = operation.clone();
            if let Some(narrow) = operands.and_then(|it| self.narrow(b, &original, it)) {
                *operation = narrow;
            }
            self.definitions[value.index()] = Some(original);
        }
        b.push(statement);
    }

    fn narrow(
        &self,
        b: &mut Builder,
        operation: &Operation,
        [x, y]: [Operand; 2],
    ) -> Option<Operation> {
        let is_swapped = self.range(x).fits(Scalar::U32);
        let (wide, limit) = if is_swapped { (y, x) } else { (x, y) };
        let limit = self.range(limit).fits(Scalar::U32).then(|| b.cast(limit, Scalar::U32))?;
        let Operation::Compare(comparison, ..) = *operation else {
            let saturated = self.saturated(b, wide)?;
            let least = b.intrinsic(Intrinsic::Min, vec![saturated, limit], Scalar::U32);
            return Some(Operation::Cast(least, Scalar::U64));
        };
        // `limit <= wide` is the opposite of `wide < limit`.
        let holds = match (comparison == Comparison::Less) != is_swapped {
            true => self.is_below(b, wide, limit)?,
            false => self.is_at_most(b, wide, limit)?,
        };
        let operand = if is_swapped { holds } else { b.not(holds) };
        Some(Operation::Unary(UnaryOp::Not, operand))
    }

    /// The lesser of a value and `u32::MAX`, if that takes no 64-bit operation.
    fn saturated(&self, b: &mut Builder, value: Operand) -> Option<Operand> {
        match *self.definition(value)? {
            Operation::Cast(float, _) if b.scalar_of(float).is_float() => {
                return Some(b.cast(float, Scalar::U32));
            }
            // Zero less one is `u32::MAX` by itself.
            Operation::Binary { op: BinaryOp::Subtract, left, right, .. }
                if self.range(left).fits(Scalar::U32) && self.range(right).high <= 1 =>
            {
                return Some(self.term(b, value).word);
            }
            _ => {}
        }
        let term = Some(self.term(b, value)).filter(|term| term.wide.is_none())?;
        Some(b.select(term.fits, term.word, u32::MAX.into()))
    }

    fn is_below(&self, b: &mut Builder, value: Operand, limit: Operand) -> Option<Operand> {
        if !matches!(self.definition(value)?, Operation::Binary { op: BinaryOp::Add, .. }) {
            let saturated = self.saturated(b, value)?;
            return Some(b.compare(Comparison::Less, saturated, limit));
        }
        let mut terms = self.terms(b, value)?;
        let last = terms.pop()?;
        // Nothing carries into the term, so the sum fits if that does.
        if let [first] = terms[..]
            && last.high < first.alignment
        {
            let sum = self.low(b, value);
            let limit = b.select(first.fits, limit, 0u32.into());
            return Some(b.compare(Comparison::Less, sum, limit));
        }
        let room = terms.into_iter().fold(limit, |room, term| {
            let taken = if let Some(wide) = term.wide {
                let room = b.cast(room, Scalar::U64);
                let taken = b.intrinsic(Intrinsic::Min, vec![wide, room], Scalar::U64);
                b.cast(taken, Scalar::U32)
            } else {
                let saturated = b.select(term.fits, term.word, u32::MAX.into());
                b.intrinsic(Intrinsic::Min, vec![saturated, room], Scalar::U32)
            };
            b.binary(BinaryOp::Subtract, room, taken)
        });
        let is_below = b.compare(Comparison::Less, last.word, room);
        Some(b.binary(BinaryOp::And, last.fits, is_below))
    }

    fn is_at_most(&self, b: &mut Builder, value: Operand, mut room: Operand) -> Option<Operand> {
        let mut holds = true.into();
        for term in self.terms(b, value)? {
            let has_room = b.compare(Comparison::LessOrEqual, term.word, room);
            holds = [term.fits, has_room]
                .into_iter()
                .fold(holds, |all, it| b.binary(BinaryOp::And, all, it));
            room = b.binary(BinaryOp::Subtract, room, term.word);
        }
        Some(holds)
    }

    /// The terms of a sum, from those that most threads share to those that vary most. There are
    /// none if it would be as wide for each thread as it is now.
    fn terms(&self, b: &mut Builder, sum: Operand) -> Option<Vec<Term>> {
        let (mut pending, mut parts) = (vec![sum], Vec::new());
        while let Some(part) = pending.pop() {
            match self.definition(part) {
                Some(&Operation::Binary { op: BinaryOp::Add, left, right, .. })
                    if parts.len() + pending.len() + 2 <= MOST_TERMS
                        && self.range(left).high + self.range(right).high <= u64::MAX.into() =>
                {
                    pending.extend([right, left]);
                }
                _ => parts.push(part),
            }
        }
        parts.sort_by_key(|part| (self.divergence(*part), self.range(*part).fits(Scalar::U32)));
        let most_varied = self.divergence(*parts.last()?);
        let mut terms: Vec<Term> = Vec::new();
        for part in parts.into_iter().rev() {
            let term = self.term(b, part);
            if term.wide.is_some() && self.divergence(part) == most_varied {
                return None;
            }
            match terms.iter_mut().find(|other| other.high + term.high <= u32::MAX.into()) {
                Some(other) => {
                    other.word = b.binary(BinaryOp::Add, other.word, term.word);
                    (other.high, other.alignment) = (other.high + term.high, 1);
                }
                None => terms.push(term),
            }
        }
        terms.reverse();
        Some(terms)
    }

    fn term(&self, b: &mut Builder, value: Operand) -> Term {
        let (word, high) = (self.low(b, value), self.range(value).high);
        let term = Term { word, fits: true.into(), high, alignment: 1, wide: None };
        if high <= u32::MAX.into() {
            return term;
        }
        if let Some(&Operation::Binary { op, left, right, .. }) = self.definition(value)
            && self.range(left).union(self.range(right)).fits(Scalar::U32)
        {
            let (x, y) = (b.cast(left, Scalar::U32), b.cast(right, Scalar::U32));
            let factor = match (op, y.as_literal().map(|it| it.bits() as u32)) {
                (BinaryOp::Multiply, factor) => factor.filter(|factor| *factor > 0),
                (BinaryOp::ShiftLeft, Some(amount @ ..32)) => Some(1 << amount),
                _ => None,
            };
            if let Some(factor) = factor {
                let fits = b.compare(Comparison::LessOrEqual, x, (u32::MAX / factor).into());
                return Term { fits, alignment: 1 << factor.trailing_zeros(), ..term };
            } else if op == BinaryOp::Subtract {
                return Term { fits: b.compare(Comparison::LessOrEqual, y, x), ..term };
            } else if op == BinaryOp::Add {
                let most = b.not(y);
                return Term { fits: b.compare(Comparison::LessOrEqual, x, most), ..term };
            }
        }
        let most = b.cast(u32::MAX.into(), Scalar::U64);
        Term { fits: b.compare(Comparison::LessOrEqual, value, most), wide: Some(value), ..term }
    }

    /// The low word of a value, spelled as narrowing spelled it, so that the two are shared.
    fn low(&self, b: &mut Builder, value: Operand) -> Operand {
        self.low_within(b, value, MOST_TERMS)
    }

    fn low_within(&self, b: &mut Builder, value: Operand, depth: usize) -> Operand {
        use BinaryOp::{Add, Multiply, ShiftLeft, Subtract};
        match self.definition(value).filter(|_| depth > 0) {
            Some(&Operation::Binary {
                op: op @ (Add | Subtract | Multiply), left, right, ..
            }) => {
                let [left, right] = [left, right].map(|it| self.low_within(b, it, depth - 1));
                b.binary(op, left, right)
            }
            Some(&Operation::Binary { op: ShiftLeft, left, right, .. })
                if self.range(right).high < 32 =>
            {
                let left = self.low_within(b, left, depth - 1);
                b.binary(ShiftLeft, left, right)
            }
            _ => b.cast(value, Scalar::U32),
        }
    }

    fn definition(&self, operand: Operand) -> Option<&Operation> {
        let Operand::Value(value) = operand else { return None };
        self.definitions[value.index()].as_ref()
    }

    fn range(&self, operand: Operand) -> Range {
        match operand {
            Operand::Value(value) => self.ranges.value(self.index, value).result,
            Operand::Literal(literal) => Range::exactly(literal),
        }
    }

    fn divergence(&self, operand: Operand) -> Divergence {
        self.uniformity.operand(FunctionId::new(self.index), operand)
    }
}
