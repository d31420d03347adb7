//! Pure operations on scalars, as Rust.

use super::syntax::Value;
use std::fmt::Display;
use twinkernel_ir::{BinaryOp, Comparison, Intrinsic, Operation, Scalar, UnaryOp};

/// `operands` are the operation's own, in order, and uniform.
pub fn expression(operation: &Operation, operands: &[Value]) -> String {
    let (first, scalar) = (&operands[0], operands[0].scalar());
    match operation {
        Operation::Unary(UnaryOp::Negate, _) => format!("-{first}"),
        Operation::Unary(UnaryOp::Not, _) => format!("!{first}"),
        Operation::Binary { op, .. } => binary(*op, first, &operands[1]),
        Operation::Compare(comparison, ..) => {
            let symbol = match comparison {
                Comparison::Equal => "==",
                Comparison::NotEqual => "!=",
                Comparison::Less => "<",
                Comparison::LessOrEqual => "<=",
                Comparison::Greater => ">",
                Comparison::GreaterOrEqual => ">=",
            };
            format!("{first} {symbol} {}", operands[1])
        }
        Operation::Cast(_, to) => format!("{first} as {}", to.name()),
        Operation::Bitcast(_, to) => {
            let bits =
                if scalar.is_float() { format!("{first}.to_bits()") } else { first.to_string() };
            match to.is_float() {
                true => format!("{}::from_bits({bits} as u{})", to.name(), to.bits()),
                false => format!("{bits} as {}", to.name()),
            }
        }
        Operation::Select { .. } => choice(first, &operands[1], &operands[2]),
        Operation::Intrinsic(Intrinsic::Opaque, _) => first.to_string(),
        Operation::Intrinsic(intrinsic, _) => {
            let rest: Vec<_> = operands[1..].iter().map(|operand| operand.text.as_str()).collect();
            format!("{first}.{}({})", method(*intrinsic), rest.join(", "))
        }
        _ => unreachable!("not a pure operation on scalars"),
    }
}

pub fn choice(condition: impl Display, then: impl Display, otherwise: impl Display) -> String {
    format!("if {condition} {{ {then} }} else {{ {otherwise} }}")
}

pub fn binary(op: BinaryOp, left: &Value, right: &Value) -> String {
    let (symbol, method) = match op {
        BinaryOp::Add => ("+", "add"),
        BinaryOp::Subtract => ("-", "sub"),
        BinaryOp::Multiply => ("*", "mul"),
        BinaryOp::Divide => ("/", "div"),
        BinaryOp::Remainder => ("%", "rem"),
        BinaryOp::ShiftLeft => ("<<", "shl"),
        BinaryOp::ShiftRight => (">>", "shr"),
        BinaryOp::And => return format!("{left} & {right}"),
        BinaryOp::Or => return format!("{left} | {right}"),
        BinaryOp::Xor => return format!("{left} ^ {right}"),
    };
    match left.scalar() {
        Scalar::F32 | Scalar::F64 => format!("{left} {symbol} {right}"),
        _ => format!("{left}.wrapping_{method}({right})"),
    }
}

/// The method of Rust's numbers, which the vectors have under the same name.
pub fn method(intrinsic: Intrinsic) -> &'static str {
    match intrinsic {
        Intrinsic::Abs => "abs",
        Intrinsic::Floor => "floor",
        Intrinsic::Ceil => "ceil",
        Intrinsic::Trunc => "trunc",
        Intrinsic::RoundTiesEven => "round_ties_even",
        Intrinsic::Sqrt => "sqrt",
        Intrinsic::Min => "min",
        Intrinsic::Max => "max",
        Intrinsic::MulAdd => "mul_add",
        Intrinsic::CountOnes => "count_ones",
        Intrinsic::LeadingZeros => "leading_zeros",
        Intrinsic::TrailingZeros => "trailing_zeros",
        Intrinsic::ReverseBits => "reverse_bits",
        Intrinsic::Approximate(_) => unreachable!("only the passes for a GPU approximate"),
        Intrinsic::LowWord | Intrinsic::HighWord | Intrinsic::JoinWords => {
            unreachable!("a CPU has 64-bit integers")
        }
        Intrinsic::Opaque => unreachable!("rustc never reorders float arithmetic"),
    }
}
