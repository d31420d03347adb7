//! Computes, before a nest of counted loops, whether a condition holds in all of its rounds.
//!
//! A 32-bit value that is built from counters by `+`, `-` and fixed factors is
//! `first + stride * round + ..` modulo 2^32. If that sum never wraps, its extremes are at corners.

use super::select::is_cheap;
use crate::edit::{is_fixed, new_value, stored_locals};
use std::collections::HashMap;
use twinkernel_ir::{
    BinaryOp, Block, Comparison, Intrinsic, Literal, LocalId, Operand, Operation, Scalar,
    Statement, Type, ValueId, walk,
};

/// Bounds the recursion over a chain of definitions.
const DEEPEST: u32 = 24;

enum Definition<'a> {
    Operation(&'a Operation),
    Counter { start: Operand, end: Operand, inclusive: bool },
}

#[derive(Clone)]
struct Affine {
    /// The `U32` bits in the first round of every loop.
    first: Operand,
    terms: Vec<Term>,
}

#[derive(Clone, Copy)]
struct Term {
    counter: ValueId,
    /// The number of rounds less one, as a `U32`.
    last_round: Operand,
    stride: Operand,
    descends: bool,
}

/// The statements that go before a loop.
pub struct Preheader<'a> {
    pub statements: Block,
    values: &'a mut Vec<Type>,
    inside: HashMap<ValueId, Definition<'a>>,
    stored: Vec<LocalId>,
    fixed: HashMap<ValueId, Option<Operand>>,
    affine: HashMap<ValueId, Option<Affine>>,
}

impl<'a> Preheader<'a> {
    pub fn new(nest: &'a [Statement], values: &'a mut Vec<Type>) -> Self {
        let mut inside = HashMap::new();
        walk(nest, &mut |statement| match *statement {
            Statement::Let(value, ref operation) => {
                inside.insert(value, Definition::Operation(operation));
            }
            Statement::For { counter, start, end, inclusive, .. } => {
                inside.insert(counter, Definition::Counter { start, end, inclusive });
            }
            _ => {}
        });
        let (fixed, affine) = Default::default();
        Self { statements: Vec::new(), values, inside, stored: stored_locals(nest), fixed, affine }
    }

    /// A condition that, if true before the nest, makes `condition` true throughout.
    pub fn guarantee(&mut self, condition: Operand, depth: u32) -> Option<Operand> {
        if let Some(fixed) = self.fixed(condition, depth) {
            return Some(fixed);
        }
        match *self.operation(condition).filter(|_| depth < DEEPEST)? {
            Operation::Binary { op: BinaryOp::And, left, right, .. } => {
                let left = self.guarantee(left, depth + 1)?;
                let right = self.guarantee(right, depth + 1)?;
                Some(self.and(left, right))
            }
            Operation::Compare(order @ (Comparison::Less | Comparison::LessOrEqual), a, b) => {
                let scalar = self.scalar(a).filter(|scalar| is_word(*scalar))?;
                let (a, b) = (self.affine(a, depth)?, self.affine(b, depth)?);
                let mut exact = true.into();
                let [_, highest] = self.extremes(&a, scalar, &mut exact);
                let [lowest, _] = self.extremes(&b, scalar, &mut exact);
                let holds = self.compare(order, highest, lowest);
                Some(self.and(exact, holds))
            }
            _ => None,
        }
    }

    /// The least and greatest value, shifted so that they compare as `U32`s. They are right if
    /// `exact` holds afterwards.
    fn extremes(&mut self, value: &Affine, scalar: Scalar, exact: &mut Operand) -> [Operand; 2] {
        let bias = if scalar.is_signed() { 1_u32 << 31 } else { 0 };
        let first = self.binary(BinaryOp::Xor, value.first, bias.into());
        let [mut low, mut high] = [first; 2];
        for term in &value.terms {
            let room = match term.descends {
                true => low,
                false => self.binary(BinaryOp::Subtract, u32::MAX.into(), high),
            };
            // Dividing by a literal is cheap, and either factor will do.
            let (factor, divisor) = match term.stride {
                Operand::Literal(_) => (term.last_round, term.stride),
                Operand::Value(_) => (term.stride, term.last_round),
            };
            let divisor = Operation::Intrinsic(Intrinsic::Max, vec![divisor, 1_u32.into()]);
            let divisor = self.emit(Scalar::U32.into(), divisor);
            let most = self.binary(BinaryOp::Divide, room, divisor);
            let fits = self.compare(Comparison::LessOrEqual, factor, most);
            *exact = self.and(*exact, fits);
            let span = self.binary(BinaryOp::Multiply, term.stride, term.last_round);
            match term.descends {
                true => low = self.binary(BinaryOp::Subtract, low, span),
                false => high = self.binary(BinaryOp::Add, high, span),
            }
        }
        [low, high]
    }

    /// The operand as computed before the nest, if it is the same in every round.
    fn fixed(&mut self, operand: Operand, depth: u32) -> Option<Operand> {
        let value = match operand {
            Operand::Value(value) if self.inside.contains_key(&value) => value,
            _ => return Some(operand),
        };
        if let Some(known) = self.fixed.get(&value) {
            return *known;
        }
        let operation = self.operation(operand).filter(|_| depth < DEEPEST)?;
        let mut movable = is_cheap(operation) || is_fixed(operation, &self.stored);
        let mut copy = operation.clone();
        copy.operands_mut(&mut |input| match movable.then(|| self.fixed(*input, depth + 1)) {
            Some(Some(fixed)) => *input = fixed,
            _ => movable = false,
        });
        let result = movable.then(|| self.emit(self.values[value.index()].clone(), copy));
        self.fixed.insert(value, result);
        result
    }

