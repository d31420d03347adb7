//! The names in the types of a kernel's parameters, by which reports show their values.

use super::{Flow, Lowering};
use crate::typeck::definitions::name_of;
use crate::typeck::ty::{Kind, Primitive, Ty};
use twinkernel_ir::{Naming, Variant};

impl Lowering<'_> {
    /// `ty` can travel to a device.
    pub(super) fn naming(&mut self, ty: &Ty) -> Flow<Naming> {
        let layout = self.layout(ty)?;
        let mut parts = layout.parts.iter().skip(usize::from(layout.variant_count() > 0));
        let mut variant = |this: &mut Self, name: String, fields: Vec<Option<String>>| {
            let fields =
                fields.into_iter().zip(&mut parts).map(|(name, ty)| Ok((name, this.naming(ty)?)));
            Ok(Variant { name, fields: fields.collect::<Flow<_>>()? })
        };
        Ok(match ty.kind() {
            Kind::Primitive(Primitive::Char) => Naming::Char,
            Kind::Primitive(wide @ (Primitive::U128 | Primitive::I128)) => {
                Naming::Int128 { is_signed: wide == Primitive::I128 }
            }
            Kind::Array => Naming::Array(Box::new(self.naming(&ty.element())?)),
            Kind::Tuple => {
                Naming::Struct(variant(self, String::new(), vec![None; ty.parts().len()])?)
            }
            Kind::Adt(id) if !self.is_atomic(ty) => {
                let (definition, mut variants) = (self.definitions.get(id), Vec::new());
                for written in definition.variants() {
                    let name = if definition.is_enum() {
                        name_of(&written.ident)
                    } else {
                        definition.name.clone()
                    };
                    let fields =
                        written.fields.iter().map(|field| field.ident.as_ref().map(name_of));
                    variants.push(variant(self, name, fields.collect())?);
                }
                match definition.is_enum() {
                    true => Naming::Enum(variants),
                    false => variants.pop().map_or(Naming::Plain, Naming::Struct),
                }
            }
            _ => Naming::Plain,
        })
    }
}
