//! Patterns, with Rust's default binding modes.

use super::Inference;
use crate::typeck::definitions::name_of;
use crate::typeck::ty::{Kind, Mutability, Ty};
use crate::typeck::typed::{Expr, ExprKind, Pattern, PatternKind, VariableId};
use proc_macro2::{Ident, Span};
use std::rc::Rc;
use syn::punctuated::Punctuated;
use syn::{Pat, RangeLimits};
use twinkernel_ir::Comparison;

type Patterns = Punctuated<Pat, syn::Token![,]>;

/// How a plain name binds, after the references that the patterns around it looked through.
type BindingMode = Option<Mutability>;

fn is_rest(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(binding) => binding.subpat.as_ref().is_some_and(|(_, inner)| is_rest(inner)),
        other => matches!(other, Pat::Rest(_)),
    }
}

fn span_of(pattern: &Pat) -> Span {
    let of_path = |path: &syn::Path| {
        path.segments.last().map_or_else(Span::call_site, |last| last.ident.span())
    };
    match pattern {
        Pat::Ident(binding) => binding.ident.span(),
        Pat::Tuple(tuple) => tuple.paren_token.span.open(),
        Pat::Slice(slice) => slice.bracket_token.span.open(),
        Pat::Reference(reference) => reference.and_token.span,
        Pat::Wild(wild) => wild.underscore_token.span,
        Pat::Lit(literal) => literal.lit.span(),
        Pat::Struct(syn::PatStruct { path, .. })
        | Pat::TupleStruct(syn::PatTupleStruct { path, .. })
        | Pat::Path(syn::ExprPath { path, .. }) => of_path(path),
        other => syn::spanned::Spanned::span(other),
    }
}

impl Inference<'_> {
    /// Declares the pattern's variables in the current scope.
    pub(super) fn pattern(&mut self, syntax: &Pat, ty: &Ty) -> Pattern {
        let first = self.scope.len();
        PatternInference { first, inference: self }.pattern(syntax, ty, None)
    }

    pub(super) fn binding(&mut self, name: &Ident, mutability: Mutability, ty: &Ty) -> Pattern {
        let variable = self.declare(name, mutability, ty.clone());
        Pattern {
            kind: PatternKind::Bind { variable, borrow: None, also: None },
            ty: ty.clone(),
            span: name.span(),
        }
    }
}

struct PatternInference<'i, 'a> {
    inference: &'i mut Inference<'a>,
    /// Where this pattern's variables start in the scope.
    first: usize,
}

impl PatternInference<'_, '_> {
    fn pattern(&mut self, syntax: &Pat, ty: &Ty, mode: BindingMode) -> Pattern {
        let span = span_of(syntax);
        let kind = match syntax {
            Pat::Wild(_) | Pat::Rest(_) => PatternKind::Any,
            Pat::Paren(inner) => return self.pattern(&inner.pat, ty, mode),
            Pat::Type(typed) => {
                let written = self.inference.read_type(&typed.ty);
                self.inference.expect_equal(ty, &written, span);
                return self.pattern(&typed.pat, &written, mode);
            }
            // The linker marks the paths of users' patterns, but not the library's.
            Pat::Ident(name)
                if self.inference.is_library()
                    && name.ident.to_string().starts_with(char::is_uppercase) =>
            {
                let path = syn::ExprPath {
                    attrs: Vec::new(),
                    qself: None,
                    path: name.ident.clone().into(),
                };
                return self.pattern(&Pat::Path(path), ty, mode);
            }
            Pat::Ident(binding) => self.binding(binding, ty, mode),
            Pat::Or(or) => {
                PatternKind::Or(or.cases.iter().map(|case| self.pattern(case, ty, mode)).collect())
            }
            Pat::Reference(reference) => {
                let is_error = self.inference.known(ty).kind() == Kind::Error;
                let referent = if is_error { Ty::error() } else { self.inference.fresh() };
                self.inference.expect_equal(
                    &Ty::reference(Mutability::of(reference.mutability), referent.clone()),
                    ty,
                    span,
                );
                PatternKind::Deref(Box::new(self.pattern(&reference.pat, &referent, None)))
            }
            Pat::Macro(call) => {
                self.inference.refuse(
                    &call.mac.path,
                    "a kernel cannot see what this macro expands to; write the pattern out",
                );
                PatternKind::Any
            }
            _ => match self.inference.known(ty) {
                reference
                    if reference.is_reference() && !self.is_whole_slice(syntax, &reference) =>
                {
                    let stays_shared = mode == Some(Mutability::Shared)
                        || reference.kind() == Kind::Reference(Mutability::Shared);
                    let mode =
                        Some(if stays_shared { Mutability::Shared } else { Mutability::Mutable });
                    PatternKind::Deref(Box::new(self.pattern(syntax, &reference.referent(), mode)))
                }
                ty => self.structural(syntax, &ty, mode, span),
            },
        };
        Pattern { kind, ty: ty.clone(), span }
    }

