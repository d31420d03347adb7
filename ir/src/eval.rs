//! What each operation gives, for folding constants and for the interpreter.
//!
//! Every function is total. Operands of a type that an operation does not take give some value of
//! the first operand's type.

use crate::{Approximation, BinaryOp, Comparison, Intrinsic, Literal, Scalar, UnaryOp};
use std::cmp::Ordering;

/// Applies a unary operator. An integer is negated by wrapping.
pub fn unary(op: UnaryOp, operand: Literal) -> Literal {
    let scalar = operand.scalar();
    let bits = match op {
        UnaryOp::Negate if scalar.is_float() => operand.bits() ^ sign_bit(scalar),
        UnaryOp::Negate => operand.bits().wrapping_neg(),
        UnaryOp::Not if scalar == Scalar::Bool => operand.bits() ^ 1,
        UnaryOp::Not => !operand.bits(),
    };
    Literal::from_bits(scalar, bits)
}

/// Applies a binary operator, wrapping. `None` is an integer division that faults.
pub fn binary(op: BinaryOp, left: Literal, right: Literal) -> Option<Literal> {
    macro_rules! float {
        ($a:expr, $b:expr) => {
            Some(Literal::from(match op {
                BinaryOp::Add => $a + $b,
                BinaryOp::Subtract => $a - $b,
                BinaryOp::Multiply => $a * $b,
                BinaryOp::Divide => $a / $b,
                BinaryOp::Remainder => $a % $b,
                _ => unreachable!("floats have no bitwise operators"),
            }))
        };
    }
    let scalar = left.scalar();
    let (a, b) = (left.bits(), right.bits());
    let bits = match (scalar, op) {
        (Scalar::F32, _) => return float!(single(left), single(right)),
        (Scalar::F64, _) => return float!(left.float(), right.float()),
        (_, BinaryOp::Add) => a.wrapping_add(b),
        (_, BinaryOp::Subtract) => a.wrapping_sub(b),
        (_, BinaryOp::Multiply) => a.wrapping_mul(b),
        (_, BinaryOp::Divide | BinaryOp::Remainder) if b == 0 || overflows(op, left, right) => {
            return None;
        }
        (_, BinaryOp::Divide) => (left.integer() / right.integer()) as u64,
        (_, BinaryOp::Remainder) => (left.integer() % right.integer()) as u64,
        (_, BinaryOp::And) => a & b,
        (_, BinaryOp::Or) => a | b,
        (_, BinaryOp::Xor) => a ^ b,
        (_, BinaryOp::ShiftLeft) => a << (b % u64::from(scalar.bits())),
        (_, BinaryOp::ShiftRight) => (left.integer() >> (b % u64::from(scalar.bits()))) as u64,
    };
    Some(Literal::from_bits(scalar, bits))
}

/// Whether a debug build of Rust panics with an overflow. Dividing by zero is not one.
pub fn overflows(op: BinaryOp, left: Literal, right: Literal) -> bool {
    let scalar = left.scalar();
    if !scalar.is_integer() {
        return false;
    }
    let (a, b) = (left.integer(), right.integer());
    let exact = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a.saturating_mul(b),
        BinaryOp::Divide | BinaryOp::Remainder if b == -1 => -a,
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight => return b < 0 || b >= scalar.bits().into(),
        _ => return false,
    };
    let (lowest, highest) = integer_range(scalar);
    exact < lowest || exact > highest
}

/// Compares two scalars of one type.
pub fn compare(comparison: Comparison, left: Literal, right: Literal) -> bool {
    let order = if left.scalar().is_float() {
        left.float().partial_cmp(&right.float())
    } else {
        Some(left.integer().cmp(&right.integer()))
    };
    match comparison {
        Comparison::Equal => order.is_some_and(Ordering::is_eq),
        Comparison::NotEqual => order.is_none_or(Ordering::is_ne),
        Comparison::Less => order.is_some_and(Ordering::is_lt),
        Comparison::LessOrEqual => order.is_some_and(Ordering::is_le),
        Comparison::Greater => order.is_some_and(Ordering::is_gt),
        Comparison::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
    }
}

