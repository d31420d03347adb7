//! The steps before an item's chain: asking rustc about `cfg`s and about glob-imported enums.

use super::resolve::{self, Resolved};

use super::{Bundle, ItemId, Linked, Reader, Role, chain, configure};

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use std::sync::atomic::{AtomicUsize, Ordering};
use syn::{Item, Path};

/// What one step of linking came to.
#[derive(Default)]
pub(crate) struct Progress {
    /// Macro calls that lead to the next step, with proofs and errors.
    pub(crate) steps: TokenStream,
    /// The marked structs and enums as they are written, in the last step before the chains.
    pub(crate) types: Vec<syn::DeriveInput>,
    /// The items that use nothing from outside, and so need no chain.
    pub(crate) linked: Vec<Linked>,
}

impl From<TokenStream> for Progress {
    fn from(steps: TokenStream) -> Self {
        Self { steps, ..Self::default() }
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
        // One `macro_rules!` can make equal items in two modules, and only their order differs.
        static MARKED: AtomicUsize = AtomicUsize::new(0);
        let (site, ordinal) = (Span::call_site(), MARKED.fetch_add(1, Ordering::Relaxed));
        let package = ["CARGO_CRATE_NAME", "CARGO_BIN_NAME", "CARGO_PKG_NAME", "CARGO_PKG_VERSION"]
            .map(std::env::var_os);
        let id = ItemId::of((package, site.file(), site.start().line, ordinal, tokens.to_string()));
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

    /// Asks the next question, or resolves the items and starts a chain for each.
    pub(crate) fn advance(&self, settings: &resolve::Settings) -> Progress {
        let (krate, items, scope) = (&settings.krate, &self.tokens, &settings.scope);
        let mut file = match syn::parse2::<syn::File>(quote!(#items #scope)) {
            Ok(file) => file,
            Err(error) => return error.into_compile_error().into(),
        };
        let types = file.items.iter().filter_map(as_type).collect();
        let errors = match configure::apply(&mut file, &self.decided) {
            Ok(errors) => errors,
            Err(predicate) => {
                let [yes, no] = [true, false]
                    .map(|holds| chain::call(&[], self.state(&quote!((#predicate) #holds)), krate));
                return quote!(#[cfg(#predicate)] #yes #[cfg(not(#predicate))] #no).into();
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
        if resolved.globbed_enums.len() > self.globbed.len() {
            let enums: Vec<_> = resolved.globbed_enums.iter().collect();
            let mut steps: TokenStream =
                enums.iter().map(|path| chain::require_marked(path)).collect();
            steps.extend(chain::call(&enums, self.state(&TokenStream::new()), krate));
            return steps.into();
        }
        let errors = errors.iter().chain(&resolved.errors).map(syn::Error::to_compile_error);
        let mut progress = Progress { steps: errors.collect(), types, linked: Vec::new() };
        self.start_chains(&resolved, &header, krate, &mut progress);
        progress.steps.extend(resolved.proofs);
        progress
    }

    fn start_chains(
        &self,
        resolved: &Resolved,
        header: &TokenStream,
        krate: &Path,
        progress: &mut Progress,
    ) {
        progress.steps.extend(resolved.outside.iter().map(|(_, path)| chain::require_marked(path)));
        for (root, export) in &resolved.exports {
            let (bundle, outside) = resolved.needs_of(*root);
            let linked = Linked {
                role: self.role,
                options: self.options.clone(),
                header: header.clone(),
                export: export.clone(),
                bundle,
            };
            if outside.is_empty() {
                progress.linked.push(linked);
            } else {
                progress.steps.extend(linked.complete(&outside, krate));
            }
        }
    }
}

pub(crate) fn as_type(item: &Item) -> Option<syn::DeriveInput> {
    match item {
        Item::Struct(item) => Some(item.clone().into()),
        Item::Enum(item) => Some(item.clone().into()),
        _ => None,
    }
}