    /// A string literal or a constant is a reference itself, and is compared with this one.
    fn is_whole_slice(&mut self, syntax: &Pat, reference: &Ty) -> bool {
        matches!(syntax, Pat::Path(_) | Pat::Lit(syn::ExprLit { lit: syn::Lit::Str(_), .. }))
            && self.inference.known(&reference.referent()).is_unsized()
    }

    fn binding(&mut self, syntax: &syn::PatIdent, ty: &Ty, mode: BindingMode) -> PatternKind {
        let (borrow, mutability) = match (syntax.by_ref, syntax.mutability) {
            (Some(_), keyword) => (Some(Mutability::of(keyword)), Mutability::Shared),
            (None, Some(_)) => (None, Mutability::Mutable),
            (None, None) => (mode, Mutability::Shared),
        };
        let bound =
            borrow.map_or_else(|| ty.clone(), |mutability| Ty::reference(mutability, ty.clone()));
        let variable = self
            .earlier_case(&syntax.ident)
            .unwrap_or_else(|| self.inference.declare(&syntax.ident, mutability, bound.clone()));
        let declared = self.inference.variables[variable.0 as usize].1.clone();
        self.inference.expect_equal(&bound, &declared, syntax.ident.span());
        let also = syntax.subpat.as_ref().map(|(_, inner)| Box::new(self.pattern(inner, ty, mode)));
        PatternKind::Bind { variable, borrow, also }
    }

    /// The cases of an `|` bind the same variables.
    fn earlier_case(&self, name: &Ident) -> Option<VariableId> {
        let name = name_of(name);
        self.inference.scope[self.first..]
            .iter()
            .find(|(declared, _)| *declared == name)
            .map(|(_, variable)| *variable)
    }

