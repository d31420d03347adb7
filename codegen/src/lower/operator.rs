//! Operators: built in for primitives, with Rust's checks, and calls for other types.

use super::int128::division_faults;
use super::value::{Location, Value};
use super::{Flow, Lowering};
use crate::library::LangItem;
use crate::signature::Math;
use crate::typeck::ty::{Mutability, Primitive, Ty};
use crate::typeck::typed::Expr;
use twinkernel_ir::{
    BinaryOp, Comparison, Computation, Intrinsic, Literal, Operand, Scalar, UnaryOp,
};
use twinkernel_middle::builder::Builder;

/// The primitive that a type is or refers to.
fn primitive_operand(ty: &Ty) -> Option<Primitive> {
    if ty.is_reference() { ty.referent().as_primitive() } else { ty.as_primitive() }
}

impl Lowering<'_> {
    /// The primitive that a value is or refers to, and its type.
    fn primitive_value(&mut self, value: &Value, ty: &Ty) -> Flow<(Value, Ty)> {
        if ty.is_reference() {
            return Ok((self.read(&value.referent()?, &ty.referent())?, ty.referent()));
        }
        Ok((value.clone(), ty.clone()))
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: &Expr, result: &Ty) -> Flow<Value> {
        let (ty, value) = (self.concrete(&operand.ty), self.value(operand)?);
        if primitive_operand(&ty).is_some() {
            return self.builtin_unary(op, &value, &ty);
        }
        self.call_lang_item(LangItem::UnaryMethod(op), vec![ty], vec![value], result)
    }

    pub(super) fn builtin_unary(&mut self, op: UnaryOp, value: &Value, ty: &Ty) -> Flow<Value> {
        let (value, ty) = self.primitive_value(value, ty)?;
        if op == UnaryOp::Negate && ty.as_primitive().is_some_and(Primitive::is_integer) {
            let zero = self.convert(&Operand::from(false).into(), &Ty::bool(), &ty)?;
            return self.builtin_binary(BinaryOp::Subtract, &[zero, value], &[ty.clone(), ty]);
        } else if ty.has_128_bits() {
            return self.not_128(&value);
        }
        Ok(self.code.unary(op, value.scalar(&ty)?).into())
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: &Expr,
        right: &Expr,
        result: &Ty,
    ) -> Flow<Value> {
        let types = [self.concrete(&left.ty), self.concrete(&right.ty)];
        let values = [self.value(left)?, self.value(right)?];
        if types.iter().all(|ty| primitive_operand(ty).is_some()) {
            return self.builtin_binary(op, &values, &types);
        }
        self.call_lang_item(LangItem::BinaryMethod(op), types.into(), values.into(), result)
    }

    pub(super) fn builtin_binary(
        &mut self,
        op: BinaryOp,
        values: &[Value],
        types: &[Ty],
    ) -> Flow<Value> {
        let (left, ty) = self.primitive_value(&values[0], &types[0])?;
        let (right, right_type) = self.primitive_value(&values[1], &types[1])?;
        if ty.has_128_bits() {
            let right = self.convert(&right, &right_type, &ty)?;
            return self.arithmetic_128(op, [&left, &right], &ty);
        }
        // Only a shift's amount has another type.
        let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
        let wanted = if is_shift { Ty::scalar(Scalar::U32) } else { ty.clone() };
        let right = self.convert(&right, &right_type, &wanted)?.scalar(&wanted)?;
        self.arithmetic(op, left.scalar(&ty)?, right, &ty).map(Value::from)
    }

    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        place: &Expr,
        value: &Expr,
    ) -> Flow<()> {
        let types = [self.concrete(&place.ty), self.concrete(&value.ty)];
        // Rust evaluates the right side first, unless the operator is a call.
        match op {
            None => {
                let (value, place) =
                    (self.value(value)?, self.location(place, Mutability::Mutable)?);
                self.write(&place, &value, &types[0])
            }
            Some(op)
                if types[0].as_primitive().is_some() && primitive_operand(&types[1]).is_some() =>
            {
                let (value, place) =
                    (self.value(value)?, self.location(place, Mutability::Mutable)?);
                self.builtin_assignment(op, &place, value, &types)
            }
            Some(op) => {
                let values =
                    vec![self.location(place, Mutability::Mutable)?.borrow(), self.value(value)?];
                self.call_lang_item(LangItem::CompoundMethod(op), types.into(), values, &Ty::unit())
                    .map(drop)
            }
        }
    }

    pub(super) fn builtin_assignment(
        &mut self,
        op: BinaryOp,
        place: &Location,
        value: Value,
        types: &[Ty],
    ) -> Flow<()> {
        let old = self.read(place, &types[0])?;
        let new = self.builtin_binary(op, &[old, value], types)?;
        self.write(place, &new, &types[0])
    }

    fn arithmetic(
        &mut self,
        op: BinaryOp,
        left: Operand,
        right: Operand,
        ty: &Ty,
    ) -> Flow<Operand> {
        match op {
            _ if self.code.scalar_of(left).is_float() => {
                let compute =
                    |this: &mut Self| this.float_arithmetic(op, left, right, ty).map(Value::from);
                self.computing(Computation::Operator(op), &[left, right], compute)?.scalar(ty)
            }
            BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply => {
                Ok(self.overflowing(op, left, right))
            }
            BinaryOp::Divide | BinaryOp::Remainder => self.division(op, left, right),
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => Ok(self.shift(op, left, right)),
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => Ok(self.code.binary(op, left, right)),
        }
    }

    /// An operation that wraps, and that the reference backend reports if it does.
    fn overflowing(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        let reports = self.frame.instance.rules.reports_overflow;
        Builder::fold(op, left, right, !reports).unwrap_or_else(|| {
            let site = reports.then(|| self.site(""));
            self.code.reported(op, left, right, site)
        })
    }

    fn float_arithmetic(
        &mut self,
        op: BinaryOp,
        left: Operand,
        right: Operand,
        ty: &Ty,
    ) -> Flow<Operand> {
        if op == BinaryOp::Remainder {
            let arguments = vec![left.into(), right.into()];
            return self
                .call_lang_item(LangItem::FloatRemainder, vec![ty.clone()], arguments, ty)?
                .scalar(ty);
        }
        let is_known = left.as_literal().is_some() && right.as_literal().is_some();
        if is_known || self.frame.instance.rules.math != Some(Math::Strict) {
            return Ok(self.code.binary(op, left, right));
        }
        // Hiding the operands keeps a driver from folding `x * 0.0` or `x + -x`.
        let scalar = self.code.scalar_of(left);
        let hide = |this: &mut Self, x| this.code.intrinsic(Intrinsic::Opaque, vec![x], scalar);
        let (left, right) = (hide(self, left), hide(self, right));
        // It may still find that both hide the same number.
        let right = if op == BinaryOp::Multiply { right } else { hide(self, right) };
        let result = self.code.binary(op, left, right);
        Ok(hide(self, result))
    }

    fn division(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Flow<Operand> {
        let scalar = self.code.scalar_of(left);
        let [by_zero, overflow] = division_faults(op);
        let mut differs = |operand, bits| {
            self.code.compare(
                Comparison::NotEqual,
                operand,
                Literal::from_bits(scalar, bits).into(),
            )
        };
        let is_not_zero = differs(right, 0);
        // Only `MIN / -1` overflows, which a divisor that is known to be another number rules out.
        let fits = scalar
            .is_signed()
            .then(|| differs(right, u64::MAX))
            .filter(|is_not_minus_one| *is_not_minus_one != true.into());
        let fits = fits
            .map(|is_not_minus_one| (is_not_minus_one, differs(left, 1 << (scalar.bits() - 1))));
        self.check(is_not_zero, by_zero)?;
        if let Some((is_not_minus_one, is_not_lowest)) = fits {
            let fits = self.code.binary(BinaryOp::Or, is_not_minus_one, is_not_lowest);
            self.check(fits, overflow)?;
        }
        Ok(self.code.binary(op, left, right))
    }

    fn shift(&mut self, op: BinaryOp, value: Operand, amount: Operand) -> Operand {
        let width = self.code.scalar_of(value).bits();
        if amount.as_literal().is_some_and(|amount| amount.bits() < width.into()) {
            self.code.binary(op, value, amount)
        } else {
            self.overflowing(op, value, amount)
        }
    }

    pub(super) fn comparison(
        &mut self,
        op: Comparison,
        left: &Expr,
        right: &Expr,
    ) -> Flow<Operand> {
        let types = [self.concrete(&left.ty), self.concrete(&right.ty)];
        if types.iter().all(|ty| ty.as_primitive().is_some()) {
            let (left, right) = (self.value(left)?, self.value(right)?);
            return self.compare_primitives(op, [&left, &right], &types[0]);
        }
        let locations =
            [self.location(left, Mutability::Shared)?, self.location(right, Mutability::Shared)?];
        self.compare_locations(op, locations, types)
    }

    fn compare_primitives(&mut self, op: Comparison, sides: [&Value; 2], ty: &Ty) -> Flow<Operand> {
        if ty.has_128_bits() {
            return self.compare_128(op, sides, ty);
        }
        Ok(self.code.compare(op, sides[0].scalar(ty)?, sides[1].scalar(ty)?))
    }

    pub(super) fn compare_locations(
        &mut self,
        op: Comparison,
        [left, right]: [Location; 2],
        [a, b]: [Ty; 2],
    ) -> Flow<Operand> {
        if a.as_primitive().is_some() && b.as_primitive().is_some() {
            let (left, right) = (self.read(&left, &a)?, self.read(&right, &b)?);
            return self.compare_primitives(op, [&left, &right], &a);
        } else if a.is_reference() && b.is_reference() {
            let referents = [self.read(&left, &a)?.referent()?, self.read(&right, &b)?.referent()?];
            return self.compare_locations(op, referents, [a.referent(), b.referent()]);
        }
        let arguments = vec![left.borrow(), right.borrow()];
        self.call_lang_item(LangItem::Compare(op), vec![a, b], arguments, &Ty::bool())?
            .scalar(&Ty::bool())
    }
}
