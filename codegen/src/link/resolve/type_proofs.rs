//! Has rustc prove that no unmarked impl changes what a marked type does.

use super::items::{declared_name, is_for_host, member_names};
use super::paths::is_known_module;
use crate::library::known::PRIMITIVES;
use crate::link::library_path::names_of;
use crate::link::proofs::{self, Implementation};
use crate::link::tokens::{derives, is_named};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{ImplItem, Item, ItemImpl, Signature, TraitItem, Type};

const DERIVED_METHODS: [(&str, &str, &[&str]); 5] = [
    ("Clone", "::core::clone::Clone", &["clone"]),
    ("PartialEq", "::core::cmp::PartialEq", &["eq", "ne"]),
    ("PartialOrd", "::core::cmp::PartialOrd", &["partial_cmp", "lt", "le", "gt", "ge"]),
    ("Ord", "::core::cmp::Ord", &["cmp", "min", "max", "clamp"]),
    ("Default", "::core::default::Default", &["default"]),
];

pub(super) fn of(items: &[Item]) -> TokenStream {
    let proofs_of = |item: &Item| match item {
        Item::Struct(syn::ItemStruct { ident, generics, attrs, .. })
        | Item::Enum(syn::ItemEnum { ident, generics, attrs, .. }) => {
            of_type(items, ident, generics, attrs)
        }
        Item::Impl(block) => of_impl(items, block).unwrap_or_default(),
        _ => TokenStream::new(),
    };
    items.iter().map(proofs_of).collect()
}

fn of_type(
    items: &[Item],
    name: &Ident,
    generics: &syn::Generics,
    attributes: &[syn::Attribute],
) -> TokenStream {
    if generics.lifetimes().next().is_some() {
        return proofs::has_no_drop(name, generics);
    }
    let mut output = TokenStream::new();
    for (derived, path, methods) in DERIVED_METHODS {
        if let (true, Ok(trait_path)) =
            (generics.params.is_empty() && derives(attributes, derived), syn::parse_str(path))
        {
            let implementation =
                Implementation { generics: generics.clone(), ty: quote!(#name), trait_path };
            let methods = methods.iter().map(|method| Ident::new(method, name.span()));
            let unclaimed = methods.filter(|method| marked_members(items, name, method) == 0);
            let proof = |method| implementation.method_is_not_hidden(&method, generics);
            output.extend(unclaimed.map(proof));
        }
    }
    output
}

fn of_impl(items: &[Item], block: &ItemImpl) -> Option<TokenStream> {
    let (trait_path, name) = (&block.trait_.as_ref()?.0, type_name(block)?);
    let is_local_type =
        items.iter().filter_map(declared_name).any(|(_, declared)| declared == name);
    if !is_local_type || is_known_module(&names_of(trait_path)) || is_for_host(block) {
        return None;
    }
    let implementation = Implementation {
        generics: block.generics.clone(),
        ty: block.self_ty.to_token_stream(),
        trait_path: trait_path.clone(),
    };
    let mut output = TokenStream::new();
    for member in &block.items {
        match member {
            ImplItem::Fn(method)
                if is_plain(&method.sig) && marked_members(items, name, &method.sig.ident) == 1 =>
            {
                output.extend(
                    implementation.method_is_not_hidden(&method.sig.ident, &method.sig.generics),
                );
            }
            ImplItem::Const(constant)
                if block.generics.params.is_empty()
                    && PRIMITIVES.contains(&constant.ty.to_token_stream().to_string().as_str())
                    && marked_members(items, name, &constant.ident) == 1 =>
            {
                output.extend(implementation.constant_is_not_hidden(&constant.ident));
            }
            _ => {}
        }
    }
    let declared = items.iter().filter_map(|item| match item {
        Item::Trait(declared) if is_named(trait_path, &declared.ident.to_string()) => {
            Some(&declared.items)
        }
        _ => None,
    });
    for member in declared.flatten() {
        if let TraitItem::Fn(provided) = member
            && is_plain(&provided.sig)
            && (provided.sig.generics.params.is_empty()
                || trait_path.segments.iter().all(|it| it.arguments.is_none()))
            && marked_members(items, name, &provided.sig.ident) == 0
        {
            output.extend(
                implementation.method_is_not_hidden(&provided.sig.ident, &provided.sig.generics),
            );
        }
    }
    Some(output)
}

fn type_name(block: &ItemImpl) -> Option<&Ident> {
    let Type::Path(ty) = &*block.self_ty else { return None };
    Some(&ty.path.segments.last()?.ident)
}

/// How many of the marked impls for a type have a member of this name.
fn marked_members(items: &[Item], ty: &Ident, member: &Ident) -> usize {
    let impls = items
        .iter()
        .filter_map(|item| if let Item::Impl(block) = item { Some(block) } else { None });
    impls
        .filter(|block| type_name(block) == Some(ty))
        .flat_map(member_names)
        .filter(|name| *name == member)
        .count()
}

/// Whether a path with generic arguments can name the method.
fn is_plain(signature: &Signature) -> bool {
    let has_lifetimes = signature.generics.lifetimes().next().is_some();
    let is_only_bounded =
        signature.generics.params.is_empty() && signature.generics.where_clause.is_some();
    let inputs = signature.inputs.to_token_stream().to_string();
    !has_lifetimes && !is_only_bounded && !inputs.contains("impl ")
}
