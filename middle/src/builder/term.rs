//! Writes longer arithmetic with Rust's own operators: `(a >> 16) * b + 1`.
//!
//! Integers wrap, shifts take their amount modulo the width, and a number on the right has the type
//! of the left.

use super::Builder;
use std::cell::RefCell;
use std::ops;
use twinkernel_ir::{
    BinaryOp, Comparison, Intrinsic, Literal, Operand, Operation, Scalar, Statement, UnaryOp, eval,
};

/// A builder that many terms share.
#[derive(Clone, Copy)]
pub struct Terms<'a>(&'a RefCell<Builder>);

/// A scalar operand. Each operation on it is written at once.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    pub terms: Terms<'a>,
    pub operand: Operand,
}

impl Builder {
    pub fn with_terms<T>(&mut self, write: impl FnOnce(Terms) -> T) -> T {
        let shared = RefCell::new(std::mem::take(self));
        let result = write(Terms(&shared));
        *self = shared.into_inner();
        result
    }
}

impl<'a> Terms<'a> {
    pub fn of(self, operand: impl Into<Operand>) -> Term<'a> {
        Term { terms: self, operand: operand.into() }
    }

    /// The nearest that a type has to a whole number.
    pub fn number(self, scalar: Scalar, number: i128) -> Term<'a> {
        self.of(match scalar.is_float() {
            true => eval::cast((number as f64).into(), scalar),
            false => Literal::from_bits(scalar, number as u64),
        })
    }

    pub fn write(self, write: impl FnOnce(&mut Builder) -> Operand) -> Term<'a> {
        let operand = write(&mut self.0.borrow_mut());
        self.of(operand)
    }

    /// Returns from the function if `condition` holds.
    pub fn return_if(self, condition: Term, result: impl FnOnce() -> Term<'a>) {
        let outer = self.0.borrow_mut().open(Vec::new());
        let result = result().operand;
        let mut b = self.0.borrow_mut();
        b.push(Statement::Return(Some(result)));
        let then = b.close(outer);
        b.when(condition.operand, |b| b.extend(then));
    }
}

/// What can stand on the right of a term.
pub trait Right {
    fn operand(self, terms: Terms, scalar: Scalar) -> Operand;
}

impl Right for Term<'_> {
    fn operand(self, _: Terms, _: Scalar) -> Operand {
        self.operand
    }
}

impl Right for i128 {
    fn operand(self, terms: Terms, scalar: Scalar) -> Operand {
        terms.number(scalar, self).operand
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $op:ident),*) => {$(
        impl<R: Right> ops::$operator<R> for Term<'_> {
            type Output = Self;

            fn $method(self, right: R) -> Self {
                self.binary(BinaryOp::$op, right)
            }
        }
    )*};
}

operators!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide);
operators!(BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor);
operators!(Shl shl ShiftLeft, Shr shr ShiftRight);

impl ops::Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.terms.write(|b| b.not(self.operand))
    }
}

macro_rules! comparisons {
    ($($method:ident $comparison:ident),*) => {$(
        pub fn $method(self, right: impl Right) -> Self {
            self.compare(Comparison::$comparison, right)
        }
    )*};
}

impl Term<'_> {
    comparisons!(equals Equal, differs NotEqual, below Less, at_most LessOrEqual);
    comparisons!(above Greater, at_least GreaterOrEqual);

    pub fn scalar(self) -> Scalar {
        self.terms.0.borrow().scalar_of(self.operand)
    }

    pub fn bits(self) -> i128 {
        self.scalar().bits().into()
    }

    /// A number of the same type.
    pub fn like(self, number: i128) -> Self {
        self.terms.number(self.scalar(), number)
    }

    pub fn binary(self, op: BinaryOp, right: impl Right) -> Self {
        let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
        let right = right.operand(self.terms, if is_shift { Scalar::U32 } else { self.scalar() });
        if is_shift && self.operand == self.like(0).operand {
            return self;
        }
        self.terms.write(|b| b.binary(op, self.operand, right))
    }

    pub fn compare(self, comparison: Comparison, right: impl Right) -> Self {
        let right = right.operand(self.terms, self.scalar());
        self.terms.write(|b| b.compare(comparison, self.operand, right))
    }

    /// `then` if this holds.
    pub fn select(self, then: Self, otherwise: impl Right) -> Self {
        let otherwise = otherwise.operand(self.terms, then.scalar());
        self.terms.write(|b| b.select(self.operand, then.operand, otherwise))
    }

    pub fn cast(self, to: Scalar) -> Self {
        self.terms.write(|b| b.cast(self.operand, to))
    }

    pub fn bitcast(self, to: Scalar) -> Self {
        self.terms.write(|b| b.bitcast(self.operand, to))
    }

    /// A float with the other sign.
    pub fn negated(self) -> Self {
        self.terms.write(|b| b.unary(UnaryOp::Negate, self.operand))
    }

    pub fn intrinsic(self, intrinsic: Intrinsic, result: Scalar) -> Self {
        self.terms.write(|b| b.intrinsic(intrinsic, vec![self.operand], result))
    }

    pub fn leading_zeros(self) -> Self {
        self.intrinsic(Intrinsic::LeadingZeros, Scalar::U32)
    }

    pub fn min(self, other: impl Right) -> Self {
        self.with(Intrinsic::Min, other, self.scalar())
    }

    pub fn max(self, other: impl Right) -> Self {
        self.with(Intrinsic::Max, other, self.scalar())
    }

    /// An intrinsic of two operands.
    pub fn with(self, intrinsic: Intrinsic, other: impl Right, result: Scalar) -> Self {
        let operands = vec![self.operand, other.operand(self.terms, self.scalar())];
        self.terms.write(|b| b.intrinsic(intrinsic, operands, result))
    }

    /// Writes any operation of which this is a part.
    pub fn emit(self, operation: Operation, result: Scalar) -> Self {
        self.terms.write(|b| b.emit(operation, result))
    }
}
