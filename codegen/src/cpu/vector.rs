//! Pure operations on lanes, as calls of the runtime's vector types.

use super::syntax::{Shape, Value, vector_name};
use super::{cost::time, scalar};
use twinkernel_ir::{
    BinaryOp, Comparison, Intrinsic, Literal, Operand, Operation, Scalar, UnaryOp,
};

/// Whether the scalar form of the operation, on first lanes, gives consecutive integers again.
pub fn stays_consecutive(operation: &Operation, operands: &[Value]) -> bool {
    use Shape::{Consecutive, Uniform};
    let shapes = (operands[0].shape, operands.get(1).map(|operand| operand.shape));
    match operation {
        Operation::Binary { op: BinaryOp::Add, .. } => {
            matches!(shapes, (Consecutive, Some(Uniform)) | (Uniform, Some(Consecutive)))
        }
        Operation::Binary { op: BinaryOp::Subtract, .. } => shapes == (Consecutive, Some(Uniform)),
        Operation::Cast(_, to) | Operation::Bitcast(_, to) => {
            shapes.0 == Consecutive && matches!(to, Scalar::U32 | Scalar::I32)
        }
        _ => false,
    }
}

/// The operation on all lanes, unless no vector instructions do it. None of these can trap.
pub fn expression(operation: &Operation, operands: &[Value]) -> Option<String> {
    let (first, scalar) = (&operands[0], operands[0].scalar());
    Some(match operation {
        Operation::Unary(UnaryOp::Negate, _) => format!("{}.negate()", first.vector()),
        Operation::Unary(UnaryOp::Not, _) => format!("{}.invert()", first.vector()),
        Operation::Binary { op, right, .. } => binary(*op, first, &operands[1], right.as_literal()),
        Operation::Compare(comparison, ..) => compare(*comparison, first, &operands[1]),
        Operation::Cast(_, to) => cast(first.vector(), scalar, *to),
        Operation::Bitcast(_, to) => reinterpret(&first.vector(), *to),
        Operation::Select { .. } => {
            let (then, otherwise) = (operands[1].vector(), operands[2].vector());
            match first.is_uniform() {
                true => scalar::choice(first, then, otherwise),
                false => format!("{then}.select({first}, {otherwise})"),
            }
        }
        Operation::Intrinsic(intrinsic, _) => self::intrinsic(*intrinsic, operands)?,
        _ => unreachable!("not a pure operation on scalars"),
    })
}

pub fn compare(comparison: Comparison, left: &Value, right: &Value) -> String {
    let (a, b) = (left.vector(), right.vector());
    let is_mask = left.scalar() == Scalar::Bool;
    match comparison {
        Comparison::Greater => compare(Comparison::Less, right, left),
        Comparison::GreaterOrEqual => compare(Comparison::LessOrEqual, right, left),
        Comparison::Equal if is_mask => format!("{a}.xor({b}).invert()"),
        Comparison::NotEqual if is_mask => format!("{a}.xor({b})"),
        Comparison::Less if is_mask => format!("{b}.without({a})"),
        Comparison::LessOrEqual if is_mask => format!("{a}.without({b}).invert()"),
        Comparison::Equal => format!("{a}.equal({b})"),
        Comparison::NotEqual => format!("{a}.not_equal({b})"),
        Comparison::Less => format!("{a}.less({b})"),
        Comparison::LessOrEqual => format!("{a}.less_or_equal({b})"),
    }
}

/// `known` is the right operand, if that is a literal.
fn binary(op: BinaryOp, left: &Value, right: &Value, known: Option<Literal>) -> String {
    let (a, scalar) = (left.vector(), left.scalar());
    let method = match op {
        BinaryOp::Add => "plus",
        BinaryOp::Subtract => "minus",
        BinaryOp::Multiply => "times",
        BinaryOp::And => "and",
        BinaryOp::Or => "or",
        BinaryOp::Xor => "xor",
        BinaryOp::Divide if scalar.is_float() => "divide",
        BinaryOp::Divide => return quotient(left, right, known),
        BinaryOp::Remainder => {
            return match power_of_two(known) {
                Some(power) => {
                    let low_bits = Value::literal(Literal::from_bits(scalar, (1 << power) - 1));
                    format!("{a}.and({})", low_bits.vector())
                }
                None => {
                    format!("{a}.minus({}.times({}))", quotient(left, right, known), right.vector())
                }
            };
        }
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight => {
            let method = if op == BinaryOp::ShiftLeft { "shift_left" } else { "shift_right" };
            return match (right.is_uniform(), scalar.bits()) {
                (true, _) => format!("{a}.{method}_by({right})"),
                (false, 64) => format!("{a}.{method}({}.widen())", right.vector()),
                (false, _) => format!("{a}.{method}({})", right.vector()),
            };
        }
    };
    format!("{a}.{method}({})", right.vector())
}

