//! Tells how each operation on 64-bit integers can be done in a word.

use super::ranges::Known;
use crate::edit::scalar_of;
use crate::passes::optimise::range::Range;
use twinkernel_ir::{BinaryOp, Function, Intrinsic, Operation, Scalar};

#[derive(Clone, Copy, PartialEq)]
pub enum Plan {
    /// The low word of its result depends only on the low words of its operands.
    LowWords,
    /// Its operands fit this word, and it gives the same there.
    InWord(Scalar),
    /// It needs all 64 bits, or has no such operand.
    AsItIs,
}

/// The word with the same sign as a 64-bit type.
pub fn own_word(wide: Scalar) -> Scalar {
    if wide.is_signed() { Scalar::I32 } else { Scalar::U32 }
}

/// A word that holds all of a range of the type `wide`.
pub fn word_for(range: Range, wide: Scalar) -> Option<Scalar> {
    [own_word(wide), Scalar::U32].into_iter().find(|word| range.fits(*word))
}

pub fn plan(function: &Function, operation: &Operation, known: Known) -> Plan {
    let first = match *operation {
        Operation::Unary(_, first)
        | Operation::Binary { left: first, .. }
        | Operation::Compare(_, first, _)
        | Operation::Cast(first, _)
        | Operation::Bitcast(first, _)
        | Operation::Select { then: first, .. } => first,
        Operation::Intrinsic(_, ref operands) => operands[0],
        _ => return Plan::AsItIs,
    };
    let Some(scalar) = scalar_of(function, first) else { return Plan::AsItIs };
    let [a, b, _] = known.operands;
    let in_word = |range| word_for(range, scalar).map_or(Plan::AsItIs, Plan::InWord);
    match *operation {
        Operation::Cast(_, to) if to.is_wide_integer() && !scalar.is_float() => Plan::LowWords,
        _ if !scalar.is_wide_integer() => Plan::AsItIs,
        Operation::Cast(_, to) | Operation::Bitcast(_, to) if to.is_integer() => Plan::LowWords,
        Operation::Cast(..) | Operation::Binary { op: BinaryOp::ShiftRight, .. } => in_word(a),
        Operation::Binary { op: BinaryOp::Remainder, right, .. }
            if scalar.is_unsigned()
                && right.as_literal().is_some_and(|it| it.bits().is_power_of_two())
                && b.fits(Scalar::U32) =>
        {
            Plan::LowWords
        }
        Operation::Binary { op: BinaryOp::Divide | BinaryOp::Remainder, .. } => {
            let overflows_word = a.low == i32::MIN.into() && (b.low..=b.high).contains(&-1);
            if overflows_word { Plan::AsItIs } else { in_word(a.union(b)) }
        }
        Operation::Unary(..) | Operation::Binary { .. } | Operation::Select { .. } => {
            Plan::LowWords
        }
        Operation::Compare(..) | Operation::Intrinsic(Intrinsic::Min | Intrinsic::Max, _) => {
            in_word(a.union(b))
        }
        Operation::Intrinsic(Intrinsic::CountOnes | Intrinsic::LeadingZeros, _) if a.low >= 0 => {
            in_word(a)
        }
        Operation::Intrinsic(Intrinsic::TrailingZeros, _) if a.low > 0 => in_word(a),
        _ => Plan::AsItIs,
    }
}
