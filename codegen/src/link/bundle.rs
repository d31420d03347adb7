//! Items as they travel between macros.

use super::Reader;
use crate::{hash::hash, signature::Math};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use std::collections::HashSet;
use std::hash::Hash;

/// Tells items apart across modules and crates. In linked code, a path to an item is `::<id>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ItemId(u64);

impl ItemId {
    const PREFIX: &str = "__twinkernel_";

    pub(crate) fn of(seed: impl Hash) -> Self {
        Self(hash(seed))
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        u64::from_str_radix(name.strip_prefix(Self::PREFIX)?, 16).ok().map(Self)
    }

    pub(super) fn read(reader: &mut Reader) -> Option<Self> {
        Self::from_name(&reader.ident()?.to_string())
    }

    pub(super) fn path(self, span: Span) -> syn::Path {
        syn::Path { leading_colon: Some(syn::Token![::](span)), ..self.ident(span).into() }
    }

    pub(super) fn ident(self, span: Span) -> Ident {
        Ident::new(&format!("{}{:016x}", Self::PREFIX, self.0), span)
    }
}

impl ToTokens for ItemId {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.ident(Span::call_site()).to_tokens(tokens);
    }
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) id: ItemId,
    pub(crate) content: Content,
}

#[derive(Clone)]
pub(crate) enum Content {
    /// An item whose paths are resolved. `home` stands for its module, for private methods.
    Item { tokens: TokenStream, math: Option<Math>, home: ItemId },
    /// Kept apart from other items, since no path leads to an impl.
    Impl { tokens: TokenStream, math: Option<Math>, home: ItemId },
    /// An outside path, and the item that rustc found for it.
    Alias(ItemId),
    /// A name of the standard library that kernels cannot have, with the reason.
    Refused(String),
    /// An item whose errors were reported where it is defined.
    Broken,
}

impl Entry {
    fn read(reader: &mut Reader) -> Option<Self> {
        let id = ItemId::read(reader)?;
        let kind = reader.ident()?.to_string();
        let content = match kind.as_str() {
            "alias" => Content::Alias(ItemId::read(reader)?),
            "broken" => Content::Broken,
            "refused" => {
                Content::Refused(syn::parse2::<syn::LitStr>(reader.group()?).ok()?.value())
            }
            _ => {
                let math = match reader.ident()?.to_string().as_str() {
                    "fast" => Some(Math::Fast),
                    "strict" => Some(Math::Strict),
                    _ => None,
                };
                let (home, tokens) = (ItemId::read(reader)?, reader.group()?);
                if kind == "item" {
                    Content::Item { tokens, math, home }
                } else {
                    Content::Impl { tokens, math, home }
                }
            }
        };
        Some(Self { id, content })
    }
}

impl ToTokens for Entry {
    fn to_tokens(&self, out: &mut TokenStream) {
        let id = self.id;
        let (kind, tokens, math, home) = match &self.content {
            Content::Alias(target) => return out.extend(quote!(#id alias #target)),
            Content::Refused(reason) => return out.extend(quote!(#id refused (#reason))),
            Content::Broken => return out.extend(quote!(#id broken)),
            Content::Item { tokens, math, home } => ("item", tokens, math, home),
            Content::Impl { tokens, math, home } => ("methods", tokens, math, home),
        };
        let math = match math {
            Some(Math::Fast) => "fast",
            Some(Math::Strict) => "strict",
            None => "inherited",
        };
        let (kind, math) = (format_ident!("{kind}"), format_ident!("{math}"));
        out.extend(quote!(#id #kind #math #home { #tokens }));
    }
}

/// An item with everything that it needs.
#[derive(Clone)]
pub(crate) struct Bundle {
    pub(crate) root: ItemId,
    pub(crate) entries: Vec<Entry>,
}

impl Bundle {
    pub(super) fn read(reader: &mut Reader) -> Option<Self> {
        Some(Self { root: ItemId::read(reader)?, entries: reader.all(Entry::read)? })
    }

    /// Adds what the outside paths led to. An item that several of them need is kept once.
    pub(super) fn absorb(&mut self, answers: impl Iterator<Item = (ItemId, Self)>) {
        let mut present: HashSet<_> = self.entries.iter().map(|entry| entry.id).collect();
        for (path, answer) in answers {
            let alias = Entry { id: path, content: Content::Alias(answer.root) };
            let new = answer.entries.into_iter().chain([alias]);
            self.entries.extend(new.filter(|entry| present.insert(entry.id)));
        }
    }

    pub(super) fn root_item(&self) -> Option<syn::Item> {
        match &self.entries.iter().find(|entry| entry.id == self.root)?.content {
            Content::Item { tokens, .. } => syn::parse2(tokens.clone()).ok(),
            _ => None,
        }
    }

    /// What users of a refused item get, so that they do not report its errors again.
    pub(crate) fn broken(&self) -> Self {
        Self { root: self.root, entries: vec![Entry { id: self.root, content: Content::Broken }] }
    }
}

impl ToTokens for Bundle {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { root, entries } = self;
        tokens.extend(quote!({ #root #(#entries)* }));
    }
}