/// Rust's `as`.
pub fn cast(operand: Literal, to: Scalar) -> Literal {
    match (operand.scalar().is_float(), to) {
        _ if operand.scalar() == to => operand,
        (true, Scalar::F32) => (operand.float() as f32).into(),
        (true, Scalar::F64) => operand.float().into(),
        (true, _) => {
            let (lowest, highest) = integer_range(to);
            Literal::from_bits(to, (operand.float() as i128).clamp(lowest, highest) as u64)
        }
        (false, Scalar::F32) => (operand.integer() as f32).into(),
        (false, Scalar::F64) => (operand.integer() as f64).into(),
        (false, _) => Literal::from_bits(to, operand.integer() as u64),
    }
}

/// The same bits as another type.
pub fn bitcast(operand: Literal, to: Scalar) -> Literal {
    Literal::from_bits(to, operand.bits())
}

/// Applies an intrinsic. `MulAdd` is fused, as Rust's `mul_add` is.
pub fn intrinsic(intrinsic: Intrinsic, operands: &[Literal]) -> Literal {
    let (first, operand) = (operands[0], |index: usize| operands[index]);
    macro_rules! float {
        ($number:expr) => {{
            let a = $number(first);
            Literal::from(match intrinsic {
                Intrinsic::Abs => a.abs(),
                Intrinsic::Floor => a.floor(),
                Intrinsic::Ceil => a.ceil(),
                Intrinsic::Trunc => a.trunc(),
                Intrinsic::RoundTiesEven => a.round_ties_even(),
                Intrinsic::Sqrt => a.sqrt(),
                Intrinsic::Min => a.min($number(operand(1))),
                Intrinsic::Max => a.max($number(operand(1))),
                Intrinsic::MulAdd => a.mul_add($number(operand(1)), $number(operand(2))),
                Intrinsic::Opaque => a,
                _ => unreachable!("{intrinsic:?} takes no float"),
            })
        }};
    }
    let scalar = first.scalar();
    let bits = first.bits();
    let unused = 64 - scalar.bits();
    match (scalar, intrinsic) {
        (_, Intrinsic::Approximate(function)) => approximated(function, operands).into(),
        (Scalar::F32, _) => float!(single),
        (Scalar::F64, _) => float!(Literal::float),
        (_, Intrinsic::Min) if operand(1).integer() < first.integer() => operand(1),
        (_, Intrinsic::Max) if operand(1).integer() > first.integer() => operand(1),
        (_, Intrinsic::CountOnes) => bits.count_ones().into(),
        (_, Intrinsic::LeadingZeros) => (bits.leading_zeros() - unused).into(),
        (_, Intrinsic::TrailingZeros) => bits.trailing_zeros().min(scalar.bits()).into(),
        (_, Intrinsic::ReverseBits) => Literal::from_bits(scalar, bits.reverse_bits() >> unused),
        (_, Intrinsic::LowWord) => (bits as u32).into(),
        (_, Intrinsic::HighWord) => ((bits >> 32) as u32).into(),
        (_, Intrinsic::JoinWords) => {
            Literal::from_bits(Scalar::U64, bits | operand(1).bits() << 32)
        }
        (_, Intrinsic::Min | Intrinsic::Max | Intrinsic::Opaque) => first,
        _ => unreachable!("{intrinsic:?} takes no integer"),
    }
}

fn approximated(function: Approximation, operands: &[Literal]) -> f32 {
    let x = single(operands[0]);
    match function {
        Approximation::Exp => x.exp(),
        Approximation::Exp2 => x.exp2(),
        Approximation::Ln => x.ln(),
        Approximation::Log2 => x.log2(),
        Approximation::Pow => x.powf(single(operands[1])),
        Approximation::Sin => x.sin(),
        Approximation::Cos => x.cos(),
        Approximation::Tan => x.tan(),
        Approximation::Asin => x.asin(),
        Approximation::Acos => x.acos(),
        Approximation::Atan => x.atan(),
        Approximation::Atan2 => x.atan2(single(operands[1])),
        Approximation::Sinh => x.sinh(),
        Approximation::Cosh => x.cosh(),
        Approximation::Tanh => x.tanh(),
    }
}

/// An `F32` with its bits intact, which a trip through `f64` does not promise for a NaN.
fn single(literal: Literal) -> f32 {
    f32::from_bits(literal.bits() as u32)
}

fn sign_bit(scalar: Scalar) -> u64 {
    1 << (scalar.bits() - 1)
}

fn integer_range(scalar: Scalar) -> (i128, i128) {
    let half = i128::from(sign_bit(scalar));
    if scalar.is_signed() { (-half, half - 1) } else { (0, 2 * half - 1) }
}
