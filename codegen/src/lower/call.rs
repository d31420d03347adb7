//! Calls: which function a trait's method is, and inlining it.

use super::frame::{Callable, Frame, Instance, Mode};
use super::session::Key;
use super::value::Value;
use super::{Flow, Lowering, Session, Stop};
use crate::limits::{INSTANTIATIONS, TYPE_SIZE};
use crate::problem::{self, Problem};
use crate::typeck::definitions::{Definition, Definitions, Origin, Syntax};
use crate::typeck::solve::{OPERATOR_TRAITS, Selection, Solver};
use crate::typeck::ty::{Bound, Kind, Mutability, Primitive, Ty, holds};
use crate::typeck::typed::{Code, Expr};
use proc_macro2::Span;
use std::rc::Rc;
use twinkernel_ir::UnaryOp;

impl Session {
    /// `user` is the user's code that needs it.
    pub(super) fn instance(
        &self,
        definitions: &Definitions,
        (id, arguments): Key,
        mut mode: Mode,
        caller: Option<&Rc<Instance>>,
        user: Span,
    ) -> Flow<Rc<Instance>> {
        let definition = definitions.get(id);
        let fail = |problem| {
            definitions.report(problem);
            Err(Stop::Failed)
        };
        if let Origin::User { math, .. } = definition.origin {
            mode = Mode { math: math.or(mode.math), reports_overflow: true };
            let mut callers = std::iter::successors(caller, |instance| instance.caller.as_ref());
            if callers.any(|open| open.id == id && open.arguments == arguments) {
                return fail(Problem::refusal(user, problem::recursion(&definition.name)));
            }
        }
        if arguments.iter().any(|ty| ty.size() > TYPE_SIZE) {
            return fail(Problem::refusal(
                user,
                format!(
                    "the types in this call have more than the {TYPE_SIZE} parts that a kernel allows"
                ),
            ));
        }
        let Some(body) = self.body(definitions, id, &arguments) else {
            return fail(Problem::doubt(user, format!("`{}` depends on itself", definition.name)));
        };
        match body.problems.first() {
            Some(problem) if definition.is_library() => {
                fail(problem.inside_library(&definition.name, user))
            }
            Some(_) => Err(Stop::Failed),
            None => Ok(Rc::new(Instance {
                id,
                arguments,
                body,
                mode,
                caller: caller.cloned(),
                blame: definition.is_library().then_some(user),
            })),
        }
    }
}

