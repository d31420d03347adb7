//! Function pointers and `dyn`, as a choice among the targets that the kernel can reach.
//!
//! A function pointer is a number: its position among the functions of that signature which any
//! code has made a pointer of. A `&dyn` is a reference whose shape has the type behind it.

use super::session::Key;
use super::value::{Location, Value};
use super::{Flow, Lowering, Stop};
use crate::library::Marker;
use crate::typeck::definitions::Syntax;
use crate::typeck::solve::{Selection, Solver};
use crate::typeck::ty::{Bound, Kind, Ty};
use std::rc::Rc;
use twinkernel_ir::{Operand, Scalar};

impl Lowering<'_> {
    /// A pointer of the type `to`, from a function, a constructor or a closure.
    pub(super) fn function_pointer(&mut self, value: Value, from: &Ty, to: &Ty) -> Flow<Value> {
        let value = match value {
            Value::Closure(closure) if !closure.locations.is_empty() => {
                return self.doubt("a closure that names a variable cannot be a function pointer");
            }
            Value::Closure(_) | Value::Undefined if from.kind() == Kind::Closure => value,
            _ => Value::unit(),
        };
        let (mut all, target) = (self.session.pointees.borrow_mut(), (from.clone(), value));
        let targets = all.entry(to.clone()).or_default();
        let position = targets.iter().position(|known| *known == target).unwrap_or_else(|| {
            targets.push(target);
            targets.len() - 1
        });
        Ok(Value::Parts([Operand::from(position as u32).into()].into()))
    }

    pub(super) fn call_pointer(
        &mut self,
        pointer: &Value,
        ty: &Ty,
        arguments: &[Value],
        result: &Ty,
    ) -> Flow<Value> {
        let position = pointer.part(0)?.scalar(&Ty::scalar(Scalar::U32))?;
        let targets = self.session.pointees.borrow().get(ty).cloned().unwrap_or_default();
        if position.as_literal().is_none() {
            self.pointer_calls.push((ty.clone(), targets.len()));
        }
        if targets.is_empty() {
            return self.unreachable();
        }
        self.dispatch(position, &targets, result, &|this, (ty, value)| {
            this.call_target(&Location::Value(value.clone()), ty, arguments.to_vec(), result)
        })
    }

    /// Whether a pointer was made after a call that could be given it.
    pub(super) fn misses_targets(&self) -> bool {
        let all = self.session.pointees.borrow();
        self.pointer_calls.iter().any(|(ty, count)| all.get(ty).map_or(0, Vec::len) > *count)
    }

    /// Calls what a pointer or a `dyn Fn` turns out to be.
    pub(super) fn call_target(
        &mut self,
        target: &Location,
        ty: &Ty,
        arguments: Vec<Value>,
        result: &Ty,
    ) -> Flow<Value> {
        match ty.kind() {
            Kind::Closure => self.call_closure_indirectly(target, ty, arguments),
            Kind::Reference(_) => {
                let referent = self.read(target, ty)?.referent()?;
                self.call_target(&referent, &ty.referent(), arguments, result)
            }
            _ => self.call(target, ty, arguments, result),
        }
    }

    /// `&T` as `&dyn Trait`. One `dyn` becomes another as it is.
    pub(super) fn unsize(reference: Value, from: &Ty) -> Flow<Value> {
        if let Kind::Dynamic(_) = from.referent().kind() {
            return Ok(reference);
        }
        Ok(Location::Dynamic { ty: from.referent(), value: Rc::new(reference.referent()?) }
            .borrow())
    }

    /// Whether rustc would find this method in the table of a `dyn`.
    pub(super) fn is_virtual(&self, (id, types): &Key) -> bool {
        if !types.first().is_some_and(|subject| matches!(subject.kind(), Kind::Dynamic(_))) {
            return false;
        }
        let (method, inherited) =
            (self.definitions.get(*id), self.definitions.generics(*id).inherited);
        let is_trait = |id: &_| matches!(self.definitions.get(*id).syntax, Syntax::Trait { .. });
        let Some(of) = method.parent.filter(is_trait) else { return false };
        let takes_reference = self
            .definitions
            .function_type(*id)
            .inputs
            .first()
            .is_some_and(|it| it.referent().kind() == Kind::Parameter(0));
        // The library's own methods go by its constants, of which a `dyn` has the defaults.
        takes_reference && types.len() == inherited && !method.has(Marker::Internal) && {
            let bound = Bound { of, arguments: types.clone() };
            matches!(Solver::implementation(self.definitions, &bound), Selection::Assumed)
        }
    }

    /// `receiver` is what the first argument refers to.
    pub(super) fn call_virtual(
        &mut self,
        method: &Key,
        receiver: &Location,
        arguments: &[Value],
        result: &Ty,
    ) -> Flow<Value> {
        match receiver {
            Location::Choice { tag, options } => {
                self.dispatch(*tag, options, result, &|this, option| {
                    this.call_virtual(method, option, arguments, result)
                })
            }
            Location::Dynamic { ty, value } => {
                let (mut method, mut arguments) = (method.clone(), arguments.to_vec());
                (method.1[0], arguments[0]) = (ty.clone(), Location::clone(value).borrow());
                self.call_function(method, arguments, result)
            }
            Location::Value(Value::Undefined) => self.unreachable(),
            _ => Err(Stop::Bug("a `dyn` has no type behind it")),
        }
    }
}
