//! Implicit conversions, and the common type of branches.

use super::Inference;
use super::autoderef::MOST_DEREFS;
use crate::typeck::solve::VariableKind;
use crate::typeck::ty::{Kind, Mutability, Ty};
use crate::typeck::typed::{Expr, ExprKind};

/// The type that the branches of an `if`, a `match` or a loop come to.
pub(super) struct Join {
    expected: Option<Ty>,
    ty: Option<Ty>,
    /// Branches that are functions are cast to this variable. It becomes their own type, or a
    /// function pointer if they turn out to differ.
    functions: Option<Ty>,
    pub(super) has_branch: bool,
}

impl Join {
    pub(super) fn new(expected: Option<&Ty>) -> Self {
        Self { expected: expected.cloned(), ty: None, functions: None, has_branch: false }
    }

    pub(super) fn hint(&self) -> Option<Ty> {
        self.expected.clone()
    }
}

fn is_function(ty: &Ty) -> bool {
    matches!(ty.kind(), Kind::Function(_) | Kind::Constructor(..) | Kind::Closure)
}

fn cast(operand: Expr, ty: &Ty) -> Expr {
    Expr { span: operand.span, kind: ExprKind::Cast(Box::new(operand)), ty: ty.clone() }
}

impl Inference<'_> {
    pub(super) fn join(&mut self, join: &mut Join, mut branch: Expr) -> Expr {
        join.has_branch = true;
        let own = self.solver.shallow(&branch.ty);
        if own.kind() == Kind::Never {
            return branch;
        } else if let Some(ty) = &mut join.ty {
            if join.functions.is_some() && !self.solver.unify(&own, ty) {
                *ty = self.pointer_to(ty).unwrap_or_else(|| ty.clone());
            }
            branch = self.coerce(branch, ty);
        } else {
            let is_open = |ty: &&Ty| is_function(&own) && self.solver.variable_kind(ty).is_some();
            if let Some(expected) = join.expected.as_ref().filter(|ty| !is_open(ty)) {
                branch = self.try_coerce(branch, expected).unwrap_or_else(|unchanged| *unchanged);
            }
            join.ty = Some(branch.ty.clone());
            join.functions = is_function(&self.solver.shallow(&branch.ty)).then(|| self.fresh());
        }
        match &join.functions {
            Some(common) => cast(branch, common),
            None => branch,
        }
    }

    /// The type that the branches have come to.
    pub(super) fn joined(&mut self, join: Join) -> Ty {
        let ty = join.ty.unwrap_or_else(|| Ty::leaf(Kind::Never));
        if let Some(common) = &join.functions {
            self.solver.unify(common, &ty);
        }
        ty
    }

    fn pointer_to(&mut self, function: &Ty) -> Option<Ty> {
        let (inputs, output) = self.solver.signature_of(function)?;
        Some(Ty::new(Kind::FunctionPointer, vec![inputs, output]))
    }

    pub(super) fn coerced(&mut self, syntax: &syn::Expr, target: &Ty) -> Expr {
        let expr = self.expression(syntax, Some(target));
        self.coerce(expr, target)
    }

    pub(super) fn coerce(&mut self, expr: Expr, target: &Ty) -> Expr {
        self.try_coerce(expr, target).unwrap_or_else(|expr| {
            let mut culprit = &*expr;
            while let ExprKind::Block { tail: Some(tail), .. } = &culprit.kind {
                culprit = tail;
            }
            self.expect_equal(&expr.ty, target, culprit.span);
            *expr
        })
    }

    pub(super) fn try_coerce(&mut self, expr: Expr, target: &Ty) -> Result<Expr, Box<Expr>> {
        let source = match self.solver.variable_kind(&expr.ty) {
            Some(VariableKind::Any) => self.known(&expr.ty),
            _ => self.solver.shallow(&expr.ty),
        };
        let target =
            if source.is_reference() { self.known(target) } else { self.solver.shallow(target) };
        match (source.kind(), target.kind()) {
            (Kind::Never, _) => Ok(expr),
            (_, Kind::FunctionPointer) if is_function(&source) => match self.pointer_to(&source) {
                Some(pointer) if self.solver.unify(&pointer, &target) => Ok(cast(expr, &target)),
                _ => Err(Box::new(expr)),
            },
            (Kind::Reference(_), Kind::Reference(mutability))
                if self.unsizes(&source, &target, &expr) =>
            {
                let referent = self.deref_to(expr, source.referent());
                Ok(cast(Self::borrow(mutability, referent), &target))
            }
            (Kind::Reference(_), Kind::Reference(mutability)) => {
                self.coerce_reference(expr, mutability, &target)
            }
            _ if self.solver.unify(&source, &target) => Ok(expr),
            _ => Err(Box::new(expr)),
        }
    }

    /// Whether a reference becomes one to a `dyn` that it was not. If so, its bounds are required.
    fn unsizes(&mut self, source: &Ty, target: &Ty, expr: &Expr) -> bool {
        let object = self.solver.shallow(&target.referent());
        if !matches!(object.kind(), Kind::Dynamic(_)) {
            return false;
        }
        let referent = self.known(&source.referent());
        if self.solver.unify(&referent, &object) {
            return false;
        }
        self.solver.here = expr.span;
        for predicate in self.definitions.object_predicates(&object, &referent) {
            self.solver.require(&predicate);
        }
        true
    }

    /// `&mut T` to `&T`, `&&T` to `&T`, `&T` to `&T::Target`, and `&[T; N]` to `&[T]`.
    fn coerce_reference(
        &mut self,
        mut expr: Expr,
        mutability: Mutability,
        target: &Ty,
    ) -> Result<Expr, Box<Expr>> {
        let wanted = self.solver.shallow(&target.referent());
        let (mut source, mut steps) = (self.solver.shallow(&expr.ty), Vec::new());
        let (unsizes, referent) = loop {
            let Some(referent) = self.deref_target(&source).filter(|_| steps.len() < MOST_DEREFS)
            else {
                return Err(Box::new(expr));
            };
            if referent.kind() == Kind::Array
                && wanted.kind() == Kind::Slice
                && self.solver.unify(&referent.element(), &wanted.element())
            {
                break (true, referent);
            } else if self.solver.unify(&referent, &wanted) {
                break (false, referent);
            }
            steps.push(referent.clone());
            source = referent;
        };
        for target in steps {
            expr = self.deref_to(expr, target);
        }
        if unsizes || source.kind() != Kind::Reference(mutability) {
            let referent = self.deref_to(expr, referent);
            expr =
                Self::borrow(mutability, if unsizes { self.as_slice(referent) } else { referent });
        }
        Ok(expr)
    }

    pub(super) fn borrow(mutability: Mutability, place: Expr) -> Expr {
        let (ty, span) = (Ty::reference(mutability, place.ty.clone()), place.span);
        Expr { kind: ExprKind::Borrow(mutability, Box::new(place)), ty, span }
    }

    /// An array as the place of a slice.
    pub(super) fn as_slice(&self, array: Expr) -> Expr {
        let (ty, span) = (Ty::slice(self.solver.shallow(&array.ty).element()), array.span);
        Expr { kind: ExprKind::AsSlice(Box::new(array)), ty, span }
    }
}
