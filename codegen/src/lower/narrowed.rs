//! `usize` and `isize` have the host's width in a variable, and 32 in a buffer, an item or a result.
//!
//! The IR type of a place tells which it holds. Reading extends, and writing checks the value.

use super::value::{Location, Value};
use super::{Flow, Lowering};
use crate::typeck::ty::{Primitive, Ty};
use twinkernel_ir::{
    Comparison, Literal, Operand, Operation, Scalar, SiteId, SubgroupOp, Type, eval,
};
use twinkernel_middle::builder::Term;

const TOO_LARGE: &str =
    "the value does not fit the 32 bits that a `usize` or an `isize` has in a buffer or a result";

impl Lowering<'_> {
    /// The type in a buffer, an item or a result.
    pub(super) fn device_type(&mut self, ty: &Ty) -> Flow<Type> {
        let ir = self.ir_type(ty)?;
        Ok(self.layout(ty)?.narrowed.clone().unwrap_or(ir))
    }

    /// A length or an index of the IR as a `usize`.
    pub(super) fn usize_of(&mut self, word: Operand) -> Operand {
        self.code.cast(word, Primitive::Usize.scalar().unwrap_or(Scalar::U64))
    }

    /// A `usize` that is within some length, as an index of the IR.
    pub(super) fn word_of(&mut self, position: Operand) -> Operand {
        self.code.cast(position, Scalar::U32)
    }

    /// An operand as a place of the type `to` takes it.
    pub(super) fn narrow(&mut self, operand: Operand, to: &Type) -> Flow<Operand> {
        let (Some(wide), Some(word)) = (self.code.type_of(operand).as_scalar(), to.as_scalar())
        else {
            return Ok(operand);
        };
        if wide != word {
            let limit = |bits: u32| eval::cast(Literal::from_bits(word, bits.into()), wide).into();
            let lowest = if word.is_signed() { 1 << 31 } else { 0 };
            for (low, high) in [(limit(lowest), operand), (operand, limit(!lowest))] {
                let fits = self.code.compare(Comparison::LessOrEqual, low, high);
                self.check(fits, TOO_LARGE)?;
            }
        }
        Ok(self.code.cast(operand, word))
    }

    /// Whether writing a part of a value has any meaning. The field of an enum's other variant may
    /// hold anything, which must not be checked.
    pub(super) fn is_in_use(
        &mut self,
        (whole, ty): (&Location, &Ty),
        parts: &[Value],
        position: u32,
    ) -> Flow<Operand> {
        let (Location::Place { place, .. }, layout) = (whole, self.layout(ty)?) else {
            return Ok(true.into());
        };
        let (Some(variant), Some(narrowed)) = (layout.variant_at(position), &layout.narrowed)
        else {
            return Ok(true.into());
        };
        if *narrowed != self.place_type(place) {
            return Ok(true.into());
        }
        let tag = parts[0].scalar(&layout.parts[0])?;
        Ok(self.is_variant(tag, variant, layout.variant_count()))
    }

    /// A map kernel's result.
    pub(super) fn pack_result(&mut self, value: &Value, ty: &Ty) -> Flow<Operand> {
        match self.layout(ty)?.narrowed.clone() {
            None => self.pack(value, ty),
            Some(word @ Type::Scalar(_)) => self.narrow(value.scalar(ty)?, &word),
            Some(narrowed) => self.pack_in_local(value, ty, narrowed),
        }
    }
}

/// A subgroup exchanges only words. The optimiser drops those that it finds to be zero.
pub(super) fn wide_subgroup(op: SubgroupOp, size: Term, site: SiteId) -> Term {
    /// Leaves room in a word for the sum of 1,024 lanes.
    const DIGIT_BITS: i128 = 22;

    let exchange = |word: Term| {
        let operation = Operation::Subgroup(op, word.cast(Scalar::U32).operand, site);
        size.emit(operation, Scalar::U32).cast(Scalar::U64)
    };
    let loser = match op {
        SubgroupOp::Shuffle(_) => return exchange(size) | exchange(size >> 32) << 32,
        SubgroupOp::Min => u32::MAX.into(),
        SubgroupOp::Max => 0_i128,
        _ => {
            let digit = |shift: i128| exchange(size >> shift & ((1 << DIGIT_BITS) - 1)) << shift;
            return digit(0) + digit(DIGIT_BITS) + digit(2 * DIGIT_BITS);
        }
    };
    let high = exchange(size >> 32);
    exchange(high.equals(size >> 32).select(size, loser)) | high << 32
}
