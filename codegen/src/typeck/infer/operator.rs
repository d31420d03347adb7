//! Operators and casts.

use super::Inference;
use crate::library::LangItem;
use crate::typeck::solve::VariableKind;
use crate::typeck::ty::{Bound, Kind, Predicate, Primitive, Ty};
use crate::typeck::typed::{Expr, ExprKind};
use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::{BinOp, UnOp};
use twinkernel_ir::{BinaryOp, Comparison, Scalar, UnaryOp};

enum Operator {
    Arithmetic(BinaryOp),
    Compound(BinaryOp),
    Compare(Comparison),
    And,
    Or,
}

fn classify(op: BinOp) -> Option<Operator> {
    use Operator::{Arithmetic, Compare, Compound};
    Some(match op {
        BinOp::Add(_) => Arithmetic(BinaryOp::Add),
        BinOp::Sub(_) => Arithmetic(BinaryOp::Subtract),
        BinOp::Mul(_) => Arithmetic(BinaryOp::Multiply),
        BinOp::Div(_) => Arithmetic(BinaryOp::Divide),
        BinOp::Rem(_) => Arithmetic(BinaryOp::Remainder),
        BinOp::BitAnd(_) => Arithmetic(BinaryOp::And),
        BinOp::BitOr(_) => Arithmetic(BinaryOp::Or),
        BinOp::BitXor(_) => Arithmetic(BinaryOp::Xor),
        BinOp::Shl(_) => Arithmetic(BinaryOp::ShiftLeft),
        BinOp::Shr(_) => Arithmetic(BinaryOp::ShiftRight),
        BinOp::AddAssign(_) => Compound(BinaryOp::Add),
        BinOp::SubAssign(_) => Compound(BinaryOp::Subtract),
        BinOp::MulAssign(_) => Compound(BinaryOp::Multiply),
        BinOp::DivAssign(_) => Compound(BinaryOp::Divide),
        BinOp::RemAssign(_) => Compound(BinaryOp::Remainder),
        BinOp::BitAndAssign(_) => Compound(BinaryOp::And),
        BinOp::BitOrAssign(_) => Compound(BinaryOp::Or),
        BinOp::BitXorAssign(_) => Compound(BinaryOp::Xor),
        BinOp::ShlAssign(_) => Compound(BinaryOp::ShiftLeft),
        BinOp::ShrAssign(_) => Compound(BinaryOp::ShiftRight),
        BinOp::Eq(_) => Compare(Comparison::Equal),
        BinOp::Ne(_) => Compare(Comparison::NotEqual),
        BinOp::Lt(_) => Compare(Comparison::Less),
        BinOp::Le(_) => Compare(Comparison::LessOrEqual),
        BinOp::Gt(_) => Compare(Comparison::Greater),
        BinOp::Ge(_) => Compare(Comparison::GreaterOrEqual),
        BinOp::And(_) => Operator::And,
        BinOp::Or(_) => Operator::Or,
        _ => return None,
    })
}

