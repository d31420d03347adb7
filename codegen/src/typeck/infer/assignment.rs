//! Assignment, also to several places at once.

use super::Inference;
use super::structure::unit;
use crate::typeck::ty::Ty;
use crate::typeck::typed::{Expr, ExprKind, Statement};
use proc_macro2::Span;
use quote::format_ident;
use syn::{Expr as E, Pat};

impl Inference<'_> {
    pub(super) fn assignment(&mut self, syntax: &syn::ExprAssign) -> Expr {
        let span = syntax.eq_token.span;
        let mut places = Vec::new();
        let pattern = as_pattern(&syntax.left, &mut places, span);
        if matches!(pattern, Pat::Ident(_)) {
            return self.assign(&syntax.left, |this, ty| this.coerced(&syntax.right, ty));
        }
        // `(a, b) = value` is `{ let (x, y) = value; a = x; b = y; }`.
        let value = self.expression(&syntax.right, None);
        let first = self.scope.len();
        let pattern = self.pattern(&pattern, &value.ty);
        let parts = self.scope.split_off(first);
        let mut statements = vec![Statement::Let { pattern, value: Some(value), otherwise: None }];
        for (place, (_, part)) in places.into_iter().zip(parts) {
            statements.push(Statement::Expr(self.assign(place, |this, ty| {
                let part = this.use_variable(part, span);
                this.coerce(part, ty)
            })));
        }
        Expr {
            kind: ExprKind::Block { statements, tail: Some(Box::new(unit(span))), target: None },
            ty: Ty::unit(),
            span,
        }
    }

    fn assign(&mut self, place: &syn::Expr, value: impl FnOnce(&mut Self, &Ty) -> Expr) -> Expr {
        let place = self.expression(place, None);
        let (value, span) = (value(self, &place.ty), place.span);
        Expr {
            kind: ExprKind::Assign(None, Box::new(place), Box::new(value)),
            ty: Ty::unit(),
            span,
        }
    }
}

/// The left side of an assignment as a pattern, with a binding for each of `places`.
fn as_pattern<'s>(syntax: &'s E, places: &mut Vec<&'s E>, span: Span) -> Pat {
    let mut all = |parts: &'s syn::punctuated::Punctuated<E, syn::Token![,]>| -> Vec<Pat> {
        parts.iter().map(|part| as_pattern(part, places, span)).collect()
    };
    match syntax {
        E::Paren(inner) => as_pattern(&inner.expr, places, span),
        E::Infer(_) => syn::parse_quote_spanned!(span=> _),
        E::Range(_) => {
            Pat::Rest(syn::PatRest { attrs: Vec::new(), dot2_token: Default::default() })
        }
        E::Tuple(tuple) => {
            let parts = all(&tuple.elems);
            syn::parse_quote_spanned!(span=> (#(#parts,)*))
        }
        E::Array(array) => {
            let parts = all(&array.elems);
            syn::parse_quote_spanned!(span=> [#(#parts,)*])
        }
        E::Call(syn::ExprCall { func, args, .. }) if matches!(**func, E::Path(_)) => {
            let parts = all(args);
            syn::parse_quote_spanned!(span=> #func(#(#parts,)*))
        }
        E::Struct(syn::ExprStruct { path, fields, .. }) => {
            let members = fields.iter().map(|field| &field.member);
            let parts: Vec<_> =
                fields.iter().map(|field| as_pattern(&field.expr, places, span)).collect();
            syn::parse_quote_spanned!(span=> #path { #(#members: #parts,)* .. })
        }
        place => {
            places.push(place);
            let ident = format_ident!("part{}", places.len(), span = span);
            Pat::Ident(syn::PatIdent {
                attrs: Vec::new(),
                by_ref: None,
                mutability: None,
                ident,
                subpat: None,
            })
        }
    }
}
