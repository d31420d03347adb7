//! Blocks, branches, loops and jumps.

use super::coerce::Join;
use super::structure::{construct, unit};
use super::{BreakScope, Inference};
use crate::library::{LangItem, LangVariant};
use crate::typeck::ty::{Bound, Kind, Mutability, Ty};
use crate::typeck::typed::{
    Arm, Condition, Expr, ExprKind, ForBody, Pattern, PatternKind, Statement, TargetId,
};
use proc_macro2::Span;
use std::rc::Rc;
use syn::Stmt;

fn never(kind: ExprKind, span: Span) -> Expr {
    Expr { kind, ty: Ty::leaf(Kind::Never), span }
}

impl Inference<'_> {
    pub(super) fn block(
        &mut self,
        syntax: &syn::Block,
        expected: Option<&Ty>,
        label: Option<&syn::Label>,
    ) -> Expr {
        let span = syntax.brace_token.span.open();
        let (outer_scope, diverged) = (self.scope.len(), std::mem::take(&mut self.diverges));
        let target = label.map(|_| self.enter_target(label, false, expected));
        let (mut statements, mut tail) = (Vec::new(), None);
        for (position, statement) in syntax.stmts.iter().enumerate() {
            let is_last = position + 1 == syntax.stmts.len();
            match statement {
                // A stray `;`.
                Stmt::Expr(syn::Expr::Verbatim(tokens), Some(_)) if tokens.is_empty() => {}
                Stmt::Local(local) => statements.push(self.let_statement(local)),
                Stmt::Expr(expr, None) if is_last => tail = Some(self.expression(expr, expected)),
                Stmt::Expr(expr, None) => {
                    statements.push(Statement::Expr(self.coerced(expr, &Ty::unit())))
                }
                Stmt::Expr(expr, Some(_)) => {
                    statements.push(Statement::Expr(self.expression(expr, None)))
                }
                Stmt::Macro(call) if is_last && call.semi_token.is_none() => {
                    tail = Some(self.macro_call(&call.mac, expected))
                }
                Stmt::Macro(call) => {
                    statements.push(Statement::Expr(self.macro_call(&call.mac, None)))
                }
                Stmt::Item(_) => {}
            }
        }
        self.scope.truncate(outer_scope);
        let mut join = if target.is_some() { self.leave_target() } else { Join::new(expected) };
        let is_left_early = join.has_branch;
        let tail = tail
            .or_else(|| (!self.diverges).then(|| unit(span)))
            .map(|tail| Box::new(self.join(&mut join, tail)));
        self.diverges = diverged || (self.diverges && !is_left_early);
        Expr { kind: ExprKind::Block { statements, tail, target }, ty: self.joined(join), span }
    }

    fn let_statement(&mut self, syntax: &syn::Local) -> Statement {
        let (pattern, declared) = match &syntax.pat {
            syn::Pat::Type(typed) => (&*typed.pat, Some(self.read_type(&typed.ty))),
            other => (other, None),
        };
        let value = syntax.init.as_ref().map(|init| match &declared {
            Some(ty) => self.coerced(&init.expr, ty),
            None => self.expression(&init.expr, None),
        });
        let otherwise = syntax.init.iter().flat_map(|init| &init.diverge).next();
        let otherwise =
            otherwise.map(|(_, block)| self.perhaps(|this| this.expression(block, None)));
        let given =
            value.as_ref().map(|value| value.ty.clone()).filter(|ty| ty.kind() != Kind::Never);
        let ty = declared.or(given).unwrap_or_else(|| self.fresh());
        Statement::Let { pattern: self.pattern(pattern, &ty), value, otherwise }
    }

    /// Infers code that may not run, so that it does not matter if it diverges.
    pub(super) fn perhaps<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let diverged = std::mem::take(&mut self.diverges);
        let result = self.scoped(inside);
        self.diverges = diverged;
        result
    }

    fn conditions(&mut self, syntax: &syn::Expr) -> Vec<Condition> {
        match syntax {
            syn::Expr::Let(test) => {
                let value = self.expression(&test.expr, None);
                vec![Condition::Matches(self.pattern(&test.pat, &value.ty), value)]
            }
            syn::Expr::Binary(chain) if has_let(syntax) => {
                let mut conditions = self.conditions(&chain.left);
                conditions.extend(self.conditions(&chain.right));
                conditions
            }
            _ => vec![Condition::Holds(self.coerced(syntax, &Ty::bool()))],
        }
    }

    /// Infers one branch, and clears `all_diverge` unless it diverges.
    fn branch(
        &mut self,
        join: &mut Join,
        all_diverge: &mut bool,
        infer: impl FnOnce(&mut Self, Option<&Ty>) -> Expr,
    ) -> Expr {
        self.perhaps(|this| {
            let value = infer(this, join.hint().as_ref());
            *all_diverge &= this.diverges;
            this.join(join, value)
        })
    }

    pub(super) fn conditional(&mut self, syntax: &syn::ExprIf, expected: Option<&Ty>) -> Expr {
        let span = syntax.if_token.span;
        let (mut join, mut all_diverge) = (Join::new(expected), true);
        let mut conditions = Vec::new();
        let then = self.branch(&mut join, &mut all_diverge, |this, hint| {
            conditions = this.conditions(&syntax.cond);
            this.block(&syntax.then_branch, hint, None)
        });
        let otherwise =
            self.branch(&mut join, &mut all_diverge, |this, hint| match &syntax.else_branch {
                Some((_, otherwise)) => this.expression(otherwise, hint),
                None => unit(span),
            });
        self.diverges |= all_diverge;
        Expr {
            kind: ExprKind::If { conditions, then: Box::new(then), otherwise: Box::new(otherwise) },
            ty: self.joined(join),
            span,
        }
    }

    pub(super) fn match_expression(
        &mut self,
        syntax: &syn::ExprMatch,
        expected: Option<&Ty>,
    ) -> Expr {
        let value = self.expression(&syntax.expr, None);
        let (mut join, mut all_diverge) = (Join::new(expected), true);
        let arm = |arm: &syn::Arm| {
            self.scoped(|this| {
                let (pattern, guard) = match &arm.pat {
                    syn::Pat::Guard(guarded) => (&*guarded.pat, Some(&*guarded.guard)),
                    other => (other, None),
                };
                let pattern = this.pattern(pattern, &value.ty);
                let diverged = this.diverges;
                let guard = guard.map(|guard| this.conditions(guard)).unwrap_or_default();
                this.diverges = diverged;
                let body = this.branch(&mut join, &mut all_diverge, |this, hint| {
                    this.expression(&arm.body, hint)
                });
                Arm { pattern, guard, body }
            })
        };
        let arms = syntax.arms.iter().map(arm).collect();
        self.diverges |= all_diverge;
        Expr {
            kind: ExprKind::Match(Box::new(value), arms),
            ty: self.joined(join),
            span: syntax.match_token.span,
        }
    }

    fn enter_target(
        &mut self,
        label: Option<&syn::Label>,
        is_loop: bool,
        expected: Option<&Ty>,
    ) -> TargetId {
        let id = TargetId(self.target_count);
        self.target_count += 1;
        let label = label.map(|label| label.name.ident.to_string());
        self.targets.push(BreakScope { id, label, is_loop, value: Join::new(expected) });
        id
    }

    fn leave_target(&mut self) -> Join {
        self.targets.pop().map_or_else(|| Join::new(None), |target| target.value)
    }

    fn loop_body(&mut self, body: &syn::Block) -> Expr {
        self.perhaps(|this| this.block(body, Some(&Ty::unit()), None))
    }

    pub(super) fn endless_loop(&mut self, syntax: &syn::ExprLoop, expected: Option<&Ty>) -> Expr {
        let target = self.enter_target(syntax.label.as_ref(), true, expected);
        let body = Box::new(self.loop_body(&syntax.body));
        let join = self.leave_target();
        let ty = self.joined(join);
        Expr {
            kind: ExprKind::While { target, conditions: Vec::new(), body },
            ty,
            span: syntax.loop_token.span,
        }
    }

    pub(super) fn while_loop(&mut self, syntax: &syn::ExprWhile) -> Expr {
        let target = self.enter_target(syntax.label.as_ref(), true, None);
        let (conditions, body) = self.perhaps(|this| {
            (this.conditions(&syntax.cond), Box::new(this.loop_body(&syntax.body)))
        });
        self.leave_target();
        Expr {
            kind: ExprKind::While { target, conditions, body },
            ty: Ty::unit(),
            span: syntax.while_token.span,
        }
    }

    pub(super) fn for_loop(&mut self, syntax: &syn::ExprForLoop) -> Expr {
        let span = syntax.for_token.span;
        let mut iterator = self.expression(&syntax.expr, None);
        let of = self.definitions.lang_item(LangItem::Iterator);
        let source = self.known(&iterator.ty);
        let bound = Bound { of, arguments: vec![source.clone()] };
        if !self.solver.may_hold(&bound) {
            iterator = self.call_with(LangItem::IntoIter, bound.arguments, vec![iterator], span);
        }
        let item = Ty::new(
            Kind::Projection(self.definitions.lang_item(LangItem::IteratorItem)),
            vec![iterator.ty.clone()],
        );
        let item = self.solver.normalize(&item);
        if self.known(&item).kind() == Kind::Error {
            self.doubt_about(&source, span, |ty| {
                format!("kernels cannot loop over `{ty}`; use a range, or `while let`")
            });
        }
        let target = self.enter_target(syntax.label.as_ref(), true, None);
        let (pattern, body) =
            self.scoped(|this| (this.pattern(&syntax.pat, &item), this.loop_body(&syntax.body)));
        self.leave_target();
        Expr {
            kind: ExprKind::For(Box::new(iterator), Rc::new(ForBody { target, pattern, body })),
            ty: Ty::unit(),
            span,
        }
    }

    fn find_target(&self, label: Option<&syn::Lifetime>) -> Option<usize> {
        let label = label.map(|label| label.ident.to_string());
        self.targets.iter().rposition(|target| {
            if label.is_some() { target.label == label } else { target.is_loop }
        })
    }

    pub(super) fn break_expression(&mut self, syntax: &syn::ExprBreak) -> Expr {
        let span = syntax.break_token.span;
        let Some(position) = self.find_target(syntax.label.as_ref()) else {
            return self.doubt(span, "`break` outside a loop");
        };
        let hint = self.targets[position].value.hint();
        let value = syntax
            .expr
            .as_ref()
            .map_or_else(|| unit(span), |value| self.expression(value, hint.as_ref()));
        let mut join = std::mem::replace(&mut self.targets[position].value, Join::new(None));
        let value = self.join(&mut join, value);
        self.targets[position].value = join;
        never(ExprKind::Break(self.targets[position].id, Box::new(value)), span)
    }

    pub(super) fn continue_expression(&mut self, syntax: &syn::ExprContinue) -> Expr {
        let span = syntax.continue_token.span;
        match self.find_target(syntax.label.as_ref()) {
            Some(position) => never(ExprKind::Continue(self.targets[position].id), span),
            None => self.doubt(span, "`continue` outside a loop"),
        }
    }

    pub(super) fn return_expression(&mut self, syntax: &syn::ExprReturn) -> Expr {
        let (span, output) = (syntax.return_token.span, self.output.clone());
        let value = syntax
            .expr
            .as_ref()
            .map_or_else(|| unit(span), |value| self.expression(value, Some(&output)));
        never(ExprKind::Return(Box::new(self.coerce(value, &output))), span)
    }

    /// `value?` is a `match` that returns `None`, or `Err(From::from(error))`.
    pub(super) fn question_mark(&mut self, syntax: &syn::ExprTry) -> Expr {
        let span = syntax.question_token.span;
        let value = self.expression(&syntax.expr, None);
        let ty = self.known(&value.ty);
        let is_option = ty.kind() == Kind::Adt(self.definitions.lang_item(LangItem::Option));
        if !is_option && ty.kind() != Kind::Adt(self.definitions.lang_item(LangItem::Result)) {
            return self.doubt_about(&ty, span, |ty| {
                format!("kernels have `?` for `Option` and `Result`, not for `{ty}`")
            });
        }
        let output = Ty::new(ty.kind(), ty.parts().iter().map(|_| self.fresh()).collect());
        self.expect_equal(&output, &self.output.clone(), span);
        let position = |this: &Self, variant| this.definitions.lang_variant(variant).1;
        let success = position(self, if is_option { LangVariant::Some } else { LangVariant::Ok });
        let (success, result) = self.unpack(&ty, success, ty.argument(0), span);
        let (failure, early) = if is_option {
            let none = construct(output, position(self, LangVariant::None), Vec::new(), span);
            (Pattern { kind: PatternKind::Any, ty: ty.clone(), span }, none)
        } else {
            let (variant, [to, from]) =
                (position(self, LangVariant::Err), [&output, &ty].map(|ty| ty.argument(1)));
            let (failure, error) = self.unpack(&ty, variant, from.clone(), span);
            let error = self.call_with(LangItem::From, vec![to, from], vec![error], span);
            (failure, construct(output, variant, vec![error], span))
        };
        let arms = vec![
            Arm { pattern: success, guard: Vec::new(), body: result },
            Arm {
                pattern: failure,
                guard: Vec::new(),
                body: never(ExprKind::Return(Box::new(early)), span),
            },
        ];
        Expr { kind: ExprKind::Match(Box::new(value), arms), ty: ty.argument(0), span }
    }

    /// The pattern of a variant with one field, and that field.
    fn unpack(&mut self, ty: &Ty, variant: u32, field: Ty, span: Span) -> (Pattern, Expr) {
        let variable = self.unnamed_variable(Mutability::Shared, field.clone());
        let field = Pattern {
            kind: PatternKind::Bind { variable, borrow: None, also: None },
            ty: field,
            span,
        };
        let kind = PatternKind::Fields { variant, fields: vec![(0, field)] };
        (Pattern { kind, ty: ty.clone(), span }, self.use_variable(variable, span))
    }
}

fn has_let(condition: &syn::Expr) -> bool {
    match condition {
        syn::Expr::Binary(chain) if matches!(chain.op, syn::BinOp::And(_)) => {
            has_let(&chain.right) || has_let(&chain.left)
        }
        other => matches!(other, syn::Expr::Let(_)),
    }
}
