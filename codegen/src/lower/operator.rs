//! Operators: built in for primitives, with Rust's checks, and calls for other types.

use super::value::{Location, Value};
use super::{Flow, Lowering, Stop};
use crate::library::LangItem;
use crate::signature::Math;
use crate::typeck::ty::{Mutability, Primitive, Ty};
use crate::typeck::typed::{Expr, ExprKind};
use twinkernel_ir::{BinaryOp, Comparison, Intrinsic, Literal, Operand, Scalar, UnaryOp};
use twinkernel_middle::builder::Builder;

/// The primitive that a type is or refers to.
fn primitive_operand(ty: &Ty) -> Option<Primitive> {
    if ty.is_reference() { ty.referent().as_primitive() } else { ty.as_primitive() }
}

const NOT_BUILT_IN: Stop = Stop::Bug("an operator of the language has no number");

impl Lowering<'_> {
    /// The scalar that a value is or refers to.
    fn scalar_operand(&mut self, value: &Value, ty: &Ty) -> Flow<Operand> {
        if ty.is_reference() {
            return self.read(&value.referent()?, &ty.referent())?.scalar(&ty.referent());
        }
        value.scalar(ty)
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: &Expr, result: &Ty) -> Flow<Value> {
        let (ty, value) = (self.concrete(&operand.ty), self.value(operand)?);
        if primitive_operand(&ty).is_some() {
            return self.builtin_unary(op, &value, &ty);
        }
        self.call_lang_item(LangItem::UnaryMethod(op), vec![ty], vec![value], result)
    }

    pub(super) fn builtin_unary(&mut self, op: UnaryOp, value: &Value, ty: &Ty) -> Flow<Value> {
        let (operand, primitive) =
            (self.scalar_operand(value, ty)?, primitive_operand(ty).ok_or(NOT_BUILT_IN)?);
        if op == UnaryOp::Negate && primitive.is_integer() {
            return self
                .arithmetic(
                    BinaryOp::Subtract,
                    Literal::zero(primitive.scalar()).into(),
                    operand,
                    primitive,
                )
                .map(Value::from);
        } else if op == UnaryOp::Not
            && primitive == Primitive::Usize
            && self.frame.instance.blame.is_none()
        {
            return self.refuse("`!` on a `usize` depends on its width, which is 32 bits in a kernel; use `u32` or `u64`");
        }
        Ok(self.code.unary(op, operand).into())
    }

    /// In `x & !mask`, the bits that a kernel's `usize` lacks are cleared anyway.
    fn masked_operand(&mut self, op: BinaryOp, expr: &Expr) -> Flow<Value> {
        match &expr.kind {
            ExprKind::Unary(UnaryOp::Not, mask)
                if op == BinaryOp::And && self.concrete(&mask.ty) == Ty::usize() =>
            {
                self.operand(mask).map(|mask| self.code.not(mask).into())
            }
            _ => self.value(expr),
        }
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: &Expr,
        right: &Expr,
        result: &Ty,
    ) -> Flow<Value> {
        let types = [self.concrete(&left.ty), self.concrete(&right.ty)];
        let is_masked = matches!(right.kind, ExprKind::Unary(..));
        let left = if is_masked { self.value(left)? } else { self.masked_operand(op, left)? };
        let values = [left, self.masked_operand(op, right)?];
        if types.iter().all(|ty| primitive_operand(ty).is_some()) {
            return self.builtin_binary(op, &values, &types).map(Value::from);
        }
        self.call_lang_item(LangItem::BinaryMethod(op), types.into(), values.into(), result)
    }

    pub(super) fn builtin_binary(
        &mut self,
        op: BinaryOp,
        values: &[Value],
        types: &[Ty],
    ) -> Flow<Operand> {
        let (left, right) = (
            self.scalar_operand(&values[0], &types[0])?,
            self.scalar_operand(&values[1], &types[1])?,
        );
        self.arithmetic(op, left, right, primitive_operand(&types[0]).ok_or(NOT_BUILT_IN)?)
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
                    (self.masked_operand(op, value)?, self.location(place, Mutability::Mutable)?);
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
        self.write(place, &new.into(), &types[0])
    }

    fn arithmetic(
        &mut self,
        op: BinaryOp,
        left: Operand,
        right: Operand,
        ty: Primitive,
    ) -> Flow<Operand> {
        match op {
            _ if ty.is_float() => self.float_arithmetic(op, left, right, ty),
            BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply => {
                // The host would have room for this result, so wrapping it would be wrong.
                if let (true, Operand::Literal(_), Operand::Literal(_), None) =
                    (ty.is_size(), left, right, Builder::fold(op, left, right, false))
                    && op != BinaryOp::Subtract
                {
                    return self.fault(super::cast::SIZE_OVERFLOW);
                }
                Ok(self.overflowing(op, left, right))
            }
            BinaryOp::Divide | BinaryOp::Remainder => self.division(op, left, right),
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => self.shift(op, left, right, ty),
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
        ty: Primitive,
    ) -> Flow<Operand> {
        if op == BinaryOp::Remainder {
            let (ty, arguments) = (Ty::primitive(ty), vec![left.into(), right.into()]);
            return self
                .call_lang_item(LangItem::FloatRemainder, vec![ty.clone()], arguments, &ty)?
                .scalar(&ty);
        }
        let is_known = left.as_literal().is_some() && right.as_literal().is_some();
        if is_known || self.frame.instance.rules.math != Some(Math::Strict) {
            return Ok(self.code.binary(op, left, right));
        }
        // Hiding an operand keeps a driver from folding `x * 0.0` or `x + -x`.
        let hide =
            |this: &mut Self, x| this.code.intrinsic(Intrinsic::Opaque, vec![x], ty.scalar());
        let (left, right) = match left {
            Operand::Literal(_) => (hide(self, left), right),
            Operand::Value(_) => (left, hide(self, right)),
        };
        let result = self.code.binary(op, left, right);
        Ok(hide(self, result))
    }

    fn division(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Flow<Operand> {
        let scalar = self.code.scalar_of(left);
        let (by_zero, overflow) = match op {
            BinaryOp::Divide => ("attempt to divide by zero", "attempt to divide with overflow"),
            _ => (
                "attempt to calculate the remainder with a divisor of zero",
                "attempt to calculate the remainder with overflow",
            ),
        };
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

    fn shift(
        &mut self,
        op: BinaryOp,
        value: Operand,
        amount: Operand,
        ty: Primitive,
    ) -> Flow<Operand> {
        let amount = self.code.cast(amount, Scalar::U32);
        if !ty.is_size() {
            let cannot_overflow =
                amount.as_literal().is_some_and(|amount| amount.bits() < ty.scalar().bits().into());
            return Ok(if cannot_overflow {
                self.code.binary(op, value, amount)
            } else {
                self.overflowing(op, value, amount)
            });
        }
        // On the host, these types have bits beyond the 32nd to shift into and out of.
        let amount = self.code.binary(BinaryOp::And, amount, 63u32.into());
        let is_narrow = self.code.compare(Comparison::Less, amount, 32u32.into());
        let shift = |this: &mut Self, op, value| {
            let near = this.code.binary(op, value, amount);
            let is_sign =
                op == BinaryOp::ShiftRight && ty == Primitive::Isize && is_narrow != true.into();
            let far = if is_sign {
                this.code.binary(op, value, 31u32.into())
            } else {
                Literal::zero(ty.scalar()).into()
            };
            this.code.select(is_narrow, near, far)
        };
        let result = shift(self, op, value);
        if op == BinaryOp::ShiftLeft {
            let undone = shift(self, BinaryOp::ShiftRight, result);
            let loses_nothing = self.code.compare(Comparison::Equal, undone, value);
            self.check(loses_nothing, super::cast::SIZE_OVERFLOW)?;
        }
        Ok(result)
    }

    pub(super) fn comparison(
        &mut self,
        op: Comparison,
        left: &Expr,
        right: &Expr,
    ) -> Flow<Operand> {
        let types = [self.concrete(&left.ty), self.concrete(&right.ty)];
        if types.iter().all(|ty| ty.as_primitive().is_some()) {
            let (left, right) = (self.operand(left)?, self.operand(right)?);
            return Ok(self.code.compare(op, left, right));
        }
        let locations =
            [self.location(left, Mutability::Shared)?, self.location(right, Mutability::Shared)?];
        self.compare_locations(op, locations, types)
    }

    pub(super) fn compare_locations(
        &mut self,
        op: Comparison,
        [left, right]: [Location; 2],
        [a, b]: [Ty; 2],
    ) -> Flow<Operand> {
        if a.as_primitive().is_some() && b.as_primitive().is_some() {
            let (left, right) = (self.read(&left, &a)?, self.read(&right, &b)?);
            return Ok(self.code.compare(op, left.scalar(&a)?, right.scalar(&b)?));
        } else if a.is_reference() && b.is_reference() {
            let referents = [self.read(&left, &a)?.referent()?, self.read(&right, &b)?.referent()?];
            return self.compare_locations(op, referents, [a.referent(), b.referent()]);
        }
        let arguments = vec![left.borrow(), right.borrow()];
        self.call_lang_item(LangItem::Compare(op), vec![a, b], arguments, &Ty::bool())?
            .scalar(&Ty::bool())
    }
}
