//! Finds the calls after which a function has nothing left to do.

use crate::typeck::ty::Ty;
use crate::typeck::typed::{Code, Expr, ExprKind, Statement};
use std::rc::Rc;

/// The callee of each, by its address in the typed tree.
#[derive(Clone, Default)]
pub(super) struct TailCalls(Option<Rc<[*const Expr]>>);

impl TailCalls {
    pub(super) fn of(code: &Code) -> Self {
        let mut found = Vec::new();
        collect(&code.value, true, &mut found);
        Self(Some(found.into()))
    }

    pub(super) fn has(&self, callee: &Expr) -> bool {
        self.0.as_ref().is_some_and(|all| all.contains(&std::ptr::from_ref(callee)))
    }
}

fn is_unit(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Construct { .. }) && expr.ty == Ty::unit()
}

fn returns_unit(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Return(value) if is_unit(value))
}

fn collect(expr: &Expr, is_last: bool, found: &mut Vec<*const Expr>) {
    match &expr.kind {
        ExprKind::Call(callee, _) if is_last => found.push(&raw const **callee),
        ExprKind::Return(value) => collect(value, true, found),
        ExprKind::And(_, right) | ExprKind::Or(_, right) => collect(right, is_last, found),
        ExprKind::If { then, otherwise, .. } => {
            collect(then, is_last, found);
            collect(otherwise, is_last, found);
        }
        ExprKind::Match(_, arms) => arms.iter().for_each(|arm| collect(&arm.body, is_last, found)),
        ExprKind::While { body, .. } => collect(body, false, found),
        ExprKind::For(_, round) => collect(&round.body, false, found),
        ExprKind::Block { statements, tail, .. } => {
            tail.iter().for_each(|tail| collect(tail, is_last, found));
            // Whether all that follows a statement is to return `()`.
            let mut ends =
                tail.as_deref().is_some_and(|tail| returns_unit(tail) || is_last && is_unit(tail));
            for statement in statements.iter().rev() {
                match statement {
                    Statement::Expr(expr) => collect(expr, ends, found),
                    Statement::Let { value, otherwise, .. } => {
                        value.iter().chain(otherwise).for_each(|it| collect(it, false, found));
                    }
                }
                ends = matches!(statement, Statement::Expr(expr) if returns_unit(expr));
            }
        }
        _ => {}
    }
}
