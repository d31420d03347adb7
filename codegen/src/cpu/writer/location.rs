//! Loads and stores of any type, which come down to those of its scalars.

use super::Writer;
use super::memory::Element;
use crate::cpu::cost::time;
use crate::cpu::syntax::{Shape, Value, zero};
use std::fmt::Write;
use twinkernel_ir::{MemorySpace, Place, Root, Scalar, Step, Type};

/// A place, with its operands as generated code.
#[derive(Clone)]
pub struct Location {
    pub(super) base: Base,
    pub(super) path: Vec<Hop>,
}

#[derive(Clone)]
pub(super) enum Base {
    /// A store leaves the lanes that are not running alone only if it `blends`.
    Variable {
        value: Value,
        blends: bool,
    },
    Element(Element),
}

#[derive(Clone)]
pub(super) enum Hop {
    Field(u32),
    Index(Value),
}

impl Location {
    pub(super) fn variable(value: Value, blends: bool) -> Self {
        Self { base: Base::Variable { value, blends }, path: Vec::new() }
    }

    /// An element of one of a map's columns. Lanes past the last item are past the column too.
    pub fn item(view: String, index: Value, ty: Type) -> Self {
        let element = Element { view, index, ty, is_small: false, stores_all_lanes: true };
        Self { base: Base::Element(element), path: Vec::new() }
    }

    pub(super) fn has_uniform_indices(&self) -> bool {
        let is_uniform = |hop: &Hop| !matches!(hop, Hop::Index(index) if !index.is_uniform());
        self.path.iter().all(is_uniform)
            && !matches!(&self.base, Base::Element(element) if !element.index.is_uniform())
    }

    /// The same place for the lane `_i` alone.
    pub(super) fn in_lane(&self) -> Self {
        let mut location = self.clone();
        if let Base::Element(element) = &mut location.base {
            element.index = element.index.in_lane("_i");
        }
        for hop in &mut location.path {
            if let Hop::Index(index) = hop {
                *index = index.in_lane("_i");
            }
        }
        location
    }

    fn join(&self, path: &[Hop]) -> Self {
        Self { base: self.base.clone(), path: [&self.path, path].concat() }
    }
}

/// A part of a value. The indices are uniform.
fn part(whole: &Value, path: &[Hop], ty: impl Into<Type>) -> Value {
    let mut text = whole.text.clone();
    for hop in path {
        let _ = match hop {
            Hop::Field(field) => write!(text, ".{field}"),
            Hop::Index(index) => write!(text, "[{index} as usize]"),
        };
    }
    Value::new(text, whole.shape, ty)
}