impl Inference<'_> {
    pub(super) fn unary(&mut self, syntax: &syn::ExprUnary, expected: Option<&Ty>) -> Expr {
        let (op, span) = match (syntax.op, &*syntax.expr) {
            (UnOp::Neg(_), syn::Expr::Lit(literal)) => {
                return self.literal(&literal.lit, true, expected);
            }
            (UnOp::Neg(token), _) => (UnaryOp::Negate, token.span),
            (UnOp::Not(token), _) => (UnaryOp::Not, token.span),
            (other, operand) => {
                let operand = self.expression(operand, None);
                if let Some(target) = self.deref_target(&operand.ty) {
                    return self.deref_to(operand, target);
                }
                return self.doubt_about(&operand.ty, other.span(), |ty| {
                    crate::problem::missing_impl(LangItem::Deref.name(), &ty)
                });
            }
        };
        // Only a literal takes a hint here, since the operand may also be a reference.
        let is_literal = matches!(
            without_parentheses(&syntax.expr),
            syn::Expr::Lit(_) | syn::Expr::Unary(_) | syn::Expr::Block(_)
        );
        let operand = self.expression(&syntax.expr, expected.filter(|_| is_literal));
        self.known(&operand.ty);
        let ty = self.solver.scalar_operand(&operand.ty).unwrap_or_else(|| {
            self.trait_output(LangItem::Unary(op), vec![operand.ty.clone()], span)
        });
        Expr { kind: ExprKind::Unary(op, Box::new(operand)), ty, span }
    }

    pub(super) fn binary(&mut self, syntax: &syn::ExprBinary) -> Expr {
        let Some(operator) = classify(syntax.op) else {
            return self.refuse(syntax.op, "kernels do not have this operator");
        };
        let (left, right);
        if let Operator::And | Operator::Or = operator {
            left = Box::new(self.coerced(&syntax.left, &Ty::bool()));
            let diverges = self.diverges;
            right = Box::new(self.coerced(&syntax.right, &Ty::bool()));
            self.diverges = diverges;
        } else {
            left = Box::new(self.expression(&syntax.left, None));
            let hint = self.right_operand_hint(&operator, &left.ty);
            right = Box::new(self.expression(&syntax.right, hint.as_ref()));
        }
        let span = left.span;
        let (ty, kind) = match operator {
            Operator::And => (Ty::bool(), ExprKind::And(left, right)),
            Operator::Or => (Ty::bool(), ExprKind::Or(left, right)),
            Operator::Arithmetic(op) => (
                self.arithmetic(op, LangItem::Binary(op), &left, &right),
                ExprKind::Binary(op, left, right),
            ),
            Operator::Compound(op) => {
                self.arithmetic(op, LangItem::Compound(op), &left, &right);
                (Ty::unit(), ExprKind::Assign(Some(op), left, right))
            }
            Operator::Compare(op) => {
                self.comparison(op, &left, &right);
                (Ty::bool(), ExprKind::Compare(op, left, right))
            }
        };
        Expr { kind, ty, span }
    }

    /// A primitive compares only with itself, which rustc knows before it looks at the right side.
    fn right_operand_hint(&mut self, operator: &Operator, left: &Ty) -> Option<Ty> {
        let left = self.solver.shallow(left);
        (matches!(operator, Operator::Compare(_)) && left.as_primitive().is_some()).then_some(left)
    }

    fn arithmetic(&mut self, op: BinaryOp, of: LangItem, left: &Expr, right: &Expr) -> Ty {
        for operand in [left, right] {
            if self.solver.variable_kind(&operand.ty) == Some(VariableKind::Any) {
                self.solver.solve();
            }
        }
        let scalars =
            self.solver.scalar_operand(&left.ty).zip(self.solver.scalar_operand(&right.ty));
        if let Some((a, b)) = scalars {
            if !matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight) {
                self.expect_equal(&b, &a, right.span);
            }
            return a;
        }
        self.trait_output(of, vec![left.ty.clone(), right.ty.clone()], left.span)
    }

    fn comparison(&mut self, op: Comparison, left: &Expr, right: &Expr) {
        let (mut a, mut b) = (self.known(&left.ty), self.solver.shallow(&right.ty));
        while a.is_reference() && b.is_reference() {
            (a, b) = (self.known(&a.referent()), self.solver.shallow(&b.referent()));
        }
        let is_scalar = |ty: &Ty| !ty.is_reference() && self.solver.scalar_operand(ty).is_some();
        if is_scalar(&a) && (is_scalar(&b) || self.solver.variable_kind(&b).is_some()) {
            self.expect_equal(&b, &a, right.span);
        } else if b.kind() != Kind::Never {
            let of = if matches!(op, Comparison::Equal | Comparison::NotEqual) {
                LangItem::PartialEq
            } else {
                LangItem::PartialOrd
            };
            self.trait_output(of, vec![a, b], left.span);
        }
    }

    /// Requires a trait of the library, and gives its `Output`, if it has one.
    pub(super) fn trait_output(&mut self, of: LangItem, arguments: Vec<Ty>, span: Span) -> Ty {
        self.solver.here = span;
        let bound = Bound { of: self.definitions.lang_item(of), arguments };
        if !self.solver.may_hold(&bound) {
            let all = Ty::new(Kind::Tuple, bound.arguments.clone());
            if let Some(error) = bound.arguments.iter().find_map(|ty| self.refuse_type(ty, span)) {
                return error.ty;
            }
            let subject = self.describe(&bound.arguments[0]);
            return self
                .doubt_about(&all, span, |_| crate::problem::missing_impl(of.name(), &subject))
                .ty;
        }
        match self.definitions.member(bound.of, "Output") {
            Some(output) => {
                self.solver.normalize(&Ty::new(Kind::Projection(output), bound.arguments))
            }
            None => {
                self.solver.require(&Predicate::Implements(bound));
                Ty::unit()
            }
        }
    }

    pub(super) fn cast(&mut self, syntax: &syn::ExprCast) -> Expr {
        let ty = self.read_type(&syntax.ty);
        let hint = if ty.as_primitive() == Some(Primitive::Char) {
            Ty::scalar(Scalar::U8)
        } else {
            ty.clone()
        };
        // The target types a literal, but not the branches of an `if` or the result of a call.
        let is_guided = ty.as_primitive().is_none() || is_literal(&syntax.expr);
        let operand = self.expression(&syntax.expr, is_guided.then_some(&hint));
        if let Some(error) = self.refuse_type(&ty, syntax.ty.span()) {
            return error;
        } else if ty.is_reference() || ty.kind() == Kind::FunctionPointer {
            return self.coerce(operand, &ty);
        }
        let span = operand.span;
        Expr { kind: ExprKind::Cast(Box::new(operand)), ty, span }
    }
}

pub(super) fn without_parentheses(syntax: &syn::Expr) -> &syn::Expr {
    match syntax {
        syn::Expr::Paren(syn::ExprParen { expr, .. })
        | syn::Expr::Group(syn::ExprGroup { expr, .. }) => without_parentheses(expr),
        other => other,
    }
}

fn is_literal(syntax: &syn::Expr) -> bool {
    match without_parentheses(syntax) {
        syn::Expr::Lit(_) => true,
        syn::Expr::Unary(unary) => !matches!(unary.op, UnOp::Deref(_)) && is_literal(&unary.expr),
        syn::Expr::Block(block) => {
            matches!(block.block.stmts.last(), Some(syn::Stmt::Expr(tail, None)) if is_literal(tail))
        }
        _ => false,
    }
}
