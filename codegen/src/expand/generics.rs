//! The generic parameters of generated types.

use crate::signature::Signature;
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{GenericParam, Lifetime, TypeParamBound, WherePredicate};

/// Some of a kernel's type and const parameters. Its lifetimes mean nothing outside the function.
#[derive(Clone)]
pub(super) struct Parameters {
    /// `T` or `const N: usize`.
    pub declarations: Vec<TokenStream>,
    pub names: Vec<Ident>,
    pub type_names: Vec<Ident>,
    pub predicates: Vec<TokenStream>,
}

impl Parameters {
    pub fn all(signature: &Signature) -> Self {
        Self::those(signature, |_| true)
    }

    /// Those that `types` name, since a struct may have no unused type parameter.
    pub fn used_in(signature: &Signature, types: &[TokenStream]) -> Self {
        Self::those(signature, |name| types.iter().any(|ty| mentions(ty, name)))
    }

    fn those(signature: &Signature, is_kept: impl Fn(&Ident) -> bool) -> Self {
        let (declarations, names, type_names, predicates) = Default::default();
        let mut kept = Self { declarations, names, type_names, predicates };
        let mut dropped = Vec::new();
        for parameter in &signature.generics.params {
            match parameter {
                GenericParam::Type(parameter) if is_kept(&parameter.ident) => {
                    let name = &parameter.ident;
                    kept.declarations.push(quote!(#name));
                    kept.names.push(name.clone());
                    kept.type_names.push(name.clone());
                    kept.predicates.push(quote!(#name: 'static));
                    kept.predicates.extend(traits(&parameter.bounds).map(|b| quote!(#name: #b)));
                }
                GenericParam::Const(parameter) if is_kept(&parameter.ident) => {
                    let (name, ty) = (&parameter.ident, &parameter.ty);
                    kept.declarations.push(quote!(const #name: #ty));
                    kept.names.push(name.clone());
                }
                GenericParam::Type(parameter) => dropped.push(&parameter.ident),
                GenericParam::Const(parameter) => dropped.push(&parameter.ident),
                GenericParam::Lifetime(_) => {}
            }
        }
        for predicate in signature.generics.where_clause.iter().flat_map(|w| &w.predicates) {
            if let WherePredicate::Type(predicate) = predicate {
                let (binder, ty) = (&predicate.lifetimes, &predicate.bounded_ty);
                kept.predicates.extend(traits(&predicate.bounds).map(|b| quote!(#binder #ty: #b)));
            }
        }
        kept.predicates.retain(|predicate| !dropped.iter().any(|name| mentions(predicate, name)));
        kept
    }

    /// Puts a lifetime parameter first.
    pub fn declared_after(&self, lifetime: Option<&Lifetime>) -> TokenStream {
        let (lifetime, declarations) = (lifetime.into_iter(), &self.declarations);
        quote!(<#(#lifetime,)* #(#declarations),*>)
    }
}

/// `Name<'t, A, B>`.
pub(super) fn apply(
    name: &Ident,
    lifetime: Option<&Lifetime>,
    arguments: &[impl ToTokens],
) -> TokenStream {
    let lifetime = lifetime.into_iter();
    quote!(#name<#(#lifetime,)* #(#arguments),*>)
}

fn traits<'a>(
    bounds: impl IntoIterator<Item = &'a TypeParamBound>,
) -> impl Iterator<Item = &'a TypeParamBound> {
    bounds.into_iter().filter(|bound| matches!(bound, TypeParamBound::Trait(_)))
}

fn mentions(tokens: &TokenStream, name: &Ident) -> bool {
    tokens.clone().into_iter().any(|tree| match tree {
        TokenTree::Ident(ident) => ident == *name,
        TokenTree::Group(group) => mentions(&group.stream(), name),
        _ => false,
    })
}
