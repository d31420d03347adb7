//! The naga type in which a thread holds a value.
//!
//! 8- and 16-bit integers are extended to 32 bits. naga has no empty types, so a `u32` that is
//! always zero stands for them. A 64-bit type that the dialect lacks is held as its bits: in a `u64`,
//! or else in a `vec2<u32>`, which has the same layout.

use super::{NOWHERE, Shader};
use crate::passes::WideTypes;
use naga::{ArraySize, Handle, TypeInner};
use std::num::NonZeroU32;
use twinkernel_ir::{Scalar, Type};

/// The type that holds a scalar.
pub fn widened(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::U8 | Scalar::U16 => Scalar::U32,
        Scalar::I8 | Scalar::I16 => Scalar::I32,
        _ => scalar,
    }
}

/// The unsigned integer that is as wide as what holds a scalar.
pub fn unsigned(scalar: Scalar) -> Scalar {
    if scalar.size() == 8 { Scalar::U64 } else { Scalar::U32 }
}

/// Whether the naga type has the device layout, so that a buffer can be a plain array of it.
pub fn is_native(ty: &Type) -> bool {
    match ty {
        Type::Scalar(scalar) => scalar.size() >= 4,
        Type::Array(element, len) => *len > 0 && is_native(element),
        Type::Struct(fields) => !fields.is_empty() && fields.iter().all(is_native),
    }
}

impl Shader<'_> {
    /// Whether a scalar is held as two words.
    pub fn is_pair(&self, scalar: Scalar) -> bool {
        scalar.size() == 8 && self.dialect.wide_types == WideTypes::None
    }

    /// The integer that holds an `f64` which the dialect lacks. Any other type stands for itself.
    pub(super) fn stand_in(&self, scalar: Scalar) -> Scalar {
        let is_lacking = scalar == Scalar::F64 && self.dialect.wide_types < WideTypes::All;
        if is_lacking { Scalar::U64 } else { scalar }
    }

    pub fn scalar(&mut self, scalar: Scalar) -> naga::Scalar {
        let scalar = self.stand_in(scalar);
        let held = match widened(scalar) {
            Scalar::Bool => naga::Scalar::BOOL,
            Scalar::I32 => naga::Scalar::I32,
            Scalar::F32 => naga::Scalar::F32,
            Scalar::U64 => naga::Scalar::U64,
            Scalar::I64 => naga::Scalar::I64,
            Scalar::F64 => naga::Scalar::F64,
            _ => naga::Scalar::U32,
        };
        if scalar == Scalar::F64 && !self.interface.needs.float64 {
            self.interface.needs.float64 = true;
            // The writer enables `f64` only if it is among the module's types.
            self.add_type(TypeInner::Scalar(held));
        }
        self.interface.needs.int64 |= matches!(scalar, Scalar::U64 | Scalar::I64);
        held
    }

    pub fn ty(&mut self, ty: &Type) -> Handle<naga::Type> {
        if let Some(known) = self.types.get(ty) {
            return *known;
        }
        let handle = match ty {
            Type::Scalar(scalar) if self.is_pair(*scalar) => {
                self.interface.has_pairs = true;
                self.words_type(naga::VectorSize::Bi)
            }
            Type::Scalar(scalar) => {
                let held = self.scalar(*scalar);
                self.add_type(TypeInner::Scalar(held))
            }
            _ if ty.size() == 0 => self.word_type(),
            Type::Array(element, len) => {
                let element = self.ty(element);
                self.array_type(element, fixed_size(*len))
            }
            Type::Struct(fields) => {
                let fields = fields.iter().map(|field| ("field".into(), self.ty(field))).collect();
                self.struct_type("Fields", fields)
            }
        };
        self.types.insert(ty.clone(), handle);
        handle
    }

    pub fn word_type(&mut self) -> Handle<naga::Type> {
        self.ty(&Scalar::U32.into())
    }

    pub fn words_type(&mut self, size: naga::VectorSize) -> Handle<naga::Type> {
        self.add_type(TypeInner::Vector { size, scalar: naga::Scalar::U32 })
    }

    pub fn atomic_type(&mut self, scalar: Scalar) -> Handle<naga::Type> {
        self.interface.needs.atomic64 |= scalar.size() == 8;
        let held = self.scalar(scalar);
        self.add_type(TypeInner::Atomic(held))
    }

    pub fn array_type(&mut self, base: Handle<naga::Type>, size: ArraySize) -> Handle<naga::Type> {
        let stride = self.layout(base).to_stride();
        self.add_type(TypeInner::Array { base, size, stride })
    }

    pub fn struct_type(
        &mut self,
        name: &str,
        fields: Vec<(String, Handle<naga::Type>)>,
    ) -> Handle<naga::Type> {
        let mut members = Vec::with_capacity(fields.len());
        let (mut end, mut alignment) = (0, naga::proc::Alignment::ONE);
        for (name, ty) in fields {
            let layout = self.layout(ty);
            let offset = layout.alignment.round_up(end);
            members.push(naga::StructMember { name: Some(name), ty, binding: None, offset });
            (end, alignment) = (offset + layout.size, alignment.max(layout.alignment));
        }
        let inner = TypeInner::Struct { members, span: alignment.round_up(end) };
        self.module.types.insert(naga::Type { name: Some(name.into()), inner }, NOWHERE)
    }

    fn add_type(&mut self, inner: TypeInner) -> Handle<naga::Type> {
        self.module.types.insert(naga::Type { name: None, inner }, NOWHERE)
    }

    fn layout(&mut self, ty: Handle<naga::Type>) -> naga::proc::TypeLayout {
        self.layouter.update(self.module.to_ctx()).expect("the front end limits a type's size");
        self.layouter[ty]
    }
}

/// An array needs an element, even if nothing ever reaches it.
pub fn fixed_size(len: u32) -> ArraySize {
    ArraySize::Constant(NonZeroU32::new(len).unwrap_or(NonZeroU32::MIN))
}
