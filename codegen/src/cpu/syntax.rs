//! How values, types and literals are spelled in generated code.

use twinkernel_ir::{Literal, Scalar, Type};

pub const LANES: u32 = 16;

/// Forced inlining would only make an unoptimised build slow and its stack frames huge.
pub const INLINE: &str = "#[cfg_attr(not(debug_assertions), inline(always))]";

/// How a value is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// As in Rust, and the same for all running lanes. All of scalar code is like this.
    Uniform,
    /// A 32-bit integer that grows by one from lane to lane, held as that of the first.
    Consecutive,
    /// With a vector in place of each scalar.
    Varying,
}

/// An expression, with the shape and type of its result.
///
/// As an operand it is a name, a literal or a part of one, which is cheap to repeat and binds as
/// tightly as a method call. Anything else is bound to a name before its first use.
#[derive(Clone, Debug)]
pub struct Value {
    pub text: String,
    pub shape: Shape,
    pub ty: Type,
}

impl Value {
    pub fn new(text: impl Into<String>, shape: Shape, ty: impl Into<Type>) -> Self {
        Self { text: text.into(), shape, ty: ty.into() }
    }

    pub fn literal(value: impl Into<Literal>) -> Self {
        let value = value.into();
        Self::new(literal(value), Shape::Uniform, value.scalar())
    }

    pub fn is_uniform(&self) -> bool {
        self.shape == Shape::Uniform
    }

    pub fn scalar(&self) -> Scalar {
        self.ty.as_scalar().expect("the operation takes scalars")
    }

    /// This scalar as a vector.
    pub fn vector(&self) -> String {
        let (text, scalar) = (&self.text, self.scalar());
        match self.shape {
            Shape::Uniform => format!("{}::splat(simd, {text})", vector_name(scalar)),
            Shape::Consecutive if scalar == Scalar::U32 => format!("U32::ramp(simd, {text})"),
            Shape::Consecutive => format!("I32::from_bits(U32::ramp(simd, {text} as u32))"),
            Shape::Varying => text.clone(),
        }
    }

    /// This scalar in one lane.
    pub fn in_lane(&self, lane: &str) -> Self {
        let text = match self.shape {
            Shape::Uniform => self.text.clone(),
            Shape::Consecutive => format!("{}.wrapping_add({lane} as _)", self.text),
            Shape::Varying => format!("{}.at({lane})", self.text),
        };
        Self::new(text, Shape::Uniform, self.ty.clone())
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

pub fn vector_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "Mask",
        Scalar::U8 => "U8",
        Scalar::U16 => "U16",
        Scalar::U32 => "U32",
        Scalar::U64 => "U64",
        Scalar::I8 => "I8",
        Scalar::I16 => "I16",
        Scalar::I32 => "I32",
        Scalar::I64 => "I64",
        Scalar::F32 => "F32",
        Scalar::F64 => "F64",
    }
}

fn literal(value: Literal) -> String {
    let name = value.scalar().name();
    let text = match value.scalar() {
        Scalar::Bool => return (value.bits() != 0).to_string(),
        scalar if scalar.is_integer() => format!("{}{name}", value.integer()),
        _ if !value.float().is_finite() => return format!("{name}::from_bits({})", value.bits()),
        Scalar::F32 => format!("{:?}f32", value.float() as f32),
        _ => format!("{:?}f64", value.float()),
    };
    if text.starts_with('-') { format!("({text})") } else { text }
}

pub fn type_name(ty: &Type, shape: Shape) -> String {
    spell(ty, &|scalar| match shape {
        Shape::Varying => format!("{}<S>", vector_name(scalar)),
        _ => scalar.name().to_owned(),
    })
}

pub fn zero(ty: &Type, shape: Shape) -> String {
    spell(ty, &|scalar| {
        let zero = Value::literal(Literal::zero(scalar));
        if shape == Shape::Varying { zero.vector() } else { zero.text }
    })
}

/// Structs become tuples, whose types and values have the same syntax, as those of arrays do.
fn spell(ty: &Type, leaf: &dyn Fn(Scalar) -> String) -> String {
    match ty {
        Type::Scalar(scalar) => leaf(*scalar),
        Type::Array(element, len) => format!("[{}; {len}]", spell(element, leaf)),
        Type::Struct(fields) => tuple(fields.iter().map(|field| spell(field, leaf))),
    }
}

pub fn tuple(parts: impl Iterator<Item = String>) -> String {
    let parts: Vec<_> = parts.collect();
    format!("({}{})", parts.join(", "), if parts.len() == 1 { "," } else { "" })
}

pub fn list(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}

/// The type of a call that has no result.
pub fn unit_type() -> Type {
    Type::Struct([].into())
}
