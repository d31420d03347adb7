//! Links a source file that rustc does not see. All of its items count as marked.

use super::configure::{self, item_attributes};
use super::tokens::is_named;
use super::{Bundle, ItemId, Role, Settings, resolve};
use crate::signature::{KernelOptions, Signature};
use proc_macro2::{Span, TokenStream};
use syn::{Error, Item, Meta};

/// The function named `entry` as a kernel, with all that it needs. Every `cfg` is false.
pub(crate) fn link_file(tokens: TokenStream, entry: &str) -> syn::Result<(Signature, Bundle)> {
    super::check_nesting(&tokens)?;
    let written: syn::File = syn::parse2(tokens)?;
    let mut decided = Vec::new();
    let (mut file, mut errors) = loop {
        let mut file = written.clone();
        match configure::apply(&mut file, &decided) {
            Ok(errors) => break (file, errors),
            Err(predicate) => decided.push((predicate, false)),
        }
    };
    let mut signature = None;
    for item in &mut file.items {
        let options = take_kernel_options(item);
        match item {
            Item::Fn(function) if function.sig.ident == entry => {
                let options: KernelOptions = syn::parse2(options)?;
                signature = Some(Signature::parse(function, options)?);
            }
            Item::Mod(module) => {
                let message = "source text cannot have modules; move the items to the top level";
                errors.push(Error::new(module.ident.span(), message));
            }
            _ => {}
        }
    }
    let missing = || Error::new(Span::call_site(), format!("there is no function `{entry}`"));
    let signature = signature.ok_or_else(missing)?;
    let settings = Settings::of_kernel(&signature.options);
    let resolved = resolve::resolve(file.items, ItemId::of(entry), Role::Kernel, &settings, &[]);
    let export = resolved.exports.iter().find(|(_, export)| export.name == entry);
    let (bundle, outside) = resolved.needs_of(export.ok_or_else(missing)?.0);
    errors.extend(resolved.errors.iter().cloned());
    errors.extend(
        outside.iter().map(|(_, path)| Error::new_spanned(path, "this name is not defined")),
    );
    combined(errors).map_or(Ok((signature, bundle)), Err)
}

/// Removes a `#[gpu_kernel]` and gives its arguments.
fn take_kernel_options(item: &mut Item) -> TokenStream {
    let marks = item_attributes(item).into_iter().flat_map(|attributes| {
        attributes.extract_if(.., |attribute| is_named(attribute.path(), "gpu_kernel"))
    });
    marks
        .filter_map(|mark| if let Meta::List(list) = mark.meta { Some(list.tokens) } else { None })
        .collect()
}

pub(crate) fn combined(errors: impl IntoIterator<Item = Error>) -> Option<Error> {
    errors.into_iter().reduce(|mut all, next| {
        all.combine(next);
        all
    })
}
