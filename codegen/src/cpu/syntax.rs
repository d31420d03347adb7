//! How types, literals and zeros are spelled in generated code.
//!
//! Every name that generated code binds starts with an underscore, to keep clear of users' items:
//!
//! | Name | What |
//! |---|---|
//! | `_v3`, `_x3`, `_a3` | a value, a local, a temporary |
//! | `_u3` | the scalar copy of a varying local |
//! | `_e`, `_t`, `_l` | the uniforms and memories, the thread, the instruction set |
//! | `_m`, `_w3` | the running lanes, and those that wait at the end of frame `'f3` |
//! | `_i` | one lane, in a loop over the running ones |

use twinkernel_ir::{Constant, Literal, Scalar, Type};

pub const LANES: u32 = 16;

/// Forced inlining would only make an unoptimised build slow and its stack frames huge.
pub const INLINE: &str = "#[cfg_attr(not(debug_assertions),inline(always))]";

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

/// An expression that is cheap to repeat and binds as tightly as a method call.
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
            Shape::Uniform => format!("{}::splat(_l,{text})", vector_name(scalar)),
            Shape::Consecutive if scalar == Scalar::U32 => format!("U32::ramp(_l,{text})"),
            Shape::Consecutive => format!("I32::from_bits(U32::ramp(_l,{text} as u32))"),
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

pub fn literal(value: Literal) -> String {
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
        Shape::Varying => format!("{}<L>", vector_name(scalar)),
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
        Type::Array(element, len) => format!("[{};{len}]", spell(element, leaf)),
        Type::Struct(fields) => tuple(fields.iter().map(|field| spell(field, leaf))),
    }
}

pub fn tuple(parts: impl Iterator<Item = String>) -> String {
    format!("({})", list(parts))
}

/// Each part with a comma after it.
pub fn list(parts: impl Iterator<Item = String>) -> String {
    parts.map(|part| part + ",").collect()
}

/// A byte string of the constant in device layout, which is one token however large it is.
pub fn byte_string(constant: &Constant) -> String {
    fn write(ty: &Type, scalars: &mut std::slice::Iter<'_, Literal>, bytes: &mut [u8]) {
        if let Type::Scalar(scalar) = ty {
            let bits = scalars.next().map_or(0, |literal| literal.bits());
            let size = scalar.size() as usize;
            return bytes[..size].copy_from_slice(&bits.to_le_bytes()[..size]);
        }
        if ty.size() > 0 {
            for part in 0..ty.part_count() {
                write(ty.part(part), scalars, &mut bytes[ty.offset_of(part) as usize..]);
            }
        }
    }
    let mut bytes = vec![0; constant.ty.size() as usize];
    write(&constant.ty, &mut constant.scalars.iter(), &mut bytes);
    format!("b\"{}\"", bytes.escape_ascii())
}