    /// A pattern that looks at a value which is not a reference.
    fn structural(&mut self, syntax: &Pat, ty: &Ty, mode: BindingMode, span: Span) -> PatternKind {
        match syntax {
            Pat::Tuple(tuple) => {
                if self.inference.solver.variable_kind(ty).is_some()
                    && !tuple.elems.iter().any(is_rest)
                {
                    let fresh = Ty::new(
                        Kind::Tuple,
                        tuple.elems.iter().map(|_| self.inference.fresh()).collect(),
                    );
                    self.inference.solver.unify(ty, &fresh);
                }
                let ty = self.inference.solver.shallow(ty);
                self.positional(&tuple.elems, &ty, 0, ty.parts().len(), mode)
            }
            Pat::TupleStruct(tuple) => {
                let (own, variant) = self.variant(tuple.qself.as_ref(), &tuple.path, ty, span);
                let count = if let Kind::Adt(id) = own.kind() {
                    self.inference.definitions.fields(id).get(variant as usize).map(Vec::len)
                } else {
                    None
                };
                self.positional(&tuple.elems, &own, variant, count.unwrap_or(0), mode)
            }
            Pat::Struct(structure) => {
                let (own, variant) =
                    self.variant(structure.qself.as_ref(), &structure.path, ty, span);
                let field = |field: &syn::FieldPat| {
                    let found = self.inference.find_field(&own, variant, &field.member);
                    let (index, ty) = found.unwrap_or_else(|| {
                        (0, self.inference.missing_field(&own, &field.member).ty)
                    });
                    (index, self.pattern(&field.pat, &ty, mode))
                };
                PatternKind::Fields {
                    variant,
                    fields: structure.fields.iter().map(field).collect(),
                }
            }
            Pat::Slice(slice) => self.sequence(&slice.elems, ty, mode, span),
            Pat::Range(range) => {
                let upper = if let RangeLimits::Closed(_) = range.limits {
                    Comparison::LessOrEqual
                } else {
                    Comparison::Less
                };
                let bounds =
                    [(Comparison::GreaterOrEqual, &range.start), (upper, &range.end)].into_iter();
                PatternKind::Compare(
                    bounds
                        .filter_map(|(op, bound)| {
                            Some((op, Rc::new(self.inference.coerced(bound.as_ref()?, ty))))
                        })
                        .collect(),
                )
            }
            Pat::Lit(syn::ExprLit { lit: syn::Lit::ByteStr(text), .. }) => {
                let byte = |byte| {
                    let byte = Inference::byte(byte, span);
                    Pattern { ty: byte.ty.clone(), kind: equal_to(byte), span }
                };
                PatternKind::Sequence {
                    first: text.value().into_iter().map(byte).collect(),
                    rest: None,
                    last: Vec::new(),
                }
            }
            Pat::Lit(literal) => {
                let value = self.inference.literal(&literal.lit, false, Some(ty));
                equal_to(self.inference.coerce(value, ty))
            }
            Pat::Path(path) => {
                let value = self.inference.path(path.qself.as_ref(), &path.path);
                match self.inference.coerce(value, ty) {
                    Expr { kind: ExprKind::Construct { variant, .. }, .. } => {
                        PatternKind::Fields { variant, fields: Vec::new() }
                    }
                    constant => equal_to(constant),
                }
            }
            other => {
                self.inference.refuse(other, "kernels do not have this kind of pattern");
                PatternKind::Any
            }
        }
    }

    fn variant(
        &mut self,
        qself: Option<&syn::QSelf>,
        path: &syn::Path,
        ty: &Ty,
        span: Span,
    ) -> (Ty, u32) {
        let (own, variant) = self.inference.struct_path(qself, path);
        self.inference.expect_equal(&own, ty, span);
        (if ty.kind() == Kind::Error { ty.clone() } else { own }, variant)
    }

    fn positional(
        &mut self,
        parts: &Patterns,
        ty: &Ty,
        variant: u32,
        count: usize,
        mode: BindingMode,
    ) -> PatternKind {
        let (mut fields, mut index) = (Vec::new(), 0);
        for part in parts {
            if is_rest(part) {
                index += (count + 1).saturating_sub(parts.len()) as u32;
                continue;
            }
            let field = self.inference.field_type(ty, variant, index);
            let field = field.unwrap_or_else(|| {
                self.inference
                    .doubt_about(ty, span_of(part), |ty| format!("`{ty}` has no such field"))
                    .ty
            });
            fields.push((index, self.pattern(part, &field, mode)));
            index += 1;
        }
        PatternKind::Fields { variant, fields }
    }

    fn sequence(
        &mut self,
        parts: &Patterns,
        ty: &Ty,
        mode: BindingMode,
        span: Span,
    ) -> PatternKind {
        let rest = parts.iter().position(is_rest);
        if rest.is_none() && ty.kind() != Kind::Slice && ty.kind() != Kind::Error {
            let array = Ty::array(self.inference.fresh(), parts.len());
            self.inference.expect_equal(&array, ty, span);
        }
        let ty = self.inference.solver.resolve(ty);
        let element = ty.element();
        let middle = ty.array_len().map_or_else(
            || ty.clone(),
            |len| Ty::array(element.clone(), (len as usize + 1).saturating_sub(parts.len())),
        );
        let part = |(position, part)| {
            self.pattern(part, if Some(position) == rest { &middle } else { &element }, mode)
        };
        let mut first: Vec<_> = parts.iter().enumerate().map(part).collect();
        let last = rest.map(|position| first.split_off(position + 1)).unwrap_or_default();
        let rest = rest.and_then(|_| first.pop()).map(Box::new);
        PatternKind::Sequence { first, rest, last }
    }
}

fn equal_to(value: Expr) -> PatternKind {
    PatternKind::Compare(vec![(Comparison::Equal, Rc::new(value))])
}
