//! Rewrites the tokens of a `#[gpu] mod`.

use super::resolve::declared_name;
use super::tokens::is_named;
use crate::signature::SCOPE_OPTION;
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Item, Meta};

fn regroup(group: &Group, stream: TokenStream) -> TokenTree {
    let mut changed = Group::new(group.delimiter(), stream);
    changed.set_span(group.span());
    changed.into()
}

/// Rewrites a `#[gpu] mod`. `link` is given the path and the contents of it and of each module inside it, apart
/// from `skipped`, and its result is appended there.
pub(crate) fn mark_module(
    module: TokenStream,
    skipped: &[Ident],
    link: &mut impl FnMut(&[Ident], TokenStream) -> TokenStream,
) -> TokenStream {
    without_inner_marks(append_links(module, &[], skipped, link))
}

fn append_links(
    items: TokenStream,
    path: &[Ident],
    skipped: &[Ident],
    link: &mut impl FnMut(&[Ident], TokenStream) -> TokenStream,
) -> TokenStream {
    let mut tokens: Vec<_> = items.into_iter().collect();
    for end in 2..tokens.len() {
        if let [TokenTree::Ident(keyword), TokenTree::Ident(name), TokenTree::Group(body)] =
            &tokens[end - 2..=end]
            && keyword == "mod"
            && !skipped.contains(name)
        {
            let path = [path, std::slice::from_ref(name)].concat();
            let mut contents = tell_kernels_their_scope(
                append_links(body.stream(), &path, skipped, link),
                body.stream(),
            );
            contents.extend(link(&path, body.stream()));
            tokens[end] = regroup(body, contents);
        }
    }
    tokens.into_iter().collect()
}

/// Drops each `#[gpu]` inside a marked module, which would define its item's macro twice.
fn without_inner_marks(stream: TokenStream) -> TokenStream {
    let mut kept: Vec<TokenTree> = Vec::new();
    for token in stream {
        let after = |mark| matches!(kept.last(), Some(TokenTree::Punct(p)) if p.as_char() == mark);
        match token {
            TokenTree::Group(group) if after('#') && is_mark(&group) => drop(kept.pop()),
            // A macro's input, our own link steps included, stays as it is.
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace && !after('!') => {
                kept.push(regroup(&group, without_inner_marks(group.stream())));
            }
            token => kept.push(token),
        }
    }
    kept.into_iter().collect()
}

fn is_mark(attribute: &Group) -> bool {
    syn::parse2::<syn::Meta>(attribute.stream()).is_ok_and(|meta| is_named(meta.path(), "gpu"))
}

/// A kernel in the module is expanded by its own attribute, which would take the module's own
/// `Vec3` or `min` for the known one. So it is told what the module defines and imports.
fn tell_kernels_their_scope(items: TokenStream, written: TokenStream) -> TokenStream {
    let mut scope = None;
    let tell = |token: TokenTree| {
        let TokenTree::Group(group) = &token else { return token };
        let attribute = (group.delimiter() == Delimiter::Bracket)
            .then(|| syn::parse2::<Meta>(group.stream()).ok());
        let Some(meta) = attribute.flatten().filter(|meta| is_named(meta.path(), "gpu_kernel"))
        else {
            return token;
        };
        let (path, options) = (meta.path(), meta.require_list().ok().map(|list| &list.tokens));
        let (key, scope) = (
            Ident::new(SCOPE_OPTION, group.span()),
            scope.get_or_insert_with(|| imports(written.clone())),
        );
        regroup(group, quote!(#path(#key { #scope }, #options)))
    };
    items.into_iter().map(tell).collect()
}

/// The module's `use` declarations, and one for each of its items.
fn imports(items: TokenStream) -> TokenStream {
    let import = |item: Item| match &item {
        Item::Use(import) => Some(import.to_token_stream()),
        _ => declared_name(&item).map(|(_, name)| quote!(use self::#name;)),
    };
    syn::parse2::<syn::File>(items)
        .into_iter()
        .flat_map(|file| file.items)
        .filter_map(import)
        .collect()
}
