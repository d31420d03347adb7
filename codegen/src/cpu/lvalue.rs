//! Places of the IR, with their operands as generated code.

use super::syntax::{Shape, Value};
use twinkernel_ir::Type;

#[derive(Clone)]
pub struct Lvalue {
    pub base: Base,
    pub path: Vec<Projection>,
}

#[derive(Clone)]
pub enum Base {
    /// If it `is_masked`, a store must leave the lanes alone that are not running.
    Variable {
        value: Value,
        is_masked: bool,
    },
    Element(Element),
}

/// An element of bytes in device layout.
#[derive(Clone)]
pub struct Element {
    /// The runtime's `Memory`.
    pub memory: String,
    pub index: Value,
    pub ty: Type,
    pub kind: MemoryKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MemoryKind {
    /// A buffer that is only read.
    Table,
    Writable,
    /// A map's input or output. Lanes that are not running are past its end.
    Column,
    /// A constant, the uniforms or shared memory, whose scalars a `u32` can count.
    Small,
}

#[derive(Clone)]
pub enum Projection {
    Field(u32),
    Index(Value),
}

impl Lvalue {
    pub fn variable(value: Value, is_masked: bool) -> Self {
        Self { base: Base::Variable { value, is_masked }, path: Vec::new() }
    }

    pub fn element(memory: String, index: Value, ty: Type, kind: MemoryKind) -> Self {
        Self { base: Base::Element(Element { memory, index, ty, kind }), path: Vec::new() }
    }

    pub fn item(column: String, index: Value, ty: Type) -> Self {
        Self::element(column, index, ty, MemoryKind::Column)
    }

    /// The one element of a constant, or of the uniforms.
    pub fn only_element(memory: String, ty: Type) -> Self {
        Self::element(memory, Value::literal(0u32), ty, MemoryKind::Small)
    }

    pub fn as_element(&self) -> &Element {
        let Base::Element(element) = &self.base else {
            unreachable!("a variable is not in memory")
        };
        element
    }

    pub fn has_uniform_indices(&self) -> bool {
        let varies =
            |step: &Projection| matches!(step, Projection::Index(index) if !index.is_uniform());
        !self.path.iter().any(varies)
            && !matches!(&self.base, Base::Element(element) if !element.index.is_uniform())
    }

    /// The same place for `lane` alone, in a loop over the running lanes.
    pub fn in_lane(&self) -> Self {
        let mut lvalue = self.clone();
        if let Base::Element(element) = &mut lvalue.base {
            element.index = element.index.in_lane("lane");
        }
        for step in &mut lvalue.path {
            if let Projection::Index(index) = step {
                *index = index.in_lane("lane");
            }
        }
        lvalue
    }

    pub fn join(&self, path: &[Projection]) -> Self {
        Self { base: self.base.clone(), path: [&self.path, path].concat() }
    }
}

/// The part of a variable at the end of a path whose indices are uniform.
pub fn project(whole: &Value, path: &[Projection], ty: impl Into<Type>) -> Value {
    let mut text = whole.text.clone();
    for step in path {
        text += &match step {
            Projection::Field(field) => format!(".{field}"),
            Projection::Index(index) => {
                assert_eq!(index.shape, Shape::Uniform, "lanes index a variable one by one");
                format!("[{index} as usize]")
            }
        };
    }
    Value::new(text, whole.shape, ty)
}
