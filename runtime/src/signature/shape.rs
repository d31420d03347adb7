//! Compares the type that source text declares with a Rust type, number by number.

use twinkernel_ir::{Scalar, Type};

/// Where a declared type has its numbers.
#[derive(Clone)]
pub(crate) enum Shape {
    Number(Scalar),
    /// Of so many bytes, signed or not.
    #[cfg(feature = "__native")]
    Integer(usize),
    /// So many bytes, of which nothing more is known.
    #[cfg(feature = "__native")]
    Any(usize),
    Array {
        element: Box<Shape>,
        stride: usize,
        len: usize,
    },
    /// Each field with its offset.
    Struct(Vec<(usize, Shape)>),
}

impl Shape {
    #[cfg(feature = "rust-source")]
    pub fn of(ty: &Type) -> Self {
        let field = |index| (ty.offset_of(index) as usize, Self::of(ty.part(index)));
        match ty {
            Type::Scalar(Scalar::Bool) => Self::Number(Scalar::U8),
            Type::Scalar(scalar) => Self::Number(*scalar),
            Type::Array(element, len) => Self::of(element).times(element.size(), *len),
            Type::Struct(_) => Self::Struct((0..ty.part_count()).map(field).collect()),
        }
    }

    pub fn times(self, stride: u32, len: u32) -> Self {
        Self::Array { element: Box::new(self), stride: stride as usize, len: len as usize }
    }

    /// The bytes that are not padding.
    pub fn filled_bytes(&self) -> usize {
        match self {
            Self::Number(scalar) => scalar.size() as usize,
            #[cfg(feature = "__native")]
            Self::Integer(size) | Self::Any(size) => *size,
            Self::Array { element, len, .. } => element.filled_bytes().saturating_mul(*len),
            Self::Struct(fields) => {
                fields.iter().fold(0, |sum, (_, field)| sum.saturating_add(field.filled_bytes()))
            }
        }
    }

    /// Where the last number ends.
    pub fn end(&self) -> usize {
        match self {
            Self::Number(scalar) => scalar.size() as usize,
            #[cfg(feature = "__native")]
            Self::Integer(size) | Self::Any(size) => *size,
            Self::Array { len: 0, .. } => 0,
            Self::Array { element, stride, len } => stride * (len - 1) + element.end(),
            Self::Struct(fields) => {
                fields.iter().map(|(at, field)| at + field.end()).max().unwrap_or(0)
            }
        }
    }

    /// Whether values of `given`, one after another, have each number of this shape at `offset`.
    /// With `packs`, narrower integers may stand in a `u32`.
    pub fn is_in(&self, given: &Type, offset: usize, packs: bool) -> bool {
        let size = given.size() as usize;
        let found = || offset.checked_rem(size).and_then(|at| number_at(given, at as u32));
        match self {
            #[cfg(feature = "__native")]
            Self::Integer(size) => {
                found().is_some_and(|it| !it.is_float() && it.size() as usize == *size)
            }
            #[cfg(feature = "__native")]
            Self::Any(_) => true,
            Self::Number(wanted) => {
                let is_packed = packs && *wanted == Scalar::U32;
                found().is_some_and(|found| found == *wanted || is_packed && found.size() < 4)
            }
            // Once an element starts where a given value does, the rest is the same again.
            Self::Array { element, stride, len } => (0..*len)
                .take_while(|&index| index == 0 || !(index * stride).is_multiple_of(size))
                .all(|index| element.is_in(given, offset + index * stride, packs)),
            Self::Struct(fields) => {
                fields.iter().all(|(at, field)| field.is_in(given, offset + at, packs))
            }
        }
    }
}

fn number_at(ty: &Type, offset: u32) -> Option<Scalar> {
    match ty {
        Type::Scalar(scalar) => (offset == 0).then_some(*scalar),
        Type::Array(element, _) => number_at(element, offset.checked_rem(element.size())?),
        Type::Struct(_) => (0..ty.part_count()).find_map(|index| {
            let (part, within) = (ty.part(index), offset.checked_sub(ty.offset_of(index))?);
            (within < part.size()).then(|| number_at(part, within))?
        }),
    }
}
