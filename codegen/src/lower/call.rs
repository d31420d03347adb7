//! Calls: which function a trait's method is, and inlining it.

use super::frame::InlineFrame;
use super::instance::{Instance, NumericRules};
use super::session::Key;
use super::value::{Location, Value};
use super::{Flow, Lowering, Session, Stop};
use crate::library::{LangItem, Marker};
use crate::limits::{INSTANTIATIONS, TYPE_SIZE};
use crate::problem::{self, Problem};
use crate::typeck::definitions::{Definition, Definitions, Origin, Syntax};
use crate::typeck::solve::{Selection, Solver};
use crate::typeck::ty::{Bound, Kind, Mutability, Ty, holds};
use crate::typeck::typed::{Code, Expr, VariableId};
use proc_macro2::Span;
use std::rc::Rc;
use twinkernel_ir::Computation;

impl Session {
    /// `user` is the user's code that needs it.
    pub(super) fn instance(
        &self,
        definitions: &Definitions,
        (id, arguments): Key,
        mut rules: NumericRules,
        caller: Option<&Rc<Instance>>,
        user: Span,
    ) -> Flow<Rc<Instance>> {
        let definition = definitions.get(id);
        let fail = |problem| {
            definitions.report(problem);
            Err(Stop::Failed)
        };
        if let Origin::User { math, .. } = definition.origin {
            rules = NumericRules { math: math.or(rules.math), reports_overflow: true };
            let mut callers = std::iter::successors(caller, |instance| instance.caller.as_ref());
            if matches!(definition.syntax, Syntax::Constant { .. })
                && callers.any(|open| open.id == id && open.arguments == arguments)
            {
                let name = &definition.name;
                return fail(Problem::refusal(
                    user,
                    format!("`{name}` refers to itself, which a kernel cannot follow; use indices"),
                ));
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
                rules,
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
        let (ty, mut location) =
            (self.concrete(&callee.ty), self.location(callee, Mutability::Shared)?);
        // Rust calls what it cannot change as `Fn`, or else a copy of it as `FnOnce`.
        let instance = &self.frame.instance;
        let is_fixed =
            |id: VariableId| instance.body.variables[id.0 as usize].0 == Mutability::Shared;
        let is_fixed = instance.blame.is_none() && callee.owner().is_some_and(is_fixed);
        if matches!(ty.kind(), Kind::Reference(_) | Kind::FunctionPointer)
            || (is_fixed && !self.owns_cell(&location)?)
        {
            location = Location::Value(self.read(&location, &ty)?);
        }
        let arguments = self.values(arguments)?;
        self.frame.is_at_tail_call = self.frame.tail_calls.has(callee);
        let value = self.call(&location, &ty, arguments, result);
        self.frame.is_at_tail_call = false;
        value
    }

    /// A closure is called where it is, so that it keeps what it changes of its state.
    pub(super) fn call(
        &mut self,
        callee: &Location,
        ty: &Ty,
        arguments: Vec<Value>,
        result: &Ty,
    ) -> Flow<Value> {
        match (ty.kind(), callee) {
            (Kind::Function(id), _) => {
                self.call_function((id, ty.parts().to_vec()), arguments, result)
            }
            (Kind::Constructor(_, variant), _) => {
                self.variant(result, variant, (0..).zip(arguments))
            }
            (Kind::Reference(_), _) => {
                let referent = self.read(callee, ty)?.referent()?;
                self.call(&referent, &ty.referent(), arguments, result)
            }
            (Kind::FunctionPointer, _) => {
                let pointer = self.read(callee, ty)?;
                self.call_pointer(&pointer, ty, &arguments, result)
            }
            (_, Location::Dynamic { ty, value }) => self.call_target(value, ty, arguments, result),
            (_, Location::Choice { tag, options }) => {
                self.dispatch(*tag, options, result, &|this, option| {
                    this.call(option, ty, arguments.clone(), result)
                })
            }
            (_, Location::Slot(slot)) => {
                let closure = Location::Value(self.read_slot(*slot)?);
                self.call(&closure, ty, arguments, result)
            }
            (_, Location::Value(Value::Closure(closure))) => self.run_closure(closure, arguments),
            (_, Location::Value(Value::ForBody(index))) => self.for_round(*index, arguments),
            (_, Location::Value(Value::Undefined)) => self.unreachable(),
            _ => Err(Stop::Bug("a call of what is no function")),
        }
    }

    /// Calls the library's function or trait method that some syntax stands for.
    pub(super) fn call_lang_item(
        &mut self,
        item: LangItem,
        types: Vec<Ty>,
        arguments: Vec<Value>,
        result: &Ty,
    ) -> Flow<Value> {
        self.call_function((self.definitions.lang_item(item), types), arguments, result)
    }

    pub(super) fn call_function(
        &mut self,
        key: Key,
        arguments: Vec<Value>,
        result: &Ty,
    ) -> Flow<Value> {
        let (key, arguments) = self.with_users_receiver(key, arguments)?;
        self.check_not_of_refused_type(&key)?;
        if let Some(receiver) = arguments.first().filter(|_| self.is_virtual(&key)) {
            return self.call_virtual(&key, &receiver.referent()?, &arguments, result);
        }
        let (id, types) = self.implementation(key)?;
        let definition = self.definitions.get(id);
        if let Syntax::Function { body: None, .. } = definition.syntax {
            return self.builtin_operator(&definition, &types, arguments);
        } else if let Some(intrinsic) = definition.intrinsic {
            return self.intrinsic((id, intrinsic), &types, &arguments, result);
        } else if self.outlines.count() > INSTANTIATIONS {
            return self.refuse(format!("this kernel needs more than the {INSTANTIATIONS} instances of functions that are allowed"));
        }
        let caller = self.frame.instance.clone();
        let instance = self.session.instance(
            self.definitions,
            (id, types),
            caller.rules,
            Some(&caller),
            self.here,
        )?;
        if !definition.is_library()
            && let Some(value) = self.call_back(&instance, &arguments)?
        {
            return Ok(value);
        }
        let operands = self.float_operands(&definition, &arguments, result);
        let call = |this: &mut Self| this.inline_or_call(&definition, instance, arguments, result);
        match operands {
            Some(operands) => {
                self.computing(Computation::Method(definition.name.clone()), &operands, call)
            }
            None => call(self),
        }
    }

    /// Lowers a function or a closure in place.
    pub(super) fn run(
        &mut self,
        frame: InlineFrame,
        code: &Code,
        arguments: Vec<Value>,
    ) -> Flow<Value> {
        if arguments.len() != code.parameters.len() {
            return Err(Stop::Bug("a call has the wrong number of arguments"));
        }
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
        let (inherited, own) = key
            .1
            .split_at_checked(self.definitions.generics(key.0).inherited)
            .ok_or(Stop::Bug("a trait's member lacks its generic arguments"))?;
        let bound = Bound { of, arguments: inherited.to_vec() };
        let found = match Solver::implementation(self.definitions, &bound) {
            Selection::Impl(block, _) if self.definitions.get(block).has(Marker::Forwards) => {
                let iterator = self.definitions.lang_item(LangItem::Iterator);
                match self.definitions.member(iterator, &member.name) {
                    Some(own) => self.implementation((own, key.1.clone()))?,
                    None => key.clone(),
                }
            }
            Selection::Impl(block, mut arguments)
                if !arguments.iter().any(|ty| ty.holds(holds::VARIABLE)) =>
            {
                arguments.extend_from_slice(own);
                // What the impl leaves out is the trait's default.

                self.definitions
                    .member(block, &member.name)
                    .map_or_else(|| key.clone(), |id| (id, arguments))
            }
            Selection::Builtin(_) | Selection::Assumed => key.clone(),
            _ => {
                let all = Ty::new(Kind::Tuple, bound.arguments.clone());
                if let Some(reason) = self.definitions.reason_inside(&all) {
                    return self.refuse(reason);
                }
                return self.doubt(problem::missing_impl(
                    &self.definitions.get(of).name,
                    &self.definitions.describe(&bound.arguments[0]),
                ));
            }
        };
        self.definitions.note_use(found.0, self.here);
        self.session.implementations.borrow_mut().insert(key, found.clone());
        Ok(found)
    }

    /// `a.add(b)` and the like on primitives, as generic code has them.
    fn builtin_operator(
        &mut self,
        method: &Definition,
        types: &[Ty],
        arguments: Vec<Value>,
    ) -> Flow<Value> {
        match (method.lang_item, &arguments[..]) {
            (Some(LangItem::BinaryMethod(op)), [_, _]) => {
                self.builtin_binary(op, &arguments, types)
            }
            (Some(LangItem::CompoundMethod(op)), [place, value]) => self
                .builtin_assignment(op, &place.referent()?, value.clone(), types)
                .map(|()| Value::unit()),
            (Some(LangItem::UnaryMethod(op)), [value]) => self.builtin_unary(op, value, &types[0]),
            _ => self.doubt(format!("`{}` is not available in kernels for this type", method.name)),
        }
    }
}
