//! Constants, which are computed at build time.

use super::frame::InlineFrame;
use super::instance::NumericRules;
use super::value::{Location, Value};
use super::{Flow, Lowering, Session, Stop, reached, until_fresh};
use crate::limits::{CONSTANT_BYTES, CONSTANT_STEPS};
use crate::typeck::definitions::{Definitions, Syntax};
use crate::typeck::ty::{DefId, Ty};
use crate::typeck::typed::{Expr, ExprKind};
use proc_macro2::Span;
use std::rc::Rc;
use twinkernel_ir::{ConstantError, FunctionId, Literal, Statement};

const AT_BUILD_TIME: NumericRules = NumericRules { math: None, reports_overflow: true };

impl Session {
    /// The value of `id`, if it is a constant of a scalar type and has no problem.
    pub(crate) fn number(&self, definitions: &Definitions, id: DefId) -> Option<Literal> {
        let definition = definitions.get(id);
        let is_constant = matches!(definition.syntax, Syntax::Constant { .. });
        if !is_constant
            || definitions.has_problems()
            || definitions.type_of(id).as_scalar().is_none()
        {
            return None;
        }
        self.evaluate_constant(definitions, id, &[], definition.span).ok()?.first().copied()
    }

    /// The scalars of a constant that holds no reference.
    pub(super) fn evaluate_constant(
        &self,
        definitions: &Definitions,
        id: DefId,
        arguments: &[Ty],
        user: Span,
    ) -> Flow<Rc<[Literal]>> {
        self.remembered(definitions, id, arguments, user, |value| value)
    }

    /// Computes the part of a constant's body that `choose` picks, once.
    fn remembered(
        &self,
        definitions: &Definitions,
        id: DefId,
        arguments: &[Ty],
        user: Span,
        choose: fn(&Expr) -> &Expr,
    ) -> Flow<Rc<[Literal]>> {
        let key = (id, arguments.to_vec());
        if let Some(known) = self.constants.borrow().get(&key) {
            return known.clone().ok_or(Stop::Failed);
        }
        self.constants.borrow_mut().insert(key.clone(), None);
        let instance = self.instance(definitions, key.clone(), AT_BUILD_TIME, None, user)?;
        let code = instance.body.code.clone();
        let value = choose(&code.value);
        let scalars = until_fresh(definitions, user, || {
            let frame = InlineFrame::new(instance.clone());
            let mut lowering = Lowering::new(definitions, self, frame, user);
            lowering.largest_value = CONSTANT_BYTES;
            lowering.blaming(value.span, |this| this.compute(value))
        });
        let scalars: Rc<[Literal]> = scalars?.into();
        self.constants.borrow_mut().insert(key, Some(scalars.clone()));
        Ok(scalars)
    }
}

/// The `x` of `&x`, as inference leaves it.
fn borrowed(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Borrow(_, inner) | ExprKind::AsSlice(inner) => borrowed(inner),
        ExprKind::Deref(inner) if matches!(inner.kind, ExprKind::Borrow(..)) => borrowed(inner),
        _ => expr,
    }
}

impl Lowering<'_> {
    /// Folding settles most constants. The interpreter runs those with loops.
    fn compute(&mut self, expr: &Expr) -> Flow<Vec<Literal>> {
        let ty = self.concrete(&expr.ty);
        let ir = self.ir_type(&ty)?;
        let value = reached(self.value(expr))?;
        self.check_fresh()?;
        if let Some(value) = value {
            if let Some(scalars) = self.literals(&value, &ir) {
                return Ok(scalars);
            }
            let result = self.pack(&value, &ty)?;
            self.code.push(Statement::Return(Some(result)));
        }
        self.code.function.result = Some(ir);
        self.program.functions.push(std::mem::take(&mut self.code).finish());
        let function = FunctionId::new(self.program.functions.len() - 1);
        twinkernel_ir::evaluate_constant(&self.program, function, CONSTANT_STEPS).or_else(|error| match error {
            ConstantError::TooManySteps => self.refuse(format!(
                "this constant takes more than the {CONSTANT_STEPS} steps that a kernel allows; pass it in as a slice"
            )),
            ConstantError::Fault(site) => self.doubt(format!("in a kernel, this constant fails: {}", self.program.sites[site.index()].message)),
            ConstantError::Overflow(_) => self.doubt("this constant overflows"),
            ConstantError::NotConstant => self.doubt("this is not a constant"),
        })
    }

    pub(super) fn constant(&mut self, id: DefId, arguments: Vec<Ty>, ty: &Ty) -> Flow<Value> {
        let (id, arguments) = self.implementation((id, arguments))?;
        if self.layout(ty)?.ir.is_some() {
            let scalars =
                self.session.evaluate_constant(self.definitions, id, &arguments, self.here)?;
            return self.known_value(&scalars, ty);
        }
        let instance = self.session.instance(
            self.definitions,
            (id, arguments.clone()),
            AT_BUILD_TIME,
            Some(&self.frame.instance),
            self.here,
        )?;
        let code = instance.body.code.clone();
        self.in_frame(InlineFrame::new(instance), |this| {
            let referent_type = this.concrete(&borrowed(&code.value).ty);
            if this.layout(&referent_type)?.ir.is_none()
                || !ty.is_reference()
                || ty.referent().is_reference()
            {
                return this.value(&code.value);
            }
            // As in `const TABLE: &[u32] = &build();`, which must not be built again in each thread.
            let scalars =
                this.session.remembered(this.definitions, id, &arguments, this.here, borrowed)?;
            let referent = Location::Value(this.known_value(&scalars, &referent_type)?);
            if ty.referent() == referent_type {
                return Ok(referent.borrow());
            }
            Ok(this.subslice(&referent, 0u32.into(), referent.len(&referent_type)?).borrow())
        })
    }

    /// What `as` gives for each variant of an enum.
    pub(super) fn discriminants(&mut self, id: DefId) -> Flow<Rc<[i128]>> {
        if let Some(known) = self.session.discriminants.borrow().get(&id) {
            return Ok(known.clone());
        }
        let definition = self.definitions.get(id);
        let ty = definition.discriminant_type();
        if ty.scalar().is_none() {
            return self.refuse("an enum in a kernel has discriminants of at most 64 bits");
        }
        let mut values: Vec<i128> = Vec::new();
        for variant in definition.variants() {
            values.push(match &variant.discriminant {
                Some((_, written)) => {
                    match crate::typeck::definitions::TypeReader::new(self.definitions, id)
                        .read_constant(written, ty)
                        .kind()
                    {
                        crate::typeck::ty::Kind::Const(value) => value,
                        _ => return Err(Stop::Failed),
                    }
                }
                None => values.last().map_or(0, |last| last + 1),
            });
        }
        Ok(self.session.discriminants.borrow_mut().entry(id).or_insert(values.into()).clone())
    }
}
