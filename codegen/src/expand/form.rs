//! What the two forms of kernel, maps and grids, each supply to the kernel's type.

use crate::signature::{Role, Signature};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Lifetime, ext::IdentExt};

/// What differs between a map kernel's type and a grid kernel's.
pub(super) struct FormParts {
    /// The runtime's type that does the work.
    pub inner: TokenStream,
    /// The types of a map's per-item parameters.
    pub item_tuple: Option<TokenStream>,
    pub input: TokenStream,
    pub output: TokenStream,
    /// The types that must be `Element`s.
    pub elements: Vec<TokenStream>,
    /// The parameters of `new` after the context, and the uniforms and tables made of them.
    pub new_parameters: TokenStream,
    pub new_arguments: TokenStream,
    pub methods: TokenStream,
    /// Items beside the type.
    pub items: TokenStream,
}

/// A map kernel with tables may borrow buffers.
pub(super) fn table_lifetime(signature: &Signature) -> Option<Lifetime> {
    let has_tables = signature.parameters.iter().any(|parameter| parameter.role == Role::Table);
    (has_tables && !signature.is_grid()).then(|| syn::parse_quote!('t))
}

/// An expression that gathers the named values as uniforms.
pub(super) fn uniforms<'a>(
    krate: &syn::Path,
    values: impl Iterator<Item = (&'a Ident, TokenStream)>,
) -> TokenStream {
    let additions = values.map(|(name, value)| {
        let name = name.unraw().to_string();
        quote!(.with(#name, #value))
    });
    quote!(<#krate::__private::Uniforms as ::core::default::Default>::default() #(#additions)*)
}
