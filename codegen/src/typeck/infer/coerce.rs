//! Implicit conversions, and the common type of branches.

use super::Inference;
use super::autoderef::MOST_DEREFS;
use crate::problem::{CHOICE_OF_FUNCTIONS, Problem};
use crate::typeck::solve::VariableKind;
use crate::typeck::ty::{Kind, Mutability, Ty};
use crate::typeck::typed::{Expr, ExprKind};

/// The type that the branches of an `if`, a `match` or a loop come to.
pub(super) struct Join {
    expected: Option<Ty>,
    ty: Option<Ty>,
    pub(super) has_branch: bool,
}

impl Join {
    pub(super) fn new(expected: Option<&Ty>) -> Self {
        Self { expected: expected.cloned(), ty: None, has_branch: false }
    }

    pub(super) fn hint(&self) -> Option<Ty> {
        self.expected.clone()
    }

    pub(super) fn result(self) -> Ty {
        self.ty.unwrap_or_else(|| Ty::leaf(Kind::Never))
    }
}

impl Inference<'_> {
    pub(super) fn join(&mut self, join: &mut Join, branch: Expr) -> Expr {
        join.has_branch = true;
        if self.solver.shallow(&branch.ty).kind() == Kind::Never {
            return branch;
        }
        let branch = match (&join.ty, &join.expected) {
            (Some(ty), _) => return self.join_later_branch(branch, &ty.clone()),
            (None, Some(expected)) => {
                self.try_coerce(branch, expected).unwrap_or_else(|unchanged| *unchanged)
            }
            (None, None) => branch,
        };
        join.ty = Some(branch.ty.clone());
        branch
    }

    fn join_later_branch(&mut self, branch: Expr, ty: &Ty) -> Expr {
        let is_function = |ty: &Ty| {
            matches!(
                self.solver.shallow(ty).kind(),
                Kind::Function(_) | Kind::Constructor(..) | Kind::Closure
            )
        };
        if is_function(&branch.ty) && is_function(ty) && !self.solver.unify(&branch.ty, ty) {
            self.reader.problems.push(Problem::refusal(branch.span, CHOICE_OF_FUNCTIONS));
            return Self::error(branch.span);
        }
        self.coerce(branch, ty)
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
        let target = if source.is_reference() { self.known(target) } else { target.clone() };
        match (source.kind(), target.kind()) {
            (Kind::Never, _) => Ok(expr),
            (Kind::Reference(_), Kind::Reference(mutability)) => {
                self.coerce_reference(expr, mutability, &target)
            }
            _ if self.solver.unify(&source, &target) => Ok(expr),
            _ => Err(Box::new(expr)),
        }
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
