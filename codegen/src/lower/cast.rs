//! `as`.

use super::value::Value;
use super::{Flow, Lowering};
use crate::typeck::ty::{Kind, Primitive, Ty};
use crate::typeck::typed::Expr;
use twinkernel_ir::{BinaryOp, Comparison, Literal, Operand, Scalar, eval};

pub(super) const SIZE_OVERFLOW: &str =
    "the value does not fit `usize` or `isize`, which are 32 bits in a kernel";

impl Lowering<'_> {
    pub(super) fn cast_expression(&mut self, operand: &Expr, to: &Ty) -> Flow<Value> {
        let (from, value) = (self.concrete(&operand.ty), self.value(operand)?);
        let (operand, target) = match (from.kind(), to.as_primitive()) {
            _ if from == *to => return Ok(value),
            (Kind::Primitive(_), Some(target)) => (value.scalar(&from)?, target),
            (Kind::Adt(id), Some(target)) if self.definitions.get(id).is_enum() => {
                let discriminants = self.discriminants(id)?;
                let wide = if discriminants.iter().all(|value| i32::try_from(*value).is_ok()) {
                    Scalar::I32
                } else {
                    Scalar::I64
                };
                let never_negative =
                    discriminants.iter().all(|value| u32::try_from(*value).is_ok());
                (
                    self.by_variant(
                        value.part(0)?.scalar(&Ty::scalar(Scalar::U32))?,
                        &discriminants,
                        if never_negative { Scalar::U32 } else { wide },
                    ),
                    target,
                )
            }
            _ => {
                let (from, to) = (self.definitions.describe(&from), self.definitions.describe(to));
                return self.doubt(format!("kernels cannot cast `{from}` to `{to}`"));
            }
        };
        if target.is_size() {
            self.check_fits(operand, target)?;
        }
        Ok(self.code.cast(operand, target.scalar()).into())
    }

    /// The number in `table` at the position of an enum's `tag`. A tag past the end means the last.
    pub(super) fn by_variant(&mut self, tag: Operand, table: &[i128], scalar: Scalar) -> Operand {
        let number = |value: i128| Operand::from(Literal::from_bits(scalar, value as u64));
        let first = table.first().copied().unwrap_or(0);
        if table.iter().zip(first..).all(|(value, counted)| *value == counted) {
            let tag = self.code.cast(tag, scalar);
            return self.code.binary(BinaryOp::Add, tag, number(first));
        }
        (0u32..).zip(table).skip(1).fold(number(first), |earlier, (position, value)| {
            let is_reached = self.code.compare(Comparison::GreaterOrEqual, tag, position.into());
            self.code.select(is_reached, number(*value), earlier)
        })
    }

    /// The host would keep what a kernel's `usize` or `isize` has no bits for.
    fn check_fits(&mut self, operand: Operand, target: Primitive) -> Flow<()> {
        let source = self.code.scalar_of(operand);
        let (lowest, highest): (i64, i64) = if target == Primitive::Usize {
            (0, u32::MAX.into())
        } else {
            (i32::MIN.into(), i32::MAX.into())
        };
        let bound = |value: i64| {
            Operand::from(eval::cast(Literal::from_bits(Scalar::I64, value as u64), source))
        };
        let magnitude = source.bits() - u32::from(source.is_signed());
        let mut outside = Vec::new();
        if source.is_float() {
            outside.push((Comparison::GreaterOrEqual, highest + 1));
            outside.extend((lowest < 0).then_some((Comparison::Less, lowest)));
        } else {
            outside.extend(
                (magnitude > highest.count_ones()).then_some((Comparison::Greater, highest)),
            );
            outside.extend(
                (source.is_signed() && (lowest == 0 || magnitude > 31))
                    .then_some((Comparison::Less, lowest)),
            );
        }
        for (op, limit) in outside {
            let is_outside = self.code.compare(op, operand, bound(limit));
            let fits = self.code.not(is_outside);
            self.check(fits, SIZE_OVERFLOW)?;
        }
        Ok(())
    }
}
