//! Operations on scalars, which add no statement where the result is known.

use super::Builder;
use twinkernel_ir::{
    BinaryOp, Comparison, Intrinsic, Literal, Operand, Operation, Scalar, SiteId, UnaryOp, eval,
};

impl Builder {
    pub fn unary(&mut self, op: UnaryOp, operand: Operand) -> Operand {
        match operand {
            Operand::Literal(literal) => eval::unary(op, literal).into(),
            Operand::Value(_) => self.emit(Operation::Unary(op, operand), self.type_of(operand)),
        }
    }

    pub fn not(&mut self, condition: Operand) -> Operand {
        self.unary(UnaryOp::Not, condition)
    }

    /// The result of an operation that needs no code. One that overflows is left for the reference
    /// backend to report.
    pub fn fold(op: BinaryOp, left: Operand, right: Operand, may_wrap: bool) -> Option<Operand> {
        use BinaryOp::{Add, And, Divide, Multiply, Or, ShiftLeft, ShiftRight, Subtract, Xor};
        let exact =
            |operand: Operand| operand.as_literal().filter(|literal| !literal.scalar().is_float());
        let is_bool = |literal: Literal| literal.scalar() == Scalar::Bool;
        if let (Operand::Literal(a), Operand::Literal(b)) = (left, right) {
            return eval::binary(op, a, b)
                .filter(|_| may_wrap || !eval::overflows(op, a, b))
                .map(Operand::from);
        }
        let commutes = matches!(op, Add | Multiply | And | Or | Xor);
        let (other, literal) = exact(right)
            .map(|b| (left, b))
            .or(exact(left).filter(|_| commutes).map(|a| (right, a)))?;
        match (op, literal.bits()) {
            (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight, 0) | (Multiply | Divide, 1) => {
                Some(other)
            }
            (And, 1) if is_bool(literal) => Some(other),
            (Or, 1) if is_bool(literal) => Some(literal.into()),
            (And | Multiply, 0) => Some(literal.into()),
            _ => None,
        }
    }

    pub fn reported(
        &mut self,
        op: BinaryOp,
        left: Operand,
        right: Operand,
        overflow: Option<SiteId>,
    ) -> Operand {
        self.emit(Operation::Binary { op, left, right, overflow }, self.type_of(left))
    }

    /// An operation that wraps without a report.
    pub fn binary(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        Self::fold(op, left, right, true).unwrap_or_else(|| self.reported(op, left, right, None))
    }

    pub fn compare(&mut self, op: Comparison, left: Operand, right: Operand) -> Operand {
        let is_unsigned_zero = |operand: Operand| {
            operand.as_literal().is_some_and(|zero| zero.bits() == 0 && zero.scalar().is_unsigned())
        };
        match (op, left, right) {
            (_, Operand::Literal(a), Operand::Literal(b)) => eval::compare(op, a, b).into(),
            (Comparison::Less | Comparison::GreaterOrEqual, ..) if is_unsigned_zero(right) => {
                (op != Comparison::Less).into()
            }
            (Comparison::Greater | Comparison::LessOrEqual, ..) if is_unsigned_zero(left) => {
                (op != Comparison::Greater).into()
            }
            _ if left == right && !self.scalar_of(left).is_float() => {
                eval::compare(op, 0u32.into(), 0u32.into()).into()
            }
            _ => self.emit(Operation::Compare(op, left, right), Scalar::Bool),
        }
    }

    pub fn cast(&mut self, operand: Operand, to: Scalar) -> Operand {
        match operand {
            _ if self.scalar_of(operand) == to => operand,
            Operand::Literal(literal) => eval::cast(literal, to).into(),
            Operand::Value(_) => self.emit(Operation::Cast(operand, to), to),
        }
    }

    pub fn bitcast(&mut self, operand: Operand, to: Scalar) -> Operand {
        match operand {
            _ if self.scalar_of(operand) == to => operand,
            Operand::Literal(literal) => eval::bitcast(literal, to).into(),
            Operand::Value(_) => self.emit(Operation::Bitcast(operand, to), to),
        }
    }

    pub fn select(&mut self, condition: Operand, then: Operand, otherwise: Operand) -> Operand {
        match condition {
            Operand::Literal(truth) if truth.bits() == 0 => otherwise,
            Operand::Literal(_) => then,
            _ if then == otherwise => then,
            _ if otherwise == false.into() => self.binary(BinaryOp::And, condition, then),
            _ if then == true.into() => self.binary(BinaryOp::Or, condition, otherwise),
            _ => self.emit(Operation::Select { condition, then, otherwise }, self.type_of(then)),
        }
    }

    pub fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        operands: Vec<Operand>,
        result: Scalar,
    ) -> Operand {
        // The library uses these two to find out what the hardware does.
        let is_foldable = !matches!(intrinsic, Intrinsic::Opaque | Intrinsic::MulAdd);
        match operands.iter().map(|operand| operand.as_literal()).collect::<Option<Vec<_>>>() {
            Some(literals) if is_foldable => eval::intrinsic(intrinsic, &literals).into(),
            _ => self.emit(Operation::Intrinsic(intrinsic, operands), result),
        }
    }
}
