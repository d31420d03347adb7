//! Literals and operations on scalars, with Rust's results where C has none.
//!
//! Integer arithmetic is unsigned, where it wraps, and a shift's amount is masked.

use super::Language;
use twinkernel_ir::{Approximation, BinaryOp, Comparison, Intrinsic, Literal, Scalar, UnaryOp};

pub fn literal(literal: Literal, has_doubles: bool) -> String {
    let (scalar, bits) = (literal.scalar(), literal.bits());
    let is_number = || literal.float().is_finite();
    let text = match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::U32 => format!("{bits}u"),
        Scalar::F32 if is_number() => format!("{:?}f", f32::from_bits(bits as u32)),
        Scalar::F32 => format!("f32_from_bits({bits:#x}u)"),
        Scalar::F64 if is_number() && has_doubles => format!("{:?}", literal.float()),
        Scalar::F64 => format!("f64_from_bits((u64){bits:#x}u)"),
        Scalar::I32 if literal.integer() >= 0 => bits.to_string(),
        _ => format!("(({}){bits}u)", scalar.name()),
    };
    if text.starts_with('-') { format!("({text})") } else { text }
}

/// The type that an integer's arithmetic is done in.
fn word(scalar: Scalar) -> Scalar {
    if scalar.size() == 8 { Scalar::U64 } else { Scalar::U32 }
}

fn convert(value: &str, from: Scalar, to: Scalar) -> String {
    if from == to { value.into() } else { format!("({}){value}", to.name()) }
}

/// `text` has been computed in the type's [`word`].
fn narrowed(text: String, scalar: Scalar) -> String {
    if scalar == word(scalar) { text } else { format!("({})({text})", scalar.name()) }
}

/// An integer's bits in its [`word`], with zeros above them.
fn extended(value: &str, scalar: Scalar) -> String {
    match scalar {
        Scalar::I8 | Scalar::I16 => format!("(u32)(u{}){value}", scalar.bits()),
        _ => convert(value, scalar, word(scalar)),
    }
}

pub fn unary(op: UnaryOp, scalar: Scalar, value: &str) -> String {
    match op {
        UnaryOp::Negate => format!("-{value}"),
        UnaryOp::Not if scalar == Scalar::Bool => format!("!{value}"),
        UnaryOp::Not => narrowed(format!("~{value}"), scalar),
    }
}

pub fn binary(op: BinaryOp, scalar: Scalar, left: &str, right: &str) -> String {
    let symbol = match op {
        BinaryOp::Add => "+",
        BinaryOp::Subtract => "-",
        BinaryOp::Multiply => "*",
        BinaryOp::Divide => "/",
        BinaryOp::Remainder => "%",
        BinaryOp::And => "&",
        BinaryOp::Or => "|",
        BinaryOp::Xor => "^",
        BinaryOp::ShiftLeft => "<<",
        BinaryOp::ShiftRight => ">>",
    };
    let unsigned = |value| convert(value, scalar, word(scalar));
    let amount = || format!("({right} & {}u)", scalar.bits() - 1);
    let (left, right) = match op {
        BinaryOp::Multiply if scalar.is_float() => {
            return format!("{}_mul({left}, {right})", scalar.name());
        }
        _ if !scalar.is_integer() => return format!("{left} {symbol} {right}"),
        BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply => {
            (unsigned(left), unsigned(right))
        }
        BinaryOp::ShiftLeft => (unsigned(left), amount()),
        BinaryOp::ShiftRight => (left.into(), amount()),
        _ => (left.into(), right.into()),
    };
    narrowed(format!("{left} {symbol} {right}"), scalar)
}

pub fn compare(comparison: Comparison, left: &str, right: &str) -> String {
    let symbol = match comparison {
        Comparison::Equal => "==",
        Comparison::NotEqual => "!=",
        Comparison::Less => "<",
        Comparison::LessOrEqual => "<=",
        Comparison::Greater => ">",
        Comparison::GreaterOrEqual => ">=",
    };
    format!("{left} {symbol} {right}")
}

