//! The macros that carry items, and the chains of calls through them.

use super::{Bundle, ItemId, Reader, Role};
use crate::limits::OUTSIDE_NAMES;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Path, Visibility};

/// Macros of the prelude that everyday code needs. An item's own macro would hide them.
const NEEDED_MACROS: &[&str] = &[
    "assert",
    "assert_eq",
    "assert_ne",
    "cfg",
    "cfg_attr",
    "dbg",
    "debug_assert",
    "eprint",
    "eprintln",
    "format",
    "matches",
    "panic",
    "print",
    "println",
    "todo",
    "unimplemented",
    "unreachable",
    "vec",
    "write",
    "writeln",
];
/// The other macros of the prelude. A bare call of one of these names would be ambiguous.
const RARE_MACROS: &[&str] =
    &["column", "concat", "env", "file", "include", "line", "module_path", "stringify"];

/// Calls the macro of each path in turn, and then our own with `state` and their bundles.
pub(super) fn call(paths: &[&Path], state: TokenStream, krate: &Path) -> TokenStream {
    if let Some(path) = paths.get(OUTSIDE_NAMES) {
        let message = format!(
            "one item can use at most {OUTSIDE_NAMES} outside names; move a part of it into a \
             `#[gpu]` function, or put the items into one `#[gpu] mod`"
        );
        return syn::Error::new_spanned(path, message).into_compile_error();
    }
    let mut steps =
        paths.iter().map(|path| macro_path(path)).chain([quote!(#krate::__private::link)]);
    let first = steps.next();
    quote!(#first! { [#([#steps])*] #state })
}

fn macro_path(path: &Path) -> TokenStream {
    match path.get_ident() {
        Some(name) if RARE_MACROS.iter().any(|rare| name == rare) => {
            quote_spanned!(name.span()=> self::#name)
        }
        _ => path.to_token_stream(),
    }
}

/// Adds our own words to rustc's "cannot find macro" when `path` has no macro.
pub(super) fn require_marked(path: &Path) -> TokenStream {
    let Some(last) = path.segments.last() else { return TokenStream::new() };
    let (name, call) = (last.ident.unraw(), macro_path(path));
    let message = format!("kernels cannot use `{name}`, because it is not marked `#[gpu]`");
    let label = format!("put `#[gpu]` on the definition of `{name}`");
    let unit = quote_spanned!(last.ident.span()=> ());
    quote! {
        const _: () = {
            #[diagnostic::on_unimplemented(
                message = #message,
                label = #label,
                note = "if it is marked, then it uses an item that is not, or it calls back here: put the two in one `#[gpu] mod`",
            )]
            trait Marked {}
            const _: () = { #call! { @ impl Marked for () {} } };
            impl Marked for bool {}
            let _: &dyn Marked = &#unit;
        };
    }
}

/// The name under which an item's macro is imported together with the item.
#[derive(Clone)]
pub(crate) struct Export {
    pub(crate) visibility: Visibility,
    pub(crate) name: Ident,
}

impl Export {
    pub(crate) fn check_name(&self) -> syn::Result<()> {
        let name = self.name.unraw();
        if NEEDED_MACROS.iter().any(|needed| name == needed) {
            let message = format!(
                "a `#[gpu]` item cannot be named `{name}`, since it would hide the macro \
                 `{name}!`; choose another name"
            );
            return Err(syn::Error::new(self.name.span(), message));
        }
        Ok(())
    }

    pub(crate) fn define(&self, bundle: &Bundle) -> TokenStream {
        if self.check_name().is_err() {
            return TokenStream::new();
        }
        let Self { visibility, name } = self;
        let hidden = bundle.root;
        let public = matches!(visibility, Visibility::Public(_)).then(|| quote!(#[macro_export]));
        // With the macro's own span, the import is no concern of the user's lints.
        let mut name = name.clone();
        name.set_span(name.span().resolved_at(Span::call_site()));
        quote! {
            #[doc(hidden)]
            #[allow(non_local_definitions, unused_macros, unused_macro_rules)]
            #public
            macro_rules! #hidden {
                (@ $($proof:tt)*) => { $($proof)* };
                ([[$($next:tt)*] $($later:tt)*] $($seen:tt)*) => {
                    $($next)*! { [$($later)*] $($seen)* #bundle }
                };
            }
            #[doc(hidden)]
            #[allow(unused_imports)]
            #visibility use #hidden as #name;
        }
    }
}

/// An item with all that it needs, once its chain has ended.
pub(crate) struct Linked {
    pub(crate) role: Role,
    /// The attribute's arguments.
    pub(crate) options: TokenStream,
    /// A kernel's function without its body.
    pub(crate) header: TokenStream,
    pub(crate) export: Export,
    pub(crate) bundle: Bundle,
}

impl Linked {
    /// Starts the chain. `outside` gives each path with the id that stands for it in the bundle.
    pub(super) fn complete(&self, outside: &[(ItemId, &Path)], krate: &Path) -> TokenStream {
        let Self { role, options, header, export: Export { visibility, name }, bundle } = self;
        let (ids, paths): (Vec<ItemId>, Vec<&Path>) = outside.iter().copied().unzip();
        let state =
            quote!(finish { #role (#options) (#header) (#visibility) #name #bundle (#(#ids)*) });
        call(&paths, state, krate)
    }

    pub(super) fn read(state: &mut Reader, answers: Vec<Bundle>) -> Option<Self> {
        let (role, options, header) = (Role::read(state)?, state.group()?, state.group()?);
        let export = Export { visibility: syn::parse2(state.group()?).ok()?, name: state.ident()? };
        let mut bundle = Bundle::read(&mut state.nested()?)?;
        bundle.absorb(state.nested()?.all(ItemId::read)?.into_iter().zip(answers));
        Some(Self { role, options, header, export, bundle })
    }
}
