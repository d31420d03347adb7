//! Decides which calls stay calls, and makes the IR functions for them.
//!
//! The first call of a function is inlined, unless the caller is long already. If that came out
//! large, later calls share one copy, so code grows in step with the source. IR functions take only
//! values: a reference to a variable is passed as a copy, and copied back if it is `&mut`, which
//! Rust's aliasing rules make exact.

use super::frame::InlineFrame;
use super::instance::{Instance, NumericRules};
use super::session::Key;
use super::value::{Location, Split, Value};
use super::{Flow, Lowering, Stop, reached};
use crate::library::{Marker, approximation};
use crate::signature::Math;
use crate::typeck::definitions::Definition;
use crate::typeck::ty::{Kind, Mutability, Ty};
use std::collections::HashMap;
use std::rc::Rc;
use twinkernel_ir::{FunctionId, KernelForm, Operand, Operation, Scalar, Statement};
use twinkernel_middle::builder::Builder;

/// A function of up to this many expressions, with all that it inlines, is always inlined.
const SMALL_FUNCTION: usize = 160;
/// A function of this many values inlines no more of the user's. Unoptimised, naga reads a function
/// in a time that grows with the square of its length.
const LONG_FUNCTION: usize = 2000;
/// A larger value is not worth copying for the sake of a call.
const COPIED_BYTES: u64 = 512;

#[derive(Default)]
pub(super) struct Outlines(HashMap<(Key, NumericRules), History>);

#[derive(Default)]
struct History {
    is_large: bool,
    functions: Vec<(Vec<Passing>, FunctionId)>,
}

impl Outlines {
    pub(super) fn count(&self) -> usize {
        self.0.len()
    }
}

/// How one value crosses into a function.
#[derive(Clone, PartialEq)]
enum Passing {
    /// One operand of this type.
    Whole(Ty),
    Parts(Vec<Passing>),
    /// A shared reference, as a copy of what it refers to.
    Borrowed(Box<Passing>),
    /// A `&mut` to this type, as a copy that is also a result.
    Updated(Ty),
    /// A reference into a buffer or a constant: its shape, and how many indices that has.
    Global(Value, usize),
    Undefined,
}