impl Writer<'_> {
    pub(super) fn locate(&self, place: &Place) -> Location {
        let program = self.unit.program;
        let whole = |view: String, ty: &Type| {
            let (index, ty) = (Value::literal(0u32), ty.clone());
            Base::Element(Element { view, index, ty, is_small: true, stores_all_lanes: false })
        };
        let mut path = Vec::new();
        let base = match place.root {
            Root::Local(local) => {
                let variable = self.variables[local.index()].as_ref().expect("locals are declared");
                Base::Variable {
                    value: variable.value.clone(),
                    blends: self.must_blend(local, variable),
                }
            }
            Root::Constant(id) => {
                whole(format!("Memory::of(_C{})", id.0), &program.constants[id.index()].ty)
            }
            Root::Uniform(id) => match program.uniforms[id.index()].ty {
                Type::Scalar(scalar) if scalar.size() > 1 => {
                    let value = Value::new(format!("_e.u{}", id.0), Shape::Uniform, scalar);
                    Base::Variable { value, blends: false }
                }
                _ => {
                    path.push(Hop::Field(id.0));
                    whole("_e.u".to_owned(), &self.unit.uniforms)
                }
            },
            Root::Element { memory: id, index, .. } => {
                let memory = &program.memories[id.index()];
                Base::Element(Element {
                    view: format!("_e.m{}", id.0),
                    index: self.operand(index),
                    ty: memory.element.clone(),
                    is_small: matches!(memory.space, MemorySpace::Shared { .. }),
                    stores_all_lanes: false,
                })
            }
        };
        path.extend(place.steps.iter().map(|step| match step {
            Step::Field(field) => Hop::Field(*field),
            Step::Index(index) => Hop::Index(self.operand(*index)),
        }));
        Location { base, path }
    }

    /// The result's text is to be used once and at once, unless it is an aggregate's.
    pub fn load(&mut self, from: &Location, ty: &Type) -> Value {
        let is_uniform = from.has_uniform_indices();
        match (&from.base, ty) {
            (Base::Variable { value, .. }, _) if is_uniform => part(value, &from.path, ty.clone()),
            (Base::Variable { value, .. }, Type::Scalar(scalar)) => {
                self.by_lane(*scalar, |writer| {
                    writer.charge(time::SCALAR);
                    part(value, &from.in_lane().path, *scalar).in_lane("_i").text
                })
            }
            (Base::Element(_), Type::Scalar(scalar)) => self.load_element(from, *scalar),
            _ => {
                let shape = if is_uniform { Shape::Uniform } else { Shape::Varying };
                self.build(ty, shape, |writer, path, scalar| {
                    writer.load(&from.join(path), &scalar.into()).text
                })
            }
        }
    }

    pub fn store(&mut self, to: &Location, value: &Value) {
        let is_uniform = to.has_uniform_indices();
        match (&to.base, &value.ty) {
            (Base::Variable { value: whole, blends }, ty)
                if is_uniform && (whole.is_uniform() || !blends) =>
            {
                let value = self.reshape(value, whole.shape);
                self.line(format_args!("{}={value};", part(whole, &to.path, ty.clone())));
            }
            (Base::Variable { value: whole, .. }, Type::Scalar(scalar)) if is_uniform => {
                let old = part(whole, &to.path, *scalar);
                self.charge(time::VECTOR);
                self.line(format_args!("{old}={}.select(_m,{old});", value.vector()));
            }
            (Base::Variable { value: whole, .. }, Type::Scalar(scalar)) => {
                self.each_lane(|writer| {
                    let lanes = part(whole, &to.in_lane().path, *scalar);
                    writer.charge(time::SCALAR);
                    writer.line(format_args!("{lanes}.put(_i,{});", value.in_lane("_i")));
                })
            }
            (Base::Element(_), Type::Scalar(_)) => self.store_element(to, value),
            (_, ty) => self.each_scalar(ty, &mut Vec::new(), &mut |writer, path, scalar| {
                writer.store(&to.join(path), &part(value, path, scalar));
            }),
        }
    }

    /// The value as `Varying`, or as `Uniform` if the running lanes are known to agree.
    pub(super) fn reshape(&mut self, value: &Value, shape: Shape) -> Value {
        match (shape, &value.ty) {
            _ if value.shape == shape => value.clone(),
            (Shape::Uniform, _) => self.in_lane(value, "_m.first()"),
            (_, Type::Scalar(scalar)) => Value::new(value.vector(), shape, *scalar),
            (_, ty) => self.build(ty, shape, |_, path, scalar| part(value, path, scalar).vector()),
        }
    }

    pub(super) fn in_lane(&mut self, value: &Value, lane: &str) -> Value {
        if value.is_uniform() || value.ty.as_scalar().is_some() {
            return value.in_lane(lane);
        }
        self.build(&value.ty, Shape::Uniform, |_, path, scalar| {
            part(value, path, scalar).in_lane(lane).text
        })
    }

    /// Sets the lane `_i` of a varying variable.
    pub(super) fn put_lane(&mut self, lanes: &Value, value: &Value) {
        self.each_scalar(&value.ty, &mut Vec::new(), &mut |writer, path, scalar| {
            let (lanes, value) = (part(lanes, path, scalar), part(value, path, scalar));
            writer.line(format_args!("{lanes}.put(_i,{value});"));
        });
    }

    /// An aggregate with an expression for each scalar.
    fn build(
        &mut self,
        ty: &Type,
        shape: Shape,
        mut scalar_at: impl FnMut(&mut Self, &[Hop], Scalar) -> String,
    ) -> Value {
        let whole = self.temporary(zero(ty, shape), shape, ty.clone());
        self.each_scalar(ty, &mut Vec::new(), &mut |writer, path, scalar| {
            let value = scalar_at(writer, path, scalar);
            writer.line(format_args!("{}={value};", part(&whole, path, scalar)));
        });
        whole
    }

    /// Writes what `visit` writes for each scalar of a type, with a loop for each array.
    fn each_scalar(
        &mut self,
        ty: &Type,
        path: &mut Vec<Hop>,
        visit: &mut dyn FnMut(&mut Self, &[Hop], Scalar),
    ) {
        match ty {
            _ if ty.size() == 0 => {}
            Type::Scalar(scalar) => visit(self, path, *scalar),
            Type::Struct(fields) => {
                for (field, ty) in (0..).zip(fields.iter()) {
                    path.push(Hop::Field(field));
                    self.each_scalar(ty, path, visit);
                    path.pop();
                }
            }
            Type::Array(element, len) => {
                let index = Value::new(format!("_a{}", self.fresh()), Shape::Uniform, Scalar::U32);
                self.line(format_args!("for {index} in 0..{len}u32{{"));
                self.scale(*len as f32);
                path.push(Hop::Index(index));
                self.each_scalar(element, path, visit);
                path.pop();
                self.scale(1.0 / *len as f32);
                self.text.push('}');
            }
        }
    }
}
