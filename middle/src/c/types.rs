//! Declares the IR's types as C structs with the device layout.

use super::out::{Emit, Out};
use std::collections::HashMap;
use twinkernel_ir::{Scalar, Type};

/// The widest load that a GPU has.
pub const WIDEST_ACCESS: u32 = 16;

#[derive(Default)]
pub struct Types {
    pub declarations: Out,
    names: HashMap<Type, String>,
    slots: HashMap<Type, String>,
}

impl Types {
    /// The type of a value. It must have some bytes, since C has no type without.
    pub fn value(&mut self, ty: &Type) -> String {
        if *ty == Scalar::Bool.into() { "bool".into() } else { self.stored(ty) }
    }

    /// The type in a struct, an array or a buffer, where a `bool` may be any byte.
    pub fn stored(&mut self, ty: &Type) -> String {
        let (kind, members) = match ty {
            Type::Scalar(Scalar::Bool) => return "u8".into(),
            Type::Scalar(scalar) => return scalar.name().into(),
            _ if self.names.contains_key(ty) => return self.names[ty].clone(),
            Type::Array(element, len) => {
                ("Array", vec![format!("{} e[{len}];", self.stored(element))])
            }
            Type::Struct(fields) => ("Struct", self.members(fields, ty.size())),
        };
        let name = format!("{kind}{}", self.names.len());
        self.declare(&name, "", &members);
        self.names.insert(ty.clone(), name.clone());
        name
    }

    /// All padding is written out, since a field with no bytes may still have an alignment.
    fn members(&mut self, fields: &[Type], size: u32) -> Vec<String> {
        let padding =
            |from: u32, to: u32| (from < to).then(|| format!("u8 pad{from}[{}];", to - from));
        let (mut members, mut written, mut end) = (Vec::new(), 0, 0u32);
        for (index, field) in fields.iter().enumerate() {
            let start = end.next_multiple_of(field.align());
            end = start + field.size();
            if end > start {
                members.extend(padding(written, start));
                members.push(format!("{} f{index};", self.stored(field)));
                written = end;
            }
        }
        members.extend(padding(written, size));
        members
    }

    /// The type of a memory's element, and what leads from one to its value. Each element starts at
    /// a multiple of its size, and a compiler that is told so loads it in few instructions.
    pub fn slot(&mut self, element: &Type) -> (String, &'static str) {
        let (stored, alignment) = (self.stored(element), 1 << element.size().trailing_zeros());
        let alignment = WIDEST_ACCESS.min(alignment);
        if alignment <= element.align() {
            return (stored, "");
        }
        let name = format!("Aligned{stored}");
        if self.slots.insert(element.clone(), name.clone()).is_none() {
            self.declare(&name, &format!(" ALIGNED({alignment})"), &[format!("{stored} value;")]);
        }
        (name, ".value")
    }

    fn declare(&mut self, name: &str, attribute: &str, members: &[String]) {
        let body = |out: &mut Out| members.iter().for_each(|member| out.line(member));
        self.declarations.braces(format!("typedef struct{attribute}"), body, &format!(" {name};"));
        self.declarations.blank_line();
    }
}

/// What leads from a value to one of its parts.
pub fn part(whole: &Type, index: impl std::fmt::Display) -> String {
    if matches!(whole, Type::Array(..)) { format!(".e[{index}]") } else { format!(".f{index}") }
}