pub fn cast(value: &str, from: Scalar, to: Scalar) -> String {
    if !from.is_float() || to.is_float() {
        return convert(value, from, to);
    }
    let (from, name) = (from.name(), to.name());
    if to.size() >= 4 {
        return format!("{from}_to_{name}({value})");
    }
    let half = 1 << (to.bits() - 1);
    let (lowest, highest) = if to.is_signed() { (-half, half - 1) } else { (0, 2 * half - 1) };
    format!("({name})min(max({from}_to_i32({value}), {lowest}), {highest})")
}

pub fn bitcast(value: &str, from: Scalar, to: Scalar) -> String {
    match (from.is_float(), to.is_float()) {
        (true, false) => convert(&format!("{}_to_bits({value})", from.name()), word(from), to),
        (false, true) => format!("{}_from_bits({})", to.name(), convert(value, from, word(to))),
        _ => convert(value, from, to),
    }
}

pub fn intrinsic(
    language: Language,
    intrinsic: Intrinsic,
    scalar: Scalar,
    operands: &[String],
) -> String {
    let (first, word_name) = (&operands[0], word(scalar).name());
    let (bits, unused) = (extended(first, scalar), word(scalar).bits() - scalar.bits());
    let function = match intrinsic {
        Intrinsic::Abs => "fabs",
        Intrinsic::Floor => "floor",
        Intrinsic::Ceil => "ceil",
        Intrinsic::Trunc => "trunc",
        Intrinsic::RoundTiesEven => "rint",
        Intrinsic::Sqrt => "sqrt",
        Intrinsic::Min if scalar.is_float() => "fmin",
        Intrinsic::Max if scalar.is_float() => "fmax",
        Intrinsic::Min => return format!("{first} < {0} ? {first} : {0}", operands[1]),
        Intrinsic::Max => return format!("{first} > {0} ? {first} : {0}", operands[1]),
        Intrinsic::MulAdd => &format!("{}_mul_add", scalar.name()),
        // No compiler of C regroups floats, and only this writer fuses them.
        Intrinsic::Opaque if scalar.is_float() => return first.clone(),
        Intrinsic::Opaque => return format!("{first} ^ unknown_zero()"),
        Intrinsic::Approximate(function) => approximation(language, function),
        Intrinsic::CountOnes => return format!("(u32){word_name}_count_ones({bits})"),
        Intrinsic::LeadingZeros => {
            return format!("(u32){word_name}_leading_zeros({bits}) - {unused}u");
        }
        Intrinsic::TrailingZeros => {
            let below = format!("~{bits} & ({bits} - 1u)");
            return format!("min((u32){word_name}_count_ones({below}), {}u)", scalar.bits());
        }
        Intrinsic::ReverseBits => {
            return narrowed(format!("{word_name}_reverse_bits({bits}) >> {unused}u"), scalar);
        }
        Intrinsic::LowWord => return format!("(u32){first}"),
        Intrinsic::HighWord => return format!("(u32)({bits} >> 32)"),
        Intrinsic::JoinWords => return format!("(u64){} << 32 | {first}", operands[1]),
    };
    format!("{function}({})", operands.join(", "))
}

fn approximation(language: Language, function: Approximation) -> &'static str {
    let [cuda, opencl] = match function {
        Approximation::Exp => ["__expf", "native_exp"],
        Approximation::Exp2 => ["exp2f", "native_exp2"],
        Approximation::Ln => ["__logf", "native_log"],
        Approximation::Log2 => ["__log2f", "native_log2"],
        Approximation::Pow => ["__powf", "native_powr"],
        Approximation::Sin => ["__sinf", "native_sin"],
        Approximation::Cos => ["__cosf", "native_cos"],
        Approximation::Tan => ["__tanf", "native_tan"],
        Approximation::Asin => ["asinf", "asin"],
        Approximation::Acos => ["acosf", "acos"],
        Approximation::Atan => ["atanf", "atan"],
        Approximation::Atan2 => ["atan2f", "atan2"],
        Approximation::Sinh => ["sinhf", "sinh"],
        Approximation::Cosh => ["coshf", "cosh"],
        Approximation::Tanh => ["tanhf", "tanh"],
    };
    if language == Language::Cuda { cuda } else { opencl }
}
