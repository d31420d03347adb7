//! Looks through references and `Deref` impls, for fields, indices, methods and coercions.

use super::Inference;
use crate::library::LangItem;
use crate::typeck::ty::{Bound, Kind, Ty};
use crate::typeck::typed::{Expr, ExprKind};

/// A longer chain is a cycle, at which rustc gives up too.
pub(super) const MOST_DEREFS: usize = 128;

impl Inference<'_> {
    /// What `*` gives for a value of this type.
    pub(super) fn deref_target(&mut self, ty: &Ty) -> Option<Ty> {
        let ty = self.known(ty);
        match ty.kind() {
            Kind::Reference(_) => return Some(self.known(&ty.referent())),
            Kind::Adt(_) | Kind::Parameter(_) | Kind::Projection(_) => {}
            _ => return None,
        }
        let bound = Bound { of: self.definitions.lang_item(LangItem::Deref), arguments: vec![ty] };
        self.solver.may_hold(&bound).then_some(())?;
        let target = Kind::Projection(self.definitions.lang_item(LangItem::DerefTarget));
        let target = self.solver.normalize(&Ty::new(target, bound.arguments));
        Some(self.known(&target))
    }

    /// `*base`, whose type is `target`.
    pub(super) fn deref_to(&self, base: Expr, target: Ty) -> Expr {
        let (is_built_in, span) = (self.solver.shallow(&base.ty).is_reference(), base.span);
        let kind = if is_built_in { ExprKind::Deref } else { ExprKind::OverloadedDeref };
        Expr { kind: kind(Box::new(base)), ty: target, span }
    }

    /// Dereferences until `is_wanted` accepts the type, or nothing is left to look through.
    pub(super) fn deref_until(
        &mut self,
        mut expr: Expr,
        is_wanted: impl Fn(&mut Self, &Ty) -> bool,
    ) -> Expr {
        for _ in 0..MOST_DEREFS {
            let ty = self.known(&expr.ty);
            if !ty.is_reference() && is_wanted(self, &ty) {
                break;
            }
            let Some(target) = self.deref_target(&ty) else { break };
            expr = self.deref_to(expr, target);
        }
        expr
    }

    /// Whether `test` accepts a type that some number of `*` make of this one.
    pub(super) fn any_deref_target(
        &mut self,
        ty: &Ty,
        test: impl Fn(&mut Self, &Ty) -> bool,
    ) -> bool {
        let mut ty = ty.clone();
        for _ in 0..MOST_DEREFS {
            let Some(target) = self.deref_target(&ty) else { break };
            if test(self, &target) {
                return true;
            }
            ty = target;
        }
        false
    }
}
