//! Lowers an expression to its value, or to the location that it names.

use super::message::Draft;
use super::overloaded::is_overloaded;
use super::value::{Location, Value};
use super::{Flow, Lowering, Stop, int128};
use crate::library::LangItem;
use crate::limits::{CALL_DEPTH, KERNEL_SIZE};
use crate::typeck::ty::{Kind, Mutability, Primitive, Ty, holds};
use crate::typeck::typed::{self, Expr, ExprKind};
use twinkernel_ir::format::{Piece, Style};
use twinkernel_ir::{Comparison, Literal, Operand, Scalar};

impl Lowering<'_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Flow<Value> {
        let depth = self.session.depth.get();
        self.size += 1;
        if depth > CALL_DEPTH {
            return self.refuse(format!("calls and expressions nest deeper here than the {CALL_DEPTH} levels that a kernel allows"));
        } else if self.size > KERNEL_SIZE {
            return self.refuse(format!(
                "with its helpers inlined, this kernel has more than the {KERNEL_SIZE} expressions that are allowed; \
                 turn repeated calls into a loop"
            ));
        }
        self.session.depth.set(depth + 1);
        let value = self.blaming(expr.span, |this| this.value_here(expr));
        self.session.depth.set(depth);
        value
    }

    pub(super) fn operand(&mut self, expr: &Expr) -> Flow<Operand> {
        match self.value(expr)? {
            Value::Operand(operand) => Ok(operand),
            other => other.scalar(&self.concrete(&expr.ty)),
        }
    }

    pub(super) fn values(&mut self, exprs: &[Expr]) -> Flow<Vec<Value>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn value_here(&mut self, expr: &Expr) -> Flow<Value> {
        let ty = &self.concrete(&expr.ty);
        if ty.holds(holds::ERROR | holds::VARIABLE | holds::PARAMETER) {
            return Err(Stop::Bug("the type of this is not known"));
        }
        let value = self.value_of_kind(expr, ty)?;
        // The library uses `u64` for `usize`, and has literals that are `f64` only by default.
        let is_own = self.frame.instance.blame.is_none();
        let is_computed = matches!(value, Value::Operand(Operand::Value(_)));
        self.program.names_wide_types |= match ty.as_primitive() {
            Some(Primitive::Exact(Scalar::F64)) => is_own || is_computed,
            Some(Primitive::Exact(scalar)) => is_own && scalar.size() == 8,
            _ => is_own && ty.has_128_bits(),
        };
        Ok(value)
    }

    fn value_of_kind(&mut self, expr: &Expr, ty: &Ty) -> Flow<Value> {
        match &expr.kind {
            ExprKind::Variable(_)
            | ExprKind::Field(..)
            | ExprKind::Index(..)
            | ExprKind::Deref(_)
            | ExprKind::OverloadedDeref(_)
            | ExprKind::AsSlice(_) => self.copy_of(expr, ty),
            ExprKind::Literal(literal) => self.literal(literal, ty),
            ExprKind::Constant(id, arguments) => {
                self.constant(*id, arguments.iter().map(|ty| self.concrete(ty)).collect(), ty)
            }
            ExprKind::ConstGeneric(parameter) => match self.concrete(parameter).kind() {
                Kind::Const(value) => self.literal(&typed::Literal::Integer(value), ty),
                _ => self.doubt("a kernel needs the value of this const generic; write it out"),
            },
            ExprKind::Function => Ok(Value::unit()),
            ExprKind::Closure(closure) => self.closure(closure),
            ExprKind::Construct { variant, fields, base } => {
                self.construct(*variant, fields, base.as_deref(), ty)
            }
            ExprKind::Array(elements) => {
                self.values(elements).and_then(|elements| self.array(elements, ty))
            }
            ExprKind::Repeat(element) => {
                self.value(element).and_then(|element| self.repeat(element, ty))
            }
            ExprKind::Borrow(access, place) => self.location(place, *access).map(Location::borrow),
            ExprKind::Call(callee, arguments) => self.call_expression(callee, arguments, ty),
            ExprKind::Unary(op, operand) => self.unary(*op, operand, ty),
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right, ty),
            ExprKind::Compare(op, left, right) => {
                self.comparison(*op, left, right).map(Value::from)
            }
            ExprKind::And(left, right) => self
                .operand(left)
                .and_then(|left| self.and_then(left, |this| this.operand(right)))
                .map(Value::from),
            ExprKind::Or(left, right) => self
                .operand(left)
                .and_then(|left| self.or_else(left, |this| this.operand(right)))
                .map(Value::from),
            ExprKind::Cast(operand) => self.cast_expression(operand, ty),
            ExprKind::Assign(op, place, value) => {
                self.assignment(*op, place, value).map(|()| Value::unit())
            }
            ExprKind::Block { statements, tail, target } => {
                self.block(statements, tail.as_deref(), *target, ty)
            }
            ExprKind::If { conditions, then, otherwise } => {
                self.conditional(conditions, then, otherwise, ty)
            }
            ExprKind::Match(value, arms) => self.match_expression(value, arms, ty),
            ExprKind::While { target, conditions, body } => {
                self.while_loop(*target, conditions, body, ty)
            }
            ExprKind::For(iterator, body) => self.for_loop(iterator, body),
            ExprKind::Break(target, value) => {
                self.value(value).and_then(|value| self.jump(*target, Some(&value)))
            }
            ExprKind::Continue(target) => self.jump(*target, None),
            ExprKind::Return(value) => {
                self.value(value).and_then(|value| self.return_value(&value))
            }
            ExprKind::Format(format) => self.format(format, ty),
            ExprKind::Error => Err(Stop::Bug("an expression was not understood")),
        }
    }

    fn copy_of(&mut self, place: &Expr, ty: &Ty) -> Flow<Value> {
        // To take a `&mut` out of `*wrapper` is to borrow it again, which needs `DerefMut`.
        let is_reborrow = ty.kind() == Kind::Reference(Mutability::Mutable) && is_overloaded(place);
        let access = if is_reborrow { Mutability::Mutable } else { Mutability::Shared };
        match (&place.kind, self.location_here(place, access)?) {
            // The library only hands its variables on, so the closures in them keep their state.
            (ExprKind::Variable(_), Location::Value(value))
                if self.frame.instance.blame.is_some() =>
            {
                Ok(value)
            }
            (_, location) => self.read(&location, ty),
        }
    }

    /// `access` says whether the location may be written to.
    pub(super) fn location(&mut self, expr: &Expr, access: Mutability) -> Flow<Location> {
        match &expr.kind {
            ExprKind::Variable(id) => self.frame.variable(*id),
            _ => self.at(expr.span, |this| this.location_here(expr, access)),
        }
    }

    fn location_here(&mut self, expr: &Expr, access: Mutability) -> Flow<Location> {
        Ok(match &expr.kind {
            ExprKind::Variable(id) => self.frame.variable(*id)?,
            ExprKind::Field(base, field) => self.location(base, access)?.field(*field)?,
            ExprKind::Deref(reference) if is_overloaded(reference) => {
                let ty = self.concrete(&reference.ty);
                let access =
                    if ty.kind() == Kind::Reference(access) { access } else { Mutability::Shared };
                let location = self.location(reference, access)?;
                self.read(&location, &ty)?.referent()?
            }
            ExprKind::Deref(reference) => self.value(reference)?.referent()?,
            ExprKind::OverloadedDeref(base) => {
                self.overloaded_deref(base, access, &self.concrete(&expr.ty))?
            }
            ExprKind::AsSlice(array) => {
                let location = self.location(array, access)?;
                self.subslice(&location, 0u32.into(), location.len(&self.concrete(&array.ty))?)
            }
            ExprKind::Index(base, index) => {
                self.index(base, index, access, &self.concrete(&expr.ty))?
            }
            _ if access == Mutability::Shared && !self.has_cell(&self.concrete(&expr.ty))? => {
                Location::Value(self.value(expr)?)
            }
            _ => self
                .value(expr)
                .and_then(|value| self.variable_with(&value, &self.concrete(&expr.ty)))?,
        })
    }

    fn index(&mut self, base: &Expr, index: &Expr, access: Mutability, ty: &Ty) -> Flow<Location> {
        let (container, key) = (self.concrete(&base.ty), self.concrete(&index.ty));
        let (base, index) = (self.location(base, access)?, self.value(index)?);
        let is_sequence = matches!(container.kind(), Kind::Array | Kind::Slice);
        if is_sequence && key == Ty::usize() {
            let (index, len) = (index.scalar(&key)?, base.len(&container)?);
            self.check_index(index, len)?;
            let index = self.word_of(index);
            return self.element(&base, index);
        }
        // The library writes through a `&`, so its slices need no `IndexMut`.
        let is_shared = access == Mutability::Shared || is_sequence;
        let method = if is_shared { LangItem::IndexMethod } else { LangItem::IndexMutMethod };
        let result = Ty::reference(access, ty.clone());
        self.call_lang_item(method, vec![container, key], vec![base.borrow(), index], &result)?
            .referent()
    }

    fn check_index(&mut self, index: Operand, len: Operand) -> Flow<()> {
        let limit = self.usize_of(len);
        let (is_inside, mut details) =
            (self.code.compare(Comparison::Less, index, limit), Draft::default());
        if is_inside == true.into() {
            return Ok(());
        }
        for (text, number) in
            [("index out of bounds: the len is ", len), (" but the index is ", index)]
        {
            let number = Piece::scalar(self.source(number, &mut details.values), Style::Display);
            details.pieces.extend(Piece::text(text).into_iter().chain([number]));
        }
        self.explained_check(is_inside, "index out of bounds", details)
    }

    fn literal(&mut self, literal: &typed::Literal, ty: &Ty) -> Flow<Value> {
        Ok(Value::Operand(match (literal, ty.as_scalar()) {
            (typed::Literal::Integer(value), None) if ty.has_128_bits() => {
                return Ok(int128::literal(*value));
            }
            (typed::Literal::Text(text), None) => return Ok(self.text(text)),
            (typed::Literal::Float(single, _), Some(Scalar::F32)) => (*single).into(),
            (typed::Literal::Float(_, double), Some(Scalar::F64)) => (*double).into(),
            (typed::Literal::Integer(value), Some(scalar)) if !scalar.is_float() => {
                Literal::from_bits(scalar, *value as u64).into()
            }
            _ => return Err(Stop::Bug("a literal does not fit its type")),
        }))
    }

    fn construct(
        &mut self,
        variant: u32,
        fields: &[(u32, Expr)],
        base: Option<&Expr>,
        ty: &Ty,
    ) -> Flow<Value> {
        let mut values = Vec::new();
        for (field, expr) in fields {
            values.push((*field, self.value(expr)?));
        }
        if let Some(base) = base {
            let base = self.location(base, Mutability::Shared)?;
            for (field, field_type) in (0..).zip(&self.layout(ty)?.parts) {
                if fields.iter().all(|(given, _)| *given != field) {
                    values.push((field, self.read(&base.field(field)?, field_type)?));
                }
            }
        }
        self.variant(ty, variant, values)
    }

    /// A tuple, a struct or a variant from its fields.
    pub(super) fn variant(
        &mut self,
        ty: &Ty,
        variant: u32,
        fields: impl IntoIterator<Item = (u32, Value)>,
    ) -> Flow<Value> {
        self.check_has_no_drop(ty)?;
        let layout = self.layout(ty)?;
        let mut parts = vec![Value::Undefined; layout.parts.len()];
        if layout.variant_count() > 0 {
            parts[0] = Operand::from(variant).into();
        }
        for (field, value) in fields {
            parts[layout.position(variant, field)? as usize] = value;
        }
        Ok(Value::Parts(parts.into()))
    }
}
