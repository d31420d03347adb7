//! The steps before an item's chain: asking rustc about `cfg`s and about glob-imported enums.

use super::resolve::{self, Resolved};
use super::tokens::is_named;
use super::{Bundle, ItemId, Linked, Reader, chain, configure};
use crate::expand;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Item, Path};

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

pub(crate) struct Preparation {
    pub(crate) role: Role,
    /// The attribute's arguments.
    pub(crate) options: TokenStream,
    id: ItemId,
    /// The marked item, or the items of the marked module.
    tokens: TokenStream,
    /// The `cfg` predicates that rustc has decided.
    decided: Vec<(TokenStream, bool)>,
    /// The variants of each outside enum that is imported with a glob, once they are known.
    globbed: Vec<Vec<Ident>>,
}

impl Preparation {
    pub(crate) fn new(role: Role, options: TokenStream, tokens: TokenStream) -> Self {
        // The call site tells apart equal items that one `macro_rules!` makes in two places.
        let place = format!("{:?}", Span::call_site());
        let package =
            ["CARGO_CRATE_NAME", "CARGO_PKG_NAME", "CARGO_PKG_VERSION"].map(std::env::var_os);
        let id = ItemId::of((package, place, tokens.to_string()));
        Self { role, options, id, tokens, decided: Vec::new(), globbed: Vec::new() }
    }

    pub(super) fn read(state: &mut Reader, enums: Vec<Bundle>) -> Option<Self> {
        let variants = |bundle: &Bundle| match bundle.root_item() {
            Some(Item::Enum(item)) => {
                item.variants.into_iter().map(|variant| variant.ident).collect()
            }
            _ => Vec::new(),
        };
        Some(Self {
            role: Role::read(state)?,
            options: state.group()?,
            id: ItemId::read(state)?,
            tokens: state.group()?,
            decided: state.all(|answer| Some((answer.group()?, answer.ident()? == "true")))?,
            globbed: enums.iter().map(variants).collect(),
        })
    }

    fn state(&self, answer: &TokenStream) -> TokenStream {
        let Self { role, options, id, tokens, .. } = self;
        let decided = self.decided.iter().map(|(predicate, holds)| quote!((#predicate) #holds));
        quote!(prepare { #role (#options) #id { #tokens } #(#decided)* #answer })
    }

    /// Asks the next question, or resolves the items and starts a chain for each. `finish` takes
    /// the items that need no chain.
    pub(crate) fn advance(
        &self,
        settings: &resolve::Settings,
        finish: impl Fn(Linked) -> TokenStream,
    ) -> TokenStream {
        let (krate, items, scope) = (&settings.krate, &self.tokens, &settings.scope);
        let mut file = match syn::parse2::<syn::File>(quote!(#items #scope)) {
            Ok(file) => file,
            Err(error) => return error.into_compile_error(),
        };
        let elements = self.element_impls(&file.items, krate);
        let errors = match configure::apply(&mut file, &self.decided) {
            Ok(errors) => errors,
            Err(predicate) => {
                let [yes, no] = [true, false]
                    .map(|holds| chain::call(&[], self.state(&quote!((#predicate) #holds)), krate));
                return quote!(#[cfg(#predicate)] #yes #[cfg(not(#predicate))] #no);
            }
        };
        let header = match &file.items[..] {
            [Item::Fn(kernel), ..] if self.role == Role::Kernel => {
                let syn::ItemFn { vis, sig, .. } = kernel;
                quote!(#vis #sig {})
            }
            _ => TokenStream::new(),
        };
        let resolved = resolve::resolve(file.items, self.id, self.role, settings, &self.globbed);
        let mut output = TokenStream::new();
        if resolved.globbed_enums.len() > self.globbed.len() {
            let enums: Vec<_> = resolved.globbed_enums.iter().collect();
            output.extend(enums.iter().map(|path| chain::require_marked(path)));
            output.extend(chain::call(&enums, self.state(&TokenStream::new()), krate));
            return output;
        }
        output.extend(elements);
        output.extend(errors.iter().chain(&resolved.errors).map(syn::Error::to_compile_error));
        output.extend(self.start_chains(&resolved, &header, krate, finish));
        output.extend(resolved.proofs);
        output
    }

    fn element_impls(&self, items: &[Item], krate: &Path) -> TokenStream {
        let impls = |item: &Item| {
            let input: syn::DeriveInput = match item {
                Item::Struct(item) => item.clone().into(),
                Item::Enum(item) => item.clone().into(),
                _ => return None,
            };
            let conditions =
                input.attrs.iter().filter(|attribute| is_named(attribute.path(), "cfg"));
            let impls = expand::element(&input, krate);
            Some(quote!(#(#conditions)* const _: () = { #impls };))
        };
        items.iter().filter_map(impls).collect()
    }

    fn start_chains(
        &self,
        resolved: &Resolved,
        header: &TokenStream,
        krate: &Path,
        finish: impl Fn(Linked) -> TokenStream,
    ) -> TokenStream {
        let mut output: TokenStream =
            resolved.outside.iter().map(|(_, path)| chain::require_marked(path)).collect();
        for (root, export) in &resolved.exports {
            let (bundle, outside) = resolved.needs_of(*root);
            let linked = Linked {
                role: self.role,
                options: self.options.clone(),
                header: header.clone(),
                export: export.clone(),
                bundle,
            };
            output.extend(if outside.is_empty() {
                finish(linked)
            } else {
                linked.complete(&outside, krate)
            });
        }
        output
    }
}
