//! What the attributes and the hidden link macro expand to.

use super::{Compilation, indexed};
use crate::expand;
use crate::link::{self, Linked, Preparation, Progress, Role, Settings, Step};
use crate::problem::{self, Problem};
use crate::signature::{ItemOptions, Signature, strip_parameter_attributes};
use crate::source::Host;
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use std::panic::{AssertUnwindSafe, catch_unwind};

use syn::Item;

/// `#[gpu_kernel]`. The user's own tokens always come back, since a trip through `syn` can change
/// their meaning, and since an error must not make the function vanish.
pub fn gpu_kernel(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut output = strip_parameter_attributes(item.clone());
    output.extend(guarded(|| {
        link::check_nesting(&item)?;
        let signature = kernel_signature(options.clone(), without_body(&item))?;
        let mut added = expand::kernel_type(&signature);
        if Host::current() != Host::Reader {
            added.extend(match indexed::kernel(&signature, &options, &item)? {
                Some(code) => code,
                None => advance(&Preparation::new(Role::Kernel, options, item))?,
            });
        }
        Ok(added)
    }));
    output
}

/// `#[gpu]`.
pub fn gpu(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut output = item.clone();
    let added = guarded(|| {
        link::check_nesting(&item)?;
        let (parsed, settings) =
            (syn::parse2(item.clone())?, settings(Role::Item, options.clone())?);
        let Some(name) = marked_name(&parsed)? else { return Ok(TokenStream::new()) };
        let (is_read, mut marked) = (Host::current() == Host::Reader, None);
        let mut added = TokenStream::new();
        if !is_read {
            (added, marked) = indexed::mark(name, &item);
        }
        let mut link = |role, path: &[Ident], items: TokenStream| match &mut marked {
            None if !is_read => advance(&Preparation::new(role, options.clone(), items)),
            _ => {
                let items = syn::parse2::<syn::File>(items)?.items;
                let types = items.iter().filter_map(link::as_type);
                let elements = types.map(|ty| expand::element(&ty, &settings.krate));
                Ok(elements.chain(marked.as_mut().map(|it| it.exports(path, &items))).collect())
            }
        };
        match &parsed {
            Item::Mod(module) => {
                let mut link_inside =
                    |path: &[Ident], items| guarded(|| link(Role::Module, path, items));
                output = link::mark_module(item, &modules_left_alone(module), &mut link_inside);
            }
            _ => added.extend(link(Role::Item, &[], item)?),
        }
        Ok(added)
    });
    output.extend(added);
    output
}

/// The hidden macro at the end of each chain.
pub fn link(input: TokenStream) -> TokenStream {
    guarded(|| match Step::read(input) {
        Some(Step::Prepare(preparation)) => advance(&preparation),
        Some(Step::Finish(linked)) => Ok(finish(linked)),
        None => Err(syn::Error::new(
            Span::call_site(),
            "this item was marked by another version of twinkernel",
        )),
    })
}

/// A bug of ours still ends as an error beside the user's intact item.
fn guarded(expand: impl FnOnce() -> syn::Result<TokenStream>) -> TokenStream {
    let result = catch_unwind(AssertUnwindSafe(expand)).unwrap_or_else(|panic| {
        let what = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Ok(problem::report(&[Problem::doubt(
            Span::call_site(),
            problem::bug(what.unwrap_or("a panic")),
        )]))
    });
    result.unwrap_or_else(syn::Error::into_compile_error)
}

/// The body takes long to parse, and linking does that anyway.
fn without_body(function: &TokenStream) -> TokenStream {
    let mut tokens: Vec<_> = function.clone().into_iter().collect();
    if let Some(TokenTree::Group(body)) = tokens.last_mut()
        && body.delimiter() == Delimiter::Brace
    {
        *body = Group::new(Delimiter::Brace, TokenStream::new());
    }
    tokens.into_iter().collect()
}

fn kernel_signature(options: TokenStream, function: TokenStream) -> syn::Result<Signature> {
    match syn::parse2(function)? {
        Item::Fn(function) => Signature::parse(&function, syn::parse2(options)?),
        _ => Err(syn::Error::new(
            Span::call_site(),
            "`#[gpu_kernel]` goes on a function; mark other items with `#[gpu]`",
        )),
    }
}

/// `None` where the mark needs to do nothing, since a kernel finds the item in the source or not
/// at all.
fn marked_name(item: &Item) -> syn::Result<Option<&Ident>> {
    match item {
        Item::Fn(function) if function.sig.receiver().is_some() => Ok(None),
        Item::Impl(_) => Ok(None),
        Item::Mod(module) => Ok(module.content.as_ref().map(|_| &module.ident)),
        Item::Const(constant) => Ok(Some(&constant.ident)),
        _ => link::declared_name(item).map(|(_, name)| Some(name)).ok_or_else(|| {
            let message = "`#[gpu]` goes on a function, a constant, a struct, an enum, a type alias, \
                           a trait, an `impl` or an inline module";
            syn::Error::new(Span::call_site(), message)
        }),
    }
}

/// The modules of tests inside a marked module.
fn modules_left_alone(module: &syn::ItemMod) -> Vec<syn::Ident> {
    let is_for_tests = |attribute: &syn::Attribute| {
        attribute.path().is_ident("cfg")
            && attribute.parse_args::<syn::Ident>().is_ok_and(|name| name == "test")
    };
    let inner = module
        .content
        .iter()
        .flat_map(|(_, items)| items)
        .filter_map(|item| if let Item::Mod(inner) = item { Some(inner) } else { None });
    inner
        .flat_map(|inner| {
            if inner.attrs.iter().any(is_for_tests) {
                vec![inner.ident.clone()]
            } else {
                modules_left_alone(inner)
            }
        })
        .collect()
}

fn settings(role: Role, options: TokenStream) -> syn::Result<Settings> {
    if role != Role::Kernel {
        let ItemOptions { math, krate } = syn::parse2(options)?;
        return Ok(Settings {
            krate,
            math,
            workgroup_size: Vec::new(),
            instances: Vec::new(),
            scope: TokenStream::new(),
        });
    }
    Ok(Settings::of_kernel(&syn::parse2(options)?))
}

fn advance(preparation: &Preparation) -> syn::Result<TokenStream> {
    let settings = settings(preparation.role, preparation.options.clone())?;
    let Progress { steps, types, linked } = preparation.advance(&settings);
    let elements = types.iter().map(|ty| expand::element(ty, &settings.krate));
    Ok(elements.chain([steps]).chain(linked.into_iter().map(finish)).collect())
}

/// Checks an item that has all it needs, defines its macro, and compiles it if it is a kernel.
fn finish(Linked { role, options, header, export, bundle }: Linked) -> TokenStream {
    // A marked module may also hold code that only the host runs, so its items are checked on use.
    if role == Role::Module {
        return export.define(&bundle);
    }
    let compilation = Compilation::of_bundle(&bundle);
    let definitions = &compilation.definitions;
    let proof = compilation.number().map(|value| link::has_value(&export.name, value));
    let mut code = proof.unwrap_or_default();
    if role == Role::Kernel && !definitions.has_problems() {
        let compile = |signature| match compilation.lower(&signature) {
            Some(programs) => expand::kernel_code(&signature, programs),
            None => Ok(TokenStream::new()),
        };
        code = kernel_signature(options, header)
            .and_then(compile)
            .unwrap_or_else(syn::Error::into_compile_error);
    }
    code.extend(problem::report(&definitions.problems()));
    code.extend(export.define(&if definitions.has_problems() { bundle.broken() } else { bundle }));
    code
}
