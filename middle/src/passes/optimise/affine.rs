//! Computes, before a nest of counted loops, whether a condition holds in all of its rounds.
//!
//! A 32-bit value that is built from counters by `+`, `-` and fixed factors is
//! `first + stride * round + ..` modulo 2^32. If that sum never wraps, its extremes are at corners.
//! A 64-bit value is the same as that sum if its `first` and its strides fit a word.

use super::select::is_cheap;
use crate::edit::{is_fixed, new_value, stored_locals};
use std::collections::HashMap;
use twinkernel_ir::{
    Axis, BinaryOp, Block, Comparison, Intrinsic, Literal, LocalId, Operand, Operation, Root,
    Scalar, Statement, ThreadQuery, Type, ValueId, walk,
};

/// Bounds the recursion over a chain of definitions.
const DEEPEST: u32 = 24;

enum Definition<'a> {
    Operation(&'a Operation),
    Counter { start: Operand, end: Operand, inclusive: bool },
}

#[derive(Clone)]
pub struct Affine {
    /// The bits in the first round of every loop, as a `U32` or a `U64`. So are the strides.
    pub first: Operand,
    pub terms: Vec<Term>,
    /// All of this is right only if that holds.
    pub holds: Operand,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Counter {
    Loop(ValueId),
    Thread(Axis),
}

#[derive(Clone, Copy)]
pub struct Term {
    pub counter: Counter,
    /// The number of rounds less one, as a `U32`.
    pub last_round: Operand,
    pub stride: Operand,
    pub descends: bool,
}

/// The statements that go before a loop.
pub struct Preheader<'a> {
    pub statements: Block,
    values: &'a mut Vec<Type>,
    inside: HashMap<ValueId, Definition<'a>>,
    stored: Vec<LocalId>,
    /// The result must hold for the whole workgroup.
    is_for_workgroup: bool,
    fixed: HashMap<ValueId, Option<Operand>>,
    affine: HashMap<ValueId, Option<Affine>>,
}