impl Lowering<'_> {
    pub(super) fn inline_or_call(
        &mut self,
        definition: &Definition,
        mut instance: Rc<Instance>,
        arguments: Vec<Value>,
        result: &Ty,
    ) -> Flow<Value> {
        let code = instance.body.code.clone();
        let is_shared = definition.has(Marker::InlineNever);
        if let (true, Some(instance)) = (is_shared, Rc::get_mut(&mut instance)) {
            // One copy serves all callers, so it cannot report on their lines.

            instance.rules = NumericRules {
                math: instance.rules.math.filter(|math| *math == Math::Fast),
                reports_overflow: false,
            };
        } else if definition.is_library() {
            return self.run(InlineFrame::new(instance), &code, arguments);
        }
        let key = ((instance.id, instance.arguments.clone()), instance.rules);
        let is_large = self.outlines.0.entry(key.clone()).or_default().is_large;
        let is_worth_a_call = is_large || definition.has(Marker::Cold) || self.is_full();
        // Each message has records of its own, so it can share no function that writes some.
        let stays_call = is_shared || (is_worth_a_call && self.channel.is_none());
        if stays_call && self.layout(result)?.ir.is_some() {
            let types: Vec<_> = self.in_frame(InlineFrame::new(instance.clone()), |this| {
                code.parameters.iter().map(|pattern| this.concrete(&pattern.ty)).collect()
            });
            let mut operands = Vec::new();
            let passing = arguments
                .iter()
                .zip(&types)
                .map(|(argument, ty)| self.pass(argument, ty, true, &mut operands));
            if let Some(passing) = passing.collect::<Flow<Option<Vec<_>>>>()? {
                let known = self.outlines.0[&key]
                    .functions
                    .iter()
                    .find(|(other, _)| *other == passing)
                    .map(|(_, id)| *id);
                let function = known
                    .map_or_else(|| self.define(definition, instance, &passing, result), Ok)?;
                self.outlines
                    .0
                    .entry(key)
                    .or_default()
                    .functions
                    .extend(known.is_none().then(|| (passing.clone(), function)));
                return self.call_outlined(function, operands, &arguments, &passing, result);
            }
        }
        let before = self.size;
        let value = self.enter(instance, arguments);
        self.outlines.0.entry(key).or_default().is_large |= self.size - before > SMALL_FUNCTION;
        value
    }

    /// A grid kernel never is: a call hides which parts of its result a barrier may depend on.
    fn is_full(&self) -> bool {
        matches!(self.program.form, KernelForm::Map { .. })
            && self.code.function.values.len() > LONG_FUNCTION
    }

    /// Adds the operands that a value crosses as. `None` if it cannot cross.
    fn pass(
        &mut self,
        value: &Value,
        ty: &Ty,
        is_argument: bool,
        operands: &mut Vec<Operand>,
    ) -> Flow<Option<Passing>> {
        let is_copyable = |this: &mut Self, ty: &Ty| {
            let layout = this.layout(ty)?;
            Ok(layout.ir.is_some() && layout.bytes <= COPIED_BYTES)
        };
        if let Some(types) = self.split_types(ty)? {
            // Apart, each field can be uniform or not by itself.
            let parts = types
                .iter()
                .enumerate()
                .map(|(position, ty)| self.pass(&value.part(position)?, ty, false, operands));
            return Ok(parts.collect::<Flow<Option<_>>>()?.map(Passing::Parts));
        } else if is_copyable(self, ty)? {
            operands.push(self.pack(value, ty)?);
            return Ok(Some(Passing::Whole(ty.clone())));
        }
        let referent = ty.referent();
        Ok(match value {
            Value::Undefined => Some(Passing::Undefined),
            Value::Reference(_) | Value::Array(_) if is_global(value) => {
                let split = Split::new(value);
                operands.extend(&split.operands);
                Some(Passing::Global(split.shape, split.operands.len()))
            }
            Value::Reference(_)
                if referent.is_unsized()
                    || matches!(referent.kind(), Kind::Dynamic(_))
                    || self.layout(&referent)?.bytes > COPIED_BYTES
                    || self.has_cell(&referent)?
                    || self.may_link_up(&referent, &mut Vec::new())?
                    || self.is_atomic(&referent) =>
            {
                None
            }
            Value::Reference(_) if ty.kind() == Kind::Reference(Mutability::Shared) => {
                let copy = self.read(&value.referent()?, &referent)?;
                self.pass(&copy, &referent, false, operands)?
                    .map(|inner| Passing::Borrowed(Box::new(inner)))
            }
            Value::Reference(_) if is_argument && is_copyable(self, &referent)? => {
                let copy = self.read(&value.referent()?, &referent)?;
                operands.push(self.pack(&copy, &referent)?);
                Some(Passing::Updated(referent))
            }
            _ => None,
        })
    }

    /// Whether references lead from this type back to one that is `open`, as in a list. Copying
    /// what such a value refers to would never end.
    fn may_link_up(&mut self, ty: &Ty, open: &mut Vec<Ty>) -> Flow<bool> {
        if open.contains(ty) {
            return Ok(true);
        }
        let inner = match ty.kind() {
            Kind::Reference(_) => vec![ty.referent()],
            Kind::Array | Kind::Slice => vec![ty.element()],
            Kind::Adt(_) | Kind::Tuple if self.layout(ty)?.ir.is_none() => {
                self.layout(ty)?.parts.clone()
            }
            _ => return Ok(false),
        };
        open.push(ty.clone());
        for part in &inner {
            if self.may_link_up(part, open)? {
                return Ok(true);
            }
        }
        open.pop();
        Ok(false)
    }

    /// Adds the parameters that a value crosses as, and gives the value on the inside.
    fn receive(&mut self, passing: &Passing) -> Flow<Value> {
        Ok(match passing {
            Passing::Whole(ty) => {
                let parameter = self.ir_type(ty).map(|ir| self.code.parameter(ir))?;
                self.unpack(parameter, ty)?
            }
            Passing::Parts(parts) => {
                Value::Parts(parts.iter().map(|part| self.receive(part)).collect::<Flow<_>>()?)
            }
            Passing::Borrowed(inner) => Location::Value(self.receive(inner)?).borrow(),
            Passing::Updated(ty) => {
                let copy = self.receive(&Passing::Whole(ty.clone()))?;
                self.variable_with(&copy, ty)?.borrow()
            }
            Passing::Global(shape, indices) => {
                let parameters = (0..*indices).map(|_| self.code.parameter(Scalar::U32.into()));
                Split::fill(shape, &parameters.collect::<Vec<_>>())?
            }
            Passing::Undefined => Value::Undefined,
        })
    }

    fn define(
        &mut self,
        definition: &Definition,
        instance: Rc<Instance>,
        passing: &[Passing],
        result: &Ty,
    ) -> Flow<FunctionId> {
        let (caller, regions) = (std::mem::take(&mut self.code), std::mem::take(&mut self.regions));
        let is_approximate =
            instance.rules.math == Some(Math::Fast) && *result == Ty::scalar(Scalar::F32);
        let outcome = self.function_body(instance, passing, result);
        let mut function = std::mem::replace::<Builder>(&mut self.code, caller).finish();
        self.regions = regions;
        reached(outcome)?;
        function.name.clone_from(&definition.name);
        function.cold = definition.has(Marker::Cold);
        if let Some(attribute) =
            Marker::Approximate.find(&definition.attributes).filter(|_| is_approximate)
        {
            function.approximation =
                Some(approximation(attribute).ok_or(Stop::Bug("an approximation is unknown"))?);
        }
        self.program.functions.push(function);
        Ok(FunctionId::new(self.program.functions.len() - 1))
    }

    fn function_body(
        &mut self,
        instance: Rc<Instance>,
        passing: &[Passing],
        result: &Ty,
    ) -> Flow<()> {
        let returned = returned_type(passing, result);
        if returned != Ty::unit() {
            self.code.function.result = Some(self.ir_type(&returned)?);
        }
        let arguments =
            passing.iter().map(|passing| self.receive(passing)).collect::<Flow<Vec<_>>>()?;
        let mut results = vec![self.enter(instance, arguments.clone())?];
        for (argument, ty) in updated(&arguments, passing) {
            results.push(self.read(&argument.referent()?, ty)?);
        }
        if returned != Ty::unit() {
            let value =
                if results.len() == 1 { results.remove(0) } else { Value::Parts(results.into()) };
            let operand = self.pack(&value, &returned)?;
            self.code.push(Statement::Return(Some(operand)));
        }
        Ok(())
    }

    fn call_outlined(
        &mut self,
        function: FunctionId,
        operands: Vec<Operand>,
        arguments: &[Value],
        passing: &[Passing],
        result: &Ty,
    ) -> Flow<Value> {
        let (call, returned) =
            (Operation::Call(function, operands), returned_type(passing, result));
        let mut value = Value::unit();
        match self.program.functions[function.index()].result.clone() {
            None => self.code.push(Statement::Run(call)),
            Some(ir) => {
                let operand = self.code.emit(call, ir);
                value = self.unpack(operand, &returned)?;
            }
        }
        if result.kind() == Kind::Never {
            return self.unreachable();
        } else if updated(arguments, passing).next().is_none() {
            return Ok(value);
        }
        for (position, (argument, ty)) in updated(arguments, passing).enumerate() {
            self.write(&argument.referent()?, &value.part(position + 1)?, ty)?;
        }
        value.part(0)
    }
}

