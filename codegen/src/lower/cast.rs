//! `as`.

use super::value::Value;
use super::{Flow, Lowering};
use crate::typeck::ty::{Kind, Ty};
use crate::typeck::typed::Expr;
use twinkernel_ir::{BinaryOp, Comparison, Literal, Operand, Scalar};

impl Lowering<'_> {
    pub(super) fn cast_expression(&mut self, operand: &Expr, to: &Ty) -> Flow<Value> {
        let (from, value) = (self.concrete(&operand.ty), self.value(operand)?);
        match (from.kind(), to.as_primitive()) {
            _ if from == *to => Ok(value),
            (Kind::Function(_) | Kind::Constructor(..) | Kind::Closure, None)
                if to.kind() == Kind::FunctionPointer =>
            {
                self.function_pointer(value, &from, to)
            }
            (Kind::Reference(_), None) if matches!(to.referent().kind(), Kind::Dynamic(_)) => {
                Self::unsize(value, &from)
            }
            (Kind::Primitive(_), Some(_)) => self.convert(&value, &from, to),
            (Kind::Adt(id), Some(_)) if self.definitions.get(id).is_enum() => {
                let discriminants = self.discriminants(id)?;
                let holds_all = |scalar: &Scalar| {
                    let holds =
                        |it: &i128| Literal::from_bits(*scalar, *it as u64).integer() == *it;
                    discriminants.iter().all(holds)
                };
                let narrowest = [Scalar::U32, Scalar::I32, Scalar::U64].into_iter().find(holds_all);
                let scalar = narrowest.unwrap_or(Scalar::I64);
                let tag = value.part(0)?.scalar(&Ty::scalar(Scalar::U32))?;
                let number = self.by_variant(tag, &discriminants, scalar);
                self.convert(&number.into(), &Ty::scalar(scalar), to)
            }
            _ => {
                let (from, to) = (self.definitions.describe(&from), self.definitions.describe(to));
                self.doubt(format!("kernels cannot cast `{from}` to `{to}`"))
            }
        }
    }

    /// `as` between primitives.
    pub(super) fn convert(&mut self, value: &Value, from: &Ty, to: &Ty) -> Flow<Value> {
        match (from.as_scalar(), to.as_scalar()) {
            (Some(_), Some(scalar)) => Ok(self.code.cast(value.scalar(from)?, scalar).into()),
            _ => self.convert_128(value, from, to),
        }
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
}
