//! What can recurse: one of the user's functions, or a closure that is called indirectly.

use crate::lower::cycles::{ClosureCode, Identity};
use crate::lower::frame::InlineFrame;
use crate::lower::instance::{Instance, NumericRules};
use crate::lower::tail::TailCalls;
use crate::lower::value::{Location, Value};
use crate::lower::{Flow, Lowering};
use crate::typeck::ty::{Mutability, Ty, holds};
use std::rc::Rc;

#[derive(Clone)]
pub(super) struct Callee {
    pub(super) identity: Identity,
    body: Body,
}

#[derive(Clone)]
enum Body {
    Function(Rc<Instance>),
    /// A closure of this type, to which the first argument refers.
    Closure(Ty),
}

impl Callee {
    /// Whether one copy of the code serves both.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.identity == other.identity && self.rules() == other.rules()
    }

    fn rules(&self) -> Option<NumericRules> {
        if let Body::Function(instance) = &self.body { Some(instance.rules) } else { None }
    }
}

impl Lowering<'_> {
    pub(super) fn function_callee(&self, instance: Rc<Instance>, arguments: &[Value]) -> Callee {
        let takes_closures = instance.arguments.iter().any(|ty| ty.holds(holds::CLOSURE));
        let closures = self.closures_in(if takes_closures { arguments } else { &[] });
        let function = Some((instance.id, instance.arguments.clone()));
        Callee { identity: Identity { function, closures }, body: Body::Function(instance) }
    }

    pub(super) fn closure_callee(&self, ty: &Ty, arguments: &[Value]) -> Callee {
        let identity = Identity { function: None, closures: self.closures_in(arguments) };
        Callee { identity, body: Body::Closure(ty.clone()) }
    }

    /// The types of the parameters, and that of the result.
    pub(super) fn callee_signature(&mut self, callee: &Callee) -> (Vec<Ty>, Ty) {
        match &callee.body {
            Body::Function(instance) => self.in_frame(InlineFrame::new(instance.clone()), |this| {
                let code = &instance.body.code;
                let inputs = code.parameters.iter().map(|pattern| this.concrete(&pattern.ty));
                (inputs.collect(), this.concrete(&code.output))
            }),
            Body::Closure(ty) => {
                let (inputs, output) = ty.closure_signature();
                let own = Ty::reference(Mutability::Mutable, ty.clone());
                ([&[own], inputs.parts()].concat(), output)
            }
        }
    }

    /// Lowers the callee's body in place.
    pub(super) fn run_callee(
        &mut self,
        callee: &Callee,
        mut arguments: Vec<Value>,
        is_routine: bool,
    ) -> Flow<Value> {
        self.open_calls.push(callee.identity.clone());
        let value = match &callee.body {
            Body::Function(instance) => {
                let mut frame = InlineFrame::new(instance.clone());
                if is_routine {
                    frame.tail_calls = TailCalls::of(&instance.body.code);
                }
                self.run(frame, &instance.body.code, arguments)
            }
            Body::Closure(ty) => (arguments.remove(0).referent())
                .and_then(|closure| self.call(&closure, ty, arguments, &ty.closure_signature().1)),
        };
        self.open_calls.pop();
        value
    }

    /// The closures that are part of the values' types, each once.
    fn closures_in(&self, values: &[Value]) -> Vec<ClosureCode> {
        let mut pending: Vec<_> = values.iter().rev().cloned().map(Location::Value).collect();
        let (mut found, mut seen_slots) = (Vec::new(), Vec::new());
        while let Some(location) = pending.pop() {
            let code = match &location {
                Location::Value(Value::Closure(closure)) => Some(ClosureCode::Written(
                    Rc::as_ptr(&closure.source).addr(),
                    closure.instance.arguments.clone(),
                )),
                Location::Value(Value::ForBody(index)) => Some(ClosureCode::ForBody(*index)),
                Location::Slot(slot) if !seen_slots.contains(&slot.index) => {
                    seen_slots.push(slot.index);
                    pending.extend(self.slots[slot.index].contents().map(Location::Value));
                    None
                }
                Location::Dynamic { .. } => continue,
                _ => None,
            };
            if let Some(code) = code.filter(|code| !found.contains(code)) {
                found.push(code);
            }
            pending.extend(location.inner().into_iter().rev());
        }
        found
    }
}