/// For each 32 bits of a lane.
pub fn division_time(scalar: Scalar, divisor: Operand) -> f32 {
    match power_of_two(divisor.as_literal()) {
        Some(_) => time::VECTOR,
        None if scalar.is_wide_integer() => time::WIDE_DIVISION,
        None => time::VECTOR_DIVISION,
    }
}

fn power_of_two(divisor: Option<Literal>) -> Option<u32> {
    let divisor = divisor.filter(|divisor| divisor.scalar().is_unsigned())?.bits();
    divisor.is_power_of_two().then(|| divisor.ilog2())
}

/// Vectors have no integer division. The runtime goes through `f64`, where that is exact.
fn quotient(left: &Value, right: &Value, known: Option<Literal>) -> String {
    let scalar = left.scalar();
    if let Some(power) = power_of_two(known) {
        return format!("{}.shift_right_by({power})", left.vector());
    }
    if scalar.bits() == 64 {
        return format!("{}.divide({})", left.vector(), right.vector());
    }
    let word = word(scalar);
    let dividend = cast(left.vector(), scalar, word);
    let quotient = match right.is_uniform() {
        true => format!("{dividend}.divide_by({right} as {})", word.name()),
        false => format!("{dividend}.divide({})", cast(right.vector(), scalar, word)),
    };
    cast(quotient, word, scalar)
}

fn intrinsic(intrinsic: Intrinsic, operands: &[Value]) -> Option<String> {
    let (first, scalar) = (operands[0].vector(), operands[0].scalar());
    match intrinsic {
        Intrinsic::Opaque => Some(first),
        Intrinsic::CountOnes
        | Intrinsic::LeadingZeros
        | Intrinsic::TrailingZeros
        | Intrinsic::ReverseBits => {
            let bits = format!("{first}.bits().{}()", scalar::method(intrinsic));
            match (intrinsic, scalar.bits()) {
                (_, ..32) => None,
                (Intrinsic::ReverseBits, _) => Some(reinterpret(&bits, scalar)),
                (_, 32) => Some(bits),
                _ => Some(format!("{bits}.narrow()")),
            }
        }
        _ => {
            let rest: Vec<_> = operands[1..].iter().map(Value::vector).collect();
            Some(format!("{first}.{}({})", scalar::method(intrinsic), rest.join(", ")))
        }
    }
}

/// The 32-bit type that holds every value of an integer type of up to 32 bits.
fn word(scalar: Scalar) -> Scalar {
    if scalar == Scalar::U32 { Scalar::U32 } else { Scalar::I32 }
}

fn reinterpret(vector: &str, to: Scalar) -> String {
    format!("{}::from_bits({vector}.bits())", vector_name(to))
}

/// Rust's `as`, from the few conversions that the runtime has.
pub fn cast(vector: String, from: Scalar, to: Scalar) -> String {
    let direct = |vector: &str, to: Scalar| format!("{vector}.to_{}()", to.name());
    let splat =
        |scalar, bits: i64| Value::literal(Literal::from_bits(scalar, bits as u64)).vector();
    match (from, to) {
        _ if from == to => vector,
        (Scalar::Bool, _) => format!("{}.select({vector}, {})", splat(to, 1), splat(to, 0)),
        _ if from.is_float() && to.bits() >= 32 => direct(&vector, to),
        // A narrow integer saturates at its own ends.
        _ if from.is_float() => {
            let lowest = if to.is_signed() { -1 << (to.bits() - 1) } else { 0 };
            let (lowest, highest) = (lowest, lowest + (1 << to.bits()) - 1);
            let (lowest, highest) = (splat(Scalar::I32, lowest), splat(Scalar::I32, highest));
            reinterpret(&format!("{vector}.to_i32().max({lowest}).min({highest})"), to)
        }
        (Scalar::U64 | Scalar::I64, Scalar::F32 | Scalar::F64) => direct(&vector, to),
        _ if to.is_float() => direct(&cast(vector, from, word(from)), to),
        _ => match (from.bits() == 64, to.bits() == 64) {
            (true, false) => reinterpret(&format!("{vector}.bits().narrow()"), to),
            (false, true) => {
                reinterpret(&format!("{}.widen()", cast(vector, from, word(from))), to)
            }
            _ => reinterpret(&vector, to),
        },
    }
}
