//! Loads and stores of any type, which come down to those of its scalars.

use super::{Writer, zeros};
use crate::cpu::args::preloaded;
use crate::cpu::cost::time;
use crate::cpu::lvalue::{Base, Lvalue, MemoryKind, Projection, project};
use crate::cpu::names::UNIFORM_BYTES;
use crate::cpu::out::Emit;
use crate::cpu::syntax::{Shape, Value};
use twinkernel_ir::{MemoryId, MemorySpace, Place, Root, Scalar, Step, Type, UniformId};

impl Writer<'_> {
    pub(super) fn lvalue(&self, place: &Place) -> Lvalue {
        let program = self.kernel.program;
        let mut lvalue = match place.root {
            Root::Local(local) => self.local_lvalue(local),
            Root::Constant(id) => {
                let ty = program.constants[id.index()].ty.clone();
                Lvalue::only_element(format!("Memory::constant(CONSTANT{})", id.0), ty)
            }
            Root::Private(_) => unreachable!("only the passes for a GPU make private variables"),
            Root::Uniform(id) => self.uniform_lvalue(id),
            Root::Element { memory: id, index, .. } => {
                let memory = &program.memories[id.index()];
                let kind = match memory.space {
                    MemorySpace::Shared { .. } => MemoryKind::Small,
                    MemorySpace::Table => MemoryKind::Table,
                    MemorySpace::Writable => MemoryKind::Writable,
                };
                Lvalue::element(self.memory(id), self.operand(index), memory.element.clone(), kind)
            }
        };
        lvalue.path.extend(place.steps.iter().map(|step| match step {
            Step::Field(field) => Projection::Field(*field),
            Step::Index(index) => Projection::Index(self.operand(*index)),
        }));
        lvalue
    }

    fn uniform_lvalue(&self, id: UniformId) -> Lvalue {
        match preloaded(&self.kernel.program.uniforms[id.index()].ty) {
            Some(scalar) => {
                let field = format!("args.{}", self.kernel.names.uniforms[id.index()]);
                Lvalue::variable(Value::new(field, Shape::Uniform, scalar), false)
            }
            None => {
                Lvalue::only_element(format!("args.{UNIFORM_BYTES}"), self.kernel.uniforms.clone())
                    .join(&[Projection::Field(id.0)])
            }
        }
    }

    pub(super) fn memory(&self, id: MemoryId) -> String {
        format!("args.{}", self.kernel.names.memories[id.index()])
    }

    /// The result is to be used once and at once.
    pub fn load(&mut self, from: &Lvalue, ty: &Type) -> Value {
        if let Some(elements) = self.load_elements(from) {
            return elements;
        }
        let is_uniform = from.has_uniform_indices();
        match (&from.base, ty) {
            (Base::Variable { value, .. }, _) if is_uniform => {
                project(value, &from.path, ty.clone())
            }
            // Each lane picks another vector of the array, and takes its own part of that.
            (Base::Variable { value, .. }, Type::Scalar(scalar)) => {
                self.by_lane(*scalar, |writer| {
                    writer.charge(time::SCALAR);
                    project(value, &from.in_lane().path, *scalar).in_lane("lane").text
                })
            }
            (Base::Element(_), Type::Scalar(scalar)) => self.load_element(from, *scalar),
            _ => {
                let shape = if is_uniform { Shape::Uniform } else { Shape::Varying };
                self.assemble(ty, shape, |writer, path, scalar| {
                    writer.load(&from.join(path), &scalar.into()).text
                })
            }
        }
    }

    pub fn store(&mut self, to: &Lvalue, value: &Value) {
        if self.store_elements(to, value) {
            return;
        }
        let is_uniform = to.has_uniform_indices();
        match (&to.base, &value.ty) {
            (Base::Variable { value: whole, is_masked }, ty)
                if is_uniform && (whole.is_uniform() || !is_masked) =>
            {
                let value = self.reshape(value, whole.shape);
                writeln!(self, "{} = {value};", project(whole, &to.path, ty.clone()));
            }
            (Base::Variable { value: whole, .. }, Type::Scalar(scalar)) if is_uniform => {
                let old = project(whole, &to.path, *scalar);
                self.charge(time::VECTOR);
                writeln!(self, "{old} = {}.select(mask, {old});", value.vector());
            }
            (Base::Variable { value: whole, .. }, Type::Scalar(scalar)) => {
                self.each_lane(|writer| {
                    writer.charge(time::SCALAR);
                    let vector = project(whole, &to.in_lane().path, *scalar);
                    writer.put_lane(&vector, &value.in_lane("lane"));
                });
            }
            (Base::Element(_), Type::Scalar(_)) => self.store_element(to, value),
            (_, ty) => self.each_scalar(ty, &mut Vec::new(), &mut |writer, path, scalar| {
                writer.store(&to.join(path), &project(value, path, scalar));
            }),
        }
    }

    /// The value as `Varying`, or as `Uniform` if the running lanes are known to agree.
    pub(super) fn reshape(&mut self, value: &Value, shape: Shape) -> Value {
        match (shape, &value.ty) {
            _ if value.shape == shape => value.clone(),
            (Shape::Uniform, _) => self.in_lane(value, "mask.first()"),
            (_, Type::Scalar(scalar)) => Value::new(value.vector(), shape, *scalar),
            (_, ty) => {
                self.assemble(ty, shape, |_, path, scalar| project(value, path, scalar).vector())
            }
        }
    }

    /// One lane's part of a value of any type.
    pub(super) fn in_lane(&mut self, value: &Value, lane: &str) -> Value {
        if value.is_uniform() || value.ty.as_scalar().is_some() {
            return value.in_lane(lane);
        }
        self.assemble(&value.ty, Shape::Uniform, |_, path, scalar| {
            project(value, path, scalar).in_lane(lane).text
        })
    }

    /// Sets `lane` of a varying variable.
    pub(super) fn put_lane(&mut self, variable: &Value, value: &Value) {
        self.each_scalar(&value.ty, &mut Vec::new(), &mut |writer, path, scalar| {
            let (vector, value) = (project(variable, path, scalar), project(value, path, scalar));
            writeln!(writer, "{vector}.put(lane, {value});");
        });
    }

    /// An aggregate with an expression for each scalar.
    fn assemble(
        &mut self,
        ty: &Type,
        shape: Shape,
        mut scalar_at: impl FnMut(&mut Self, &[Projection], Scalar) -> String,
    ) -> Value {
        let whole = self.variable("aggregate", zeros(ty, shape));
        self.each_scalar(ty, &mut Vec::new(), &mut |writer, path, scalar| {
            let value = scalar_at(writer, path, scalar);
            writeln!(writer, "{} = {value};", project(&whole, path, scalar));
        });
        whole
    }

    /// Writes what `visit` writes for each scalar of a type, with a loop for each array.
    fn each_scalar(
        &mut self,
        ty: &Type,
        path: &mut Vec<Projection>,
        visit: &mut dyn FnMut(&mut Self, &[Projection], Scalar),
    ) {
        match ty {
            _ if ty.size() == 0 => {}
            Type::Scalar(scalar) => visit(self, path, *scalar),
            Type::Struct(fields) => {
                for (field, ty) in (0..).zip(fields.iter()) {
                    path.push(Projection::Field(field));
                    self.each_scalar(ty, path, visit);
                    path.pop();
                }
            }
            Type::Array(element, len) => {
                let index = Value::new(self.fresh("i"), Shape::Uniform, Scalar::U32);
                let header = format!("for {index} in 0..{len}u32");
                path.push(Projection::Index(index));
                self.block(header, |writer| {
                    writer.weighted(*len as f32, |writer| writer.each_scalar(element, path, visit));
                });
                path.pop();
            }
        }
    }
}
