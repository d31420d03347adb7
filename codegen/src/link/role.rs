//! The kinds of marked item, which are linked in slightly different ways.

use super::Reader;
use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;

/// What an attribute was put on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Kernel,
    Item,
    Module,
}

impl Role {
    const NAMES: [(Self, &str); 3] =
        [(Self::Kernel, "kernel"), (Self::Item, "item"), (Self::Module, "module")];

    pub(super) fn read(reader: &mut Reader) -> Option<Self> {
        let word = reader.ident()?;
        Self::NAMES.into_iter().find(|(_, name)| word == name).map(|(role, _)| role)
    }
}

impl ToTokens for Role {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        Ident::new(Self::NAMES[*self as usize].1, Span::call_site()).to_tokens(tokens);
    }
}