    fn affine(&mut self, operand: Operand, depth: u32) -> Option<Affine> {
        self.scalar(operand).filter(|scalar| is_word(*scalar) && depth < DEEPEST)?;
        if let Some(first) = self.fixed_word(operand, depth) {
            return Some(Affine { first, terms: Vec::new() });
        }
        let Operand::Value(value) = operand else { return None };
        if !self.affine.contains_key(&value) {
            let found = self.derive(value, depth + 1);
            self.affine.insert(value, found);
        }
        self.affine[&value].clone()
    }

    fn derive(&mut self, value: ValueId, depth: u32) -> Option<Affine> {
        let operation = match self.inside[&value] {
            Definition::Operation(operation) => operation,
            Definition::Counter { start, end, inclusive } => {
                // An empty loop gives nonsense here, but then the condition is never tested.
                let (first, end) = (self.fixed_word(start, depth)?, self.fixed_word(end, depth)?);
                let last = self.binary(BinaryOp::Subtract, end, u32::from(!inclusive).into());
                let last_round = self.binary(BinaryOp::Subtract, last, first);
                let term =
                    Term { counter: value, last_round, stride: 1_u32.into(), descends: false };
                return Some(Affine { first, terms: vec![term] });
            }
        };
        match *operation {
            Operation::Cast(from, _) | Operation::Bitcast(from, _) => self.affine(from, depth),
            Operation::Binary { op, left, right, .. } => {
                let (a, b) = (self.affine(left, depth)?, self.affine(right, depth)?);
                let first = self.linear(op, a.first, b.first)?;
                let terms = match op {
                    BinaryOp::Add | BinaryOp::Subtract => self.sum(op, a.terms, b.terms)?,
                    _ if b.terms.is_empty() => self.scale(op, a.terms, b.first),
                    BinaryOp::Multiply if a.terms.is_empty() => self.scale(op, b.terms, a.first),
                    _ => return None,
                };
                Some(Affine { first, terms })
            }
            _ => None,
        }
    }

    fn sum(&mut self, op: BinaryOp, mut terms: Vec<Term>, more: Vec<Term>) -> Option<Vec<Term>> {
        for mut term in more {
            term.descends ^= op == BinaryOp::Subtract;
            match terms.iter_mut().find(|other| other.counter == term.counter) {
                Some(other) if other.descends != term.descends => return None,
                Some(other) => other.stride = self.binary(BinaryOp::Add, other.stride, term.stride),
                None => terms.push(term),
            }
        }
        Some(terms)
    }

    fn scale(&mut self, op: BinaryOp, mut terms: Vec<Term>, factor: Operand) -> Vec<Term> {
        for term in &mut terms {
            term.stride = self.binary(op, term.stride, factor);
        }
        terms
    }

    fn fixed_word(&mut self, operand: Operand, depth: u32) -> Option<Operand> {
        Some(match self.fixed(operand, depth)? {
            Operand::Literal(literal) => Literal::from_bits(Scalar::U32, literal.bits()).into(),
            fixed if self.scalar(fixed) == Some(Scalar::U32) => fixed,
            fixed => self.emit(Scalar::U32.into(), Operation::Cast(fixed, Scalar::U32)),
        })
    }

    fn operation(&self, operand: Operand) -> Option<&'a Operation> {
        let Operand::Value(value) = operand else { return None };
        match self.inside.get(&value)? {
            Definition::Operation(operation) => Some(operation),
            Definition::Counter { .. } => None,
        }
    }

    fn scalar(&self, operand: Operand) -> Option<Scalar> {
        match operand {
            Operand::Value(value) => self.values[value.index()].as_scalar(),
            Operand::Literal(literal) => Some(literal.scalar()),
        }
    }

    pub fn and(&mut self, left: Operand, right: Operand) -> Operand {
        let both = Operation::Binary { op: BinaryOp::And, left, right, overflow: None };
        self.emit(Scalar::Bool.into(), both)
    }

    fn compare(&mut self, comparison: Comparison, a: Operand, b: Operand) -> Operand {
        self.emit(Scalar::Bool.into(), Operation::Compare(comparison, a, b))
    }

    /// Only for the operators that keep a value affine.
    fn linear(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Option<Operand> {
        matches!(op, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::ShiftLeft)
            .then(|| self.binary(op, left, right))
    }

    fn binary(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        if let (Operand::Literal(left), Operand::Literal(right)) = (left, right)
            && let Some(result) = twinkernel_ir::eval::binary(op, left, right)
        {
            return result.into();
        }
        self.emit(Scalar::U32.into(), Operation::Binary { op, left, right, overflow: None })
    }

    fn emit(&mut self, ty: Type, operation: Operation) -> Operand {
        let value = new_value(self.values, ty);
        self.statements.push(Statement::Let(value, operation));
        Operand::Value(value)
    }
}

fn is_word(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::U32 | Scalar::I32)
}
