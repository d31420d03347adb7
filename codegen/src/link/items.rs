//! What the later stages ask of a linked program.

use super::{Bundle, Content, ItemId};
use crate::signature::Math;
use proc_macro2::{Ident, Span};

pub(crate) enum Found {
    Item(Box<LinkedItem>),
    /// Another id for the same item.
    Alias(ItemId),
    /// Its errors are reported elsewhere.
    Broken,
}

pub(crate) struct LinkedItem {
    pub(crate) syntax: syn::Item,
    pub(crate) math: Option<Math>,
    /// Stands for its module.
    pub(crate) home: ItemId,
    /// The members that `syntax` lacks, since each is linked when it is first needed.
    pub(crate) members: Vec<(String, ItemId)>,
}

pub(crate) enum LinkedMember {
    OfImpl(syn::ImplItem),
    OfTrait(syn::TraitItem),
}

/// A trait or a type that impls are wanted for.
#[derive(Clone, Copy)]
pub(crate) enum Wanted<'a> {
    Users(ItemId),
    /// A trait by its name. For a type, any but a user's struct or enum.
    Library(&'a str),
}

#[derive(Clone, Copy)]
pub(crate) struct ImplSearch<'a> {
    /// `None` for inherent impls.
    pub(crate) of: Option<Wanted<'a>>,
    pub(crate) subject: Wanted<'a>,
}

/// A provided method is the answer for a program of marked items, of which nothing else is known.
pub(crate) trait Items {
    fn item(&self, id: ItemId) -> syn::Result<Found>;

    /// Why kernels cannot have it.
    fn refusal(&self, id: ItemId) -> Option<String>;

    /// At least all that may apply, in a fixed order.
    fn impls(&self, search: ImplSearch) -> Vec<ItemId>;

    fn member(&self, _id: ItemId) -> Option<syn::Result<LinkedMember>> {
        None
    }

    /// Changes when more impls have come into sight.
    fn revision(&self) -> usize {
        0
    }

    /// Whether no impl is out of sight.
    fn is_complete(&self) -> bool {
        false
    }

    /// The users' traits that have this member, and are in scope where it is named.
    fn traits_in_scope(&self, _member: &Ident) -> Option<Vec<ItemId>> {
        None
    }

    /// Whether an impl of the trait holds only under a bound that kernels cannot check.
    fn is_conditional(&self, _trait: ItemId) -> bool {
        false
    }

    /// Whether a `use` brings in the library's trait where its member is named.
    fn imports(&self, _library_trait: &str, _member: &Ident) -> Option<bool> {
        None
    }

    /// Whether code in the module `from` can name something of the module `home`.
    fn can_see(&self, visibility: &syn::Visibility, home: ItemId, from: ItemId) -> Option<bool> {
        (home == from || !matches!(visibility, syn::Visibility::Inherited)).then_some(true)
    }

    /// Whether the module's crate was compiled with `std`.
    fn has_std(&self, _home: ItemId) -> bool {
        true
    }

    /// The item whose name is at `definition` is used at `place`.
    fn note_use(&self, _definition: Span, _place: Span) {}

    /// The file and the line.
    fn place(&self, span: Span) -> (String, u32) {
        (span.file(), span.start().line as u32)
    }

    /// Counted from 1.
    fn column(&self, span: Span) -> usize {
        span.start().column + 1
    }
}

impl Bundle {
    fn content(&self, id: ItemId) -> Option<&Content> {
        Some(&self.entries.iter().find(|entry| entry.id == id)?.content)
    }
}

impl Items for Bundle {
    fn item(&self, id: ItemId) -> syn::Result<Found> {
        Ok(match self.content(id) {
            Some(Content::Alias(target)) => Found::Alias(*target),
            Some(Content::Item { tokens, math, home } | Content::Impl { tokens, math, home }) => {
                let syntax = syn::parse2(tokens.clone())?;
                Found::Item(Box::new(LinkedItem {
                    syntax,
                    math: *math,
                    home: *home,
                    members: Vec::new(),
                }))
            }
            Some(Content::Broken | Content::Refused(_)) | None => Found::Broken,
        })
    }

    fn refusal(&self, id: ItemId) -> Option<String> {
        if let Content::Refused(reason) = self.content(id)? { Some(reason.clone()) } else { None }
    }

    fn impls(&self, _: ImplSearch) -> Vec<ItemId> {
        let impls =
            self.entries.iter().filter(|entry| matches!(entry.content, Content::Impl { .. }));
        impls.map(|entry| entry.id).collect()
    }
}
