//! Tuples, arrays, structs and ranges.

use super::Inference;
use super::coerce::Join;
use crate::library::LangItem;
use crate::typeck::ty::{Kind, Primitive, Ty};
use crate::typeck::typed::{Expr, ExprKind, Literal};
use proc_macro2::Span;
use syn::RangeLimits;

pub(super) fn construct(ty: Ty, variant: u32, fields: Vec<Expr>, span: Span) -> Expr {
    Expr {
        kind: ExprKind::Construct { variant, fields: (0..).zip(fields).collect(), base: None },
        ty,
        span,
    }
}

pub(super) fn unit(span: Span) -> Expr {
    construct(Ty::unit(), 0, Vec::new(), span)
}

impl Inference<'_> {
    pub(super) fn tuple(&mut self, syntax: &syn::ExprTuple, expected: Option<&Ty>) -> Expr {
        let expected =
            expected.map(|ty| self.solver.shallow(ty)).filter(|ty| ty.kind() == Kind::Tuple);
        let part = |(index, part): (usize, &syn::Expr)| {
            let hint = expected.as_ref().and_then(|ty| ty.parts().get(index));
            let part = self.expression(part, hint);
            match hint {
                Some(hint) => self.try_coerce(part, hint).unwrap_or_else(|unchanged| *unchanged),
                None => part,
            }
        };
        let fields: Vec<_> = syntax.elems.iter().enumerate().map(part).collect();
        let ty = Ty::new(Kind::Tuple, fields.iter().map(|field| field.ty.clone()).collect());
        construct(ty, 0, fields, syntax.paren_token.span.open())
    }

    fn element_join(&self, expected: Option<&Ty>) -> Join {
        let sequence = expected
            .map(|ty| self.solver.shallow(ty))
            .filter(|ty| matches!(ty.kind(), Kind::Array | Kind::Slice));
        Join::new(sequence.map(|ty| ty.element()).as_ref())
    }

    fn element(&mut self, syntax: &syn::Expr, join: &mut Join) -> Expr {
        let element = self.expression(syntax, join.hint().as_ref());
        self.join(join, element)
    }

    pub(super) fn array(&mut self, syntax: &syn::ExprArray, expected: Option<&Ty>) -> Expr {
        let mut join = self.element_join(expected);
        let elements: Vec<_> =
            syntax.elems.iter().map(|element| self.element(element, &mut join)).collect();
        let element = if elements.is_empty() { self.fresh() } else { self.joined(join) };
        Expr {
            ty: Ty::array(element, elements.len()),
            kind: ExprKind::Array(elements),
            span: syntax.bracket_token.span.open(),
        }
    }

    pub(super) fn repeat(&mut self, syntax: &syn::ExprRepeat, expected: Option<&Ty>) -> Expr {
        let mut join = self.element_join(expected);
        let element = self.element(&syntax.expr, &mut join);
        let len = self.reader.read_constant(&syntax.len, Primitive::Usize);
        let ty = Ty::new(Kind::Array, vec![self.joined(join), self.instantiate(&len)]);
        Expr {
            kind: ExprKind::Repeat(Box::new(element)),
            ty,
            span: syntax.bracket_token.span.open(),
        }
    }

    pub(super) fn structure(&mut self, syntax: &syn::ExprStruct, expected: Option<&Ty>) -> Expr {
        let span = syntax.brace_token.span.open();
        let (ty, variant) = self.struct_path(syntax.qself.as_ref(), &syntax.path);
        if let Some(expected) = expected {
            self.solver.unify(&ty, expected);
        }
        let mut fields = Vec::new();
        for field in &syntax.fields {
            let (index, field_type) = self
                .find_field(&ty, variant, &field.member)
                .unwrap_or_else(|| (0, self.missing_field(&ty, &field.member).ty));
            fields.push((index, self.coerced(&field.expr, &field_type)));
        }
        let base = syntax.rest.as_ref().map(|base| Box::new(self.coerced(base, &ty)));
        let is_given = |index| fields.iter().any(|(given, _)| *given == index);
        if let (None, Kind::Adt(id)) = (&base, ty.kind())
            && let Some(declared) = self.definitions.fields(id).get(variant as usize)
            && !(0..declared.len() as u32).all(is_given)
        {
            self.doubt_about(&ty, span, |ty| format!("this `{ty}` lacks a field"));
        }
        Expr { kind: ExprKind::Construct { variant, fields, base }, ty, span }
    }

    pub(super) fn range(&mut self, syntax: &syn::ExprRange) -> Expr {
        let (range, span) = match (&syntax.start, syntax.limits, &syntax.end) {
            (Some(_), RangeLimits::HalfOpen(dots), Some(_)) => (LangItem::Range, dots.spans[0]),
            (Some(_), RangeLimits::HalfOpen(dots), None) => (LangItem::RangeFrom, dots.spans[0]),
            (None, RangeLimits::HalfOpen(dots), Some(_)) => (LangItem::RangeTo, dots.spans[0]),
            (None, RangeLimits::HalfOpen(dots), None) => {
                return construct(
                    self.adt(LangItem::RangeFull, Vec::new()),
                    0,
                    Vec::new(),
                    dots.spans[0],
                );
            }
            (Some(_), RangeLimits::Closed(dots), _) => (LangItem::RangeInclusive, dots.spans[0]),
            (None, RangeLimits::Closed(dots), _) => (LangItem::RangeToInclusive, dots.spans[0]),
        };
        let mut join = Join::new(None);
        let mut fields: Vec<_> = syntax
            .start
            .iter()
            .chain(&syntax.end)
            .map(|bound| self.element(bound, &mut join))
            .collect();
        if range == LangItem::RangeInclusive {
            // Its flag `is_exhausted`.
            fields.push(Expr {
                kind: ExprKind::Literal(Literal::Integer(0)),
                ty: Ty::bool(),
                span,
            });
        }
        let element = self.joined(join);
        construct(self.adt(range, vec![element]), 0, fields, span)
    }
}