impl<'a> Preheader<'a> {
    /// With `varying`, which has the function's values that threads may disagree on, all threads
    /// of a workgroup compute the same guarantee, and it holds for all of them.
    pub fn new(
        nest: &'a [Statement],
        values: &'a mut Vec<Type>,
        varying: Option<&'a HashMap<ValueId, Operation>>,
    ) -> Self {
        let earlier = varying.into_iter().flatten();
        let mut inside: HashMap<_, _> =
            earlier.map(|(value, it)| (*value, Definition::Operation(it))).collect();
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
        Self {
            statements: Vec::new(),
            values,
            inside,
            stored: stored_locals(nest),
            is_for_workgroup: varying.is_some(),
            fixed,
            affine,
        }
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
                let scalar = self.scalar(a)?;
                let (a, b) = (self.affine(a, depth)?, self.affine(b, depth)?);
                let (a, b) = (self.in_word(a, scalar), self.in_word(b, scalar));
                let mut exact = self.and(a.holds, b.holds);
                let [_, highest] = self.extremes(&a, scalar, &mut exact);
                let [lowest, _] = self.extremes(&b, scalar, &mut exact);
                let holds = self.compare(order, highest, lowest);
                Some(self.and(exact, holds))
            }
            _ => None,
        }
    }

    /// The same value in a word of the same sign as its type, on the condition that it fits one.
    fn in_word(&mut self, mut value: Affine, scalar: Scalar) -> Affine {
        if scalar.is_wide_integer() {
            let bias = if scalar.is_signed() { 1 << 31 } else { 0 };
            let first = self.binary(BinaryOp::Add, value.first, wide(bias));
            for part in value.terms.iter().map(|term| term.stride).chain([first]) {
                let fits = self.compare(Comparison::LessOrEqual, part, wide(u32::MAX));
                value.holds = self.and(value.holds, fits);
            }
        }
        self.resized(value, Scalar::U32)
    }

    fn resized(&mut self, mut value: Affine, to: Scalar) -> Affine {
        for part in value.terms.iter_mut().map(|term| &mut term.stride).chain([&mut value.first]) {
            *part = self.cast(*part, to);
        }
        value
    }

    /// A word as 64 bits, on the condition that it never wraps. A counter does not.
    fn extended(&mut self, word: Operand, depth: u32) -> Option<Affine> {
        let (scalar, mut value) = (self.scalar(word)?, self.affine(word, depth)?);
        if self.operation(word).is_some() {
            let mut holds = value.holds;
            self.extremes(&value, scalar, &mut holds);
            value.holds = holds;
        }
        let first = self.cast(value.first, scalar);
        Some(Affine { first: self.cast(first, Scalar::U64), ..self.resized(value, Scalar::U64) })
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
        movable &= !self.is_for_workgroup || keeps_agreement(operation);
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
        self.scalar(operand).filter(|it| it.is_integer() && it.size() >= 4 && depth < DEEPEST)?;
        if let Some(first) = self.fixed_bits(operand, depth) {
            return Some(Affine { first, terms: Vec::new(), holds: true.into() });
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
                let (first, end) = (self.fixed_bits(start, depth)?, self.fixed_bits(end, depth)?);
                let scalar = self.scalar(first)?;
                let number = |bits| Operand::from(Literal::from_bits(scalar, bits));
                let last = self.binary(BinaryOp::Subtract, end, number((!inclusive).into()));
                let last_round = self.binary(BinaryOp::Subtract, last, first);
                let holds =
                    self.compare(Comparison::LessOrEqual, last_round, number(u32::MAX.into()));
                let last_round = self.cast(last_round, Scalar::U32);
                let term = Term {
                    counter: Counter::Loop(value),
                    last_round,
                    stride: number(1),
                    descends: false,
                };
                return Some(Affine { first, terms: vec![term], holds });
            }
        };
        match *operation {
            Operation::Thread(query) => self.position(query),
            Operation::Cast(from, to) if self.scalar(from)?.size() < to.size() => {
                self.extended(from, depth)
            }
            Operation::Cast(from, to) | Operation::Bitcast(from, to) => {
                let value = self.affine(from, depth)?;
                Some(self.resized(value, unsigned(to)))
            }
            Operation::Binary { op, left, right, .. } => {
                let (a, b) = (self.affine(left, depth)?, self.affine(right, depth)?);
                let first = self.linear(op, a.first, b.first)?;
                let terms = match op {
                    BinaryOp::Add | BinaryOp::Subtract => self.sum(op, a.terms, b.terms)?,
                    _ if b.terms.is_empty() => self.scale(op, a.terms, b.first),
                    BinaryOp::Multiply if a.terms.is_empty() => self.scale(op, b.terms, a.first),
                    _ => return None,
                };
                Some(Affine { first, terms, holds: self.and(a.holds, b.holds) })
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

    fn fixed_bits(&mut self, operand: Operand, depth: u32) -> Option<Operand> {
        let fixed = self.fixed(operand, depth)?;
        Some(self.cast(fixed, unsigned(self.scalar(fixed)?)))
    }

    fn cast(&mut self, operand: Operand, to: Scalar) -> Operand {
        match operand {
            Operand::Literal(literal) => twinkernel_ir::eval::cast(literal, to).into(),
            _ if self.scalar(operand) == Some(to) => operand,
            _ => self.emit(to.into(), Operation::Cast(operand, to)),
        }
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

    pub(super) fn compare(&mut self, comparison: Comparison, a: Operand, b: Operand) -> Operand {
        self.emit(Scalar::Bool.into(), Operation::Compare(comparison, a, b))
    }

    /// Only for the operators that keep a value affine.
    fn linear(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Option<Operand> {
        matches!(op, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::ShiftLeft)
            .then(|| self.binary(op, left, right))
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        if let (Operand::Literal(left), Operand::Literal(right)) = (left, right)
            && let Some(result) = twinkernel_ir::eval::binary(op, left, right)
        {
            return result.into();
        }
        let scalar = self.scalar(left).expect("an operator takes scalars");
        self.emit(scalar.into(), Operation::Binary { op, left, right, overflow: None })
    }

    pub(super) fn emit(&mut self, ty: Type, operation: Operation) -> Operand {
        let value = new_value(self.values, ty);
        self.statements.push(Statement::Let(value, operation));
        Operand::Value(value)
    }
}

fn unsigned(scalar: Scalar) -> Scalar {
    if scalar.is_wide_integer() { Scalar::U64 } else { Scalar::U32 }
}

fn wide(word: u32) -> Operand {
    Literal::from_bits(Scalar::U64, word.into()).into()
}

/// Whether threads that agree on the operands also agree on the result.
pub fn keeps_agreement(operation: &Operation) -> bool {
    use ThreadQuery::{GlobalSize, GroupCount, GroupId, GroupIndex, GroupSize};
    match operation {
        Operation::Thread(query) => {
            matches!(query, GlobalSize(_) | GroupCount(_) | GroupId(_) | GroupIndex | GroupSize(_))
        }
        Operation::Load(place) => matches!(place.root, Root::Uniform(_) | Root::Constant(_)),
        _ => is_cheap(operation) || matches!(operation, Operation::Binary { .. }),
    }
}
