//! Types and their device layout.

use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// `usize` and `isize` arrive as `U64` and `I64`, but as `U32` and `I32` in a kernel's interface.
/// `f16` is a struct of its `U16` bits, and a 128-bit integer one of two `U64`s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Scalar {
    Bool,
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
}

impl Scalar {
    /// Bytes in a buffer, which is also the alignment.
    #[inline(always)]
    pub fn size(self) -> u32 {
        match self {
            Self::Bool | Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.size() * 8
    }

    #[inline(always)]
    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    #[inline(always)]
    pub fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32 | Self::U64)
    }

    pub fn is_integer(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    pub fn is_wide_integer(self) -> bool {
        matches!(self, Self::U64 | Self::I64)
    }

    /// The type's name in Rust.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::U8 => "u8",
            Self::U16 => "u16",
            Self::U32 => "u32",
            Self::U64 => "u64",
            Self::I8 => "i8",
            Self::I16 => "i16",
            Self::I32 => "i32",
            Self::I64 => "i64",
            Self::F32 => "f32",
            Self::F64 => "f64",
        }
    }
}

/// A structural type. Arrays and structs may be empty.
///
/// In a buffer, a type is laid out as `repr(C)` would, little-endian, with each scalar aligned to
/// its size. Any non-zero byte is a true `Bool`.
///
/// A Rust enum is a struct of a `U32` tag, which is the variant's position, and then the fields of
/// every variant in order. A tag past the last variant means the last variant.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Type {
    Scalar(Scalar),
    Array(Arc<Type>, u32),
    Struct(Arc<[Type]>),
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Self {
        Self::Scalar(scalar)
    }
}

impl Type {
    pub fn as_scalar(&self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar) => Some(*scalar),
            _ => None,
        }
    }

    pub fn align(&self) -> u32 {
        match self {
            Self::Scalar(scalar) => scalar.size(),
            Self::Array(element, _) => element.align(),
            Self::Struct(fields) => fields.iter().map(Self::align).max().unwrap_or(1),
        }
    }

    /// Bytes in a buffer, padding included. The front end refuses types that are too large.
    pub fn size(&self) -> u32 {
        match self {
            Self::Scalar(scalar) => scalar.size(),
            Self::Array(element, len) => element.size() * len,
            Self::Struct(fields) => end_of(fields).next_multiple_of(self.align()),
        }
    }

    /// The type of a struct's field or of an array's element. A scalar is its own only part.
    pub fn part(&self, index: u32) -> &Type {
        match self {
            Self::Scalar(_) => self,
            Self::Array(element, _) => element,
            Self::Struct(fields) => &fields[index as usize],
        }
    }

    /// How many fields or elements there are.
    pub fn part_count(&self) -> u32 {
        match self {
            Self::Scalar(_) => 1,
            Self::Array(_, len) => *len,
            Self::Struct(fields) => fields.len() as u32,
        }
    }

    /// Where [`part`](Self::part) starts, in bytes.
    pub fn offset_of(&self, index: u32) -> u32 {
        match self {
            Self::Scalar(_) => 0,
            Self::Array(element, _) => element.size() * index,
            Self::Struct(fields) => {
                end_of(&fields[..index as usize]).next_multiple_of(self.part(index).align())
            }
        }
    }

    /// Whether some scalar in it is `wanted`.
    pub fn holds(&self, wanted: &impl Fn(Scalar) -> bool) -> bool {
        match self {
            Self::Scalar(scalar) => wanted(*scalar),
            Self::Array(element, _) => element.holds(wanted),
            Self::Struct(fields) => fields.iter().any(|field| field.holds(wanted)),
        }
    }

    /// How many scalars a value holds.
    pub fn scalar_count(&self) -> u32 {
        match self {
            Self::Scalar(_) => 1,
            Self::Array(element, len) => element.scalar_count() * len,
            Self::Struct(fields) => fields.iter().map(Self::scalar_count).sum(),
        }
    }
}

fn end_of(fields: &[Type]) -> u32 {
    fields.iter().fold(0, |end, field| end.next_multiple_of(field.align()) + field.size())
}
