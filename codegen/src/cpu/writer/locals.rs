//! The variables that hold a function's locals.
//!
//! A local can vary and yet be loaded where the running lanes agree on it, as the counter of a
//! loop is that lanes leave one by one. Picking a lane out of a vector is slow, so such a local also
//! has a scalar copy of the last uniform value that was stored.

use super::{ConstructKind, Variable, Writer, zeros};
use crate::cpu::kernel::{Kernel, Target};
use crate::cpu::lvalue::Lvalue;
use crate::cpu::syntax::{Shape, Value};
use std::collections::HashSet;
use twinkernel_ir::{FunctionId, LocalId, Operation, Place, Root, Statement, walk};

impl Writer<'_> {
    /// A local's usual name, with its shape and type.
    pub fn local(&self, local: LocalId) -> Value {
        let shape = self.shape(|uniformity| uniformity.local(self.id, local));
        Value::new(format!("local{}", local.0), shape, self.function.locals[local.index()].clone())
    }

    pub fn declare(&mut self, local: LocalId) {
        let Value { text, shape, ty } = self.local(local);
        if self.scalar_copies.contains(&local) {
            self.bind_mutable(scalar_copy_name(local), zeros(&ty, Shape::Uniform));
        }
        let value = self.bind_mutable(text, zeros(&ty, shape));
        let variable = Variable { value, depth: self.constructs.len(), is_saved: false };
        self.variables[local.index()] = Some(variable);
    }

    /// Says where a local that outlives its phase is.
    pub fn declare_saved(&mut self, local: LocalId, value: Value) {
        self.reserve(&value.ty, value.shape);
        self.variables[local.index()] = Some(Variable { value, depth: 0, is_saved: true });
    }

    pub(super) fn local_lvalue(&self, local: LocalId) -> Lvalue {
        Lvalue::variable(self.declared(local).value.clone(), self.is_read_by_idle_lanes(local))
    }

    /// The scalar copy of a place, if it has one.
    pub(super) fn scalar_copy(&self, place: &Place) -> Option<String> {
        let Root::Local(local) = place.root else { return None };
        let has_copy = self.scalar_copies.contains(&local) && !self.declared(local).is_saved;
        has_copy.then(|| scalar_copy_name(local))
    }

    pub(super) fn locals_with_scalar_copies(
        kernel: &Kernel<'_>,
        id: FunctionId,
        target: Target,
    ) -> HashSet<LocalId> {
        let function = &kernel.program.functions[id.index()];
        let mut locals = HashSet::new();
        walk(&function.body, &mut |statement| {
            if let Statement::Let(value, Operation::Load(ref place)) = *statement
                && let Root::Local(local) = place.root
                && function.locals[local.index()].as_scalar().is_some()
                && kernel.shape(target, |uniformity| uniformity.local(id, local)) == Shape::Varying
                && kernel.shape(target, |uniformity| uniformity.value(id, value)) == Shape::Uniform
            {
                locals.insert(local);
            }
        });
        locals
    }

    fn declared(&self, local: LocalId) -> &Variable {
        self.variables[local.index()].as_ref().expect("a local is declared before its use")
    }

    /// Whether lanes that are not running here may later load the local. If not, a store can
    /// overwrite their part, which saves a blend.
    fn is_read_by_idle_lanes(&self, local: LocalId) -> bool {
        let variable = self.declared(local);
        if variable.is_saved {
            return self.has_lanes_ahead || self.has_waiting_lanes();
        }
        let scopes = &self.kernel.scopes[self.id.index()];
        // Inside a loop, a load that is written earlier can run later.
        let mut is_in_loop = false;
        self.constructs[variable.depth..].iter().any(|construct| {
            let may_load = match construct.kind {
                ConstructKind::Root => false,
                ConstructKind::Block(label) | ConstructKind::Loop(label) if !is_in_loop => {
                    scopes.is_loaded_after(local, label)
                }
                _ => true,
            };
            is_in_loop |= matches!(construct.kind, ConstructKind::Loop(_));
            construct.has_waiting && may_load
        })
    }
}

fn scalar_copy_name(local: LocalId) -> String {
    format!("local{}_uniform", local.0)
}