impl Lowering<'_> {
    pub(super) fn call_expression(
        &mut self,
        callee: &Expr,
        arguments: &[Expr],
        result: &Ty,
    ) -> Flow<Value> {
        let (ty, location) =
            (self.concrete(&callee.ty), self.location(callee, Mutability::Shared)?);
        let callee = self.read(&location, &ty)?;
        let arguments = self.values(arguments)?;
        self.call(&callee, &ty, arguments, result)
    }

    pub(super) fn call(
        &mut self,
        callee: &Value,
        ty: &Ty,
        arguments: Vec<Value>,
        result: &Ty,
    ) -> Flow<Value> {
        match (ty.kind(), callee) {
            (Kind::Function(id), _) => {
                self.call_function((id, ty.parts().to_vec()), arguments, result)
            }
            (Kind::Constructor(_, variant), _) => {
                Ok(self.variant(result, variant, (0..).zip(arguments)))
            }
            (Kind::Reference(_), _) => self
                .read(&callee.referent(), &ty.part(0))
                .and_then(|callee| self.call(&callee, &ty.part(0), arguments, result)),
            (_, Value::Callable(callable)) => match &**callable {
                Callable::Closure(closure) => {
                    let frame = Frame::new(closure.instance.clone());
                    closure
                        .captures
                        .iter()
                        .for_each(|(id, location)| frame.set(*id, location.clone()));
                    self.run(frame, &closure.code, arguments)
                }
                Callable::ForBody { body, frame, exit } => {
                    let item = arguments.into_iter().next().unwrap_or(Value::Absent);
                    self.in_frame(frame.clone(), |this| this.for_round(body, exit, item))
                }
            },
            _ => self.fault("internal error: entered unreachable code"),
        }
    }

    /// Calls a method of one of the library's traits.
    pub(super) fn call_method(
        &mut self,
        of: &str,
        method: &str,
        types: Vec<Ty>,
        arguments: Vec<Value>,
        result: &Ty,
    ) -> Flow<Value> {
        self.call_function((self.definitions.builtin_member(of, method), types), arguments, result)
    }

    pub(super) fn call_function(
        &mut self,
        key: Key,
        arguments: Vec<Value>,
        result: &Ty,
    ) -> Flow<Value> {
        let (id, types) = self.implementation(key)?;
        let definition = self.definitions.get(id);
        self.check_width(&definition, &types)?;
        if let Syntax::Function { body: None, .. } = definition.syntax {
            return self.builtin_operator(&definition.name, &types, arguments);
        } else if definition.is_library() && definition.has("intrinsic") {
            return self.intrinsic(&definition.name, &types, &arguments, result);
        } else if self.outlines.count() > INSTANTIATIONS {
            return self.refuse(format!("this kernel needs more than the {INSTANTIATIONS} instances of functions that are allowed"));
        }
        let caller = self.frame.instance.clone();
        let instance = self.session.instance(
            self.definitions,
            (id, types),
            caller.mode,
            Some(&caller),
            self.here,
        )?;
        self.inline_or_call(&definition, instance, arguments, result)
    }

    /// Lowers a function or a closure in place.
    pub(super) fn run(&mut self, frame: Frame, code: &Code, arguments: Vec<Value>) -> Flow<Value> {
        self.in_frame(frame, |this| {
            this.with_exit(&this.concrete(&code.output), |this, exit| {
                this.frame.exit = Some(exit.clone());
                code.parameters
                    .iter()
                    .zip(arguments)
                    .try_for_each(|(pattern, argument)| this.bind_value(pattern, argument))?;
                this.value(&code.value)
            })
        })
    }

    /// The member of the impl that a trait's member stands for. Anything else stands for itself.
    pub(super) fn implementation(&mut self, key: Key) -> Flow<Key> {
        let member = self.definitions.get(key.0);
        let Some(of) = member
            .parent
            .filter(|parent| matches!(self.definitions.get(*parent).syntax, Syntax::Trait { .. }))
        else {
            return Ok(key);
        };
        if let Some(known) = self.session.implementations.borrow().get(&key) {
            return Ok(known.clone());
        }
        let (inherited, own) =
            key.1.split_at(self.definitions.generics(key.0).inherited.min(key.1.len()));
        let bound = Bound { of, arguments: inherited.to_vec() };
        let found = match Solver::implementation(self.definitions, &bound) {
            Selection::Impl(block, mut arguments)
                if !arguments.iter().any(|ty| ty.holds(holds::VARIABLE)) =>
            {
                arguments.extend_from_slice(own);
                self.definitions
                    .member(block, &member.name)
                    .map_or_else(|| key.clone(), |id| (id, arguments))
            }
            Selection::Builtin(_) | Selection::Assumed => key.clone(),
            _ => {
                return self.doubt(problem::missing_impl(
                    &self.definitions.get(of).name,
                    &self.definitions.describe(&bound.arguments[0]),
                ));
            }
        };
        self.session.implementations.borrow_mut().insert(key, found.clone());
        Ok(found)
    }

    /// `a.add(b)` and the like on primitives, as generic code has them.
    fn builtin_operator(
        &mut self,
        method: &str,
        types: &[Ty],
        arguments: Vec<Value>,
    ) -> Flow<Value> {
        let plain = method.trim_end_matches("_assign");
        match (OPERATOR_TRAITS.iter().find(|(.., name)| *name == plain), &arguments[..]) {
            (Some((op, ..)), [_, _]) if plain == method => {
                self.builtin_binary(*op, &arguments, types).map(Value::from)
            }
            (Some((op, ..)), [place, value]) => self
                .builtin_assignment(*op, &place.referent(), value.clone(), types)
                .map(|()| Value::unit()),
            (None, [value]) if method == "neg" => {
                self.builtin_unary(UnaryOp::Negate, value, &types[0])
            }
            (None, [value]) if method == "not" => {
                self.builtin_unary(UnaryOp::Not, value, &types[0])
            }
            _ => self.doubt(format!("`{method}` is not available in kernels for this type")),
        }
    }

    pub(super) fn check_width(&self, definition: &Definition, types: &[Ty]) -> Flow<()> {
        let size = types.first().and_then(Ty::as_primitive).filter(|primitive| primitive.is_size());
        match size.filter(|_| definition.has("depends_on_width")).map(Primitive::name) {
            Some(ty) => self.refuse(format!(
                "`{ty}::{}` depends on the width of `{ty}`, which is 32 bits in a kernel; use a 32-bit or 64-bit integer",
                definition.name
            )),
            None => Ok(()),
        }
    }
}