fn updated<'p>(
    arguments: &'p [Value],
    passing: &'p [Passing],
) -> impl Iterator<Item = (&'p Value, &'p Ty)> {
    arguments.iter().zip(passing).filter_map(|pair| {
        if let (argument, Passing::Updated(ty)) = pair { Some((argument, ty)) } else { None }
    })
}

/// The function's result, in a tuple with the updated arguments if there are any.
fn returned_type(passing: &[Passing], result: &Ty) -> Ty {
    let mut types = vec![result.clone()];
    types.extend(passing.iter().filter_map(|passing| {
        if let Passing::Updated(ty) = passing { Some(ty.clone()) } else { None }
    }));
    if types.len() == 1 { result.clone() } else { Ty::new(Kind::Tuple, types) }
}

/// Whether it refers to what every function can reach, by indices alone.
fn is_global(value: &Value) -> bool {
    fn is_reachable(location: &Location) -> bool {
        match location {
            Location::Place { place, .. } | Location::Value(Value::Array(place)) => {
                !matches!(place.root, twinkernel_ir::Root::Local(_))
            }
            Location::Slice { base, .. } => is_reachable(base),
            Location::Choice { options, .. } => options.iter().all(is_reachable),
            other => matches!(other, Location::Memory(_) | Location::Texts),
        }
    }
    match value {
        Value::Reference(location) => is_reachable(location),
        other => is_reachable(&Location::Value(other.clone())),
    }
}
