//! What is wrong with a kernel, and how it reaches the user.

use crate::source::Host;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use std::collections::HashSet;
use std::fmt::Display;

pub(crate) const SHARED_FORMS: &str =
    "a `#[shared]` parameter is `&mut [T; N]`, `&mut [T]` or `&[AtomicU32; N]`";

#[derive(Clone)]
pub(crate) struct Problem {
    error: syn::Error,
    /// The code may not be valid Rust at all, in which case rustc says it better.
    is_doubt: bool,
}

impl Problem {
    /// Valid Rust that a kernel cannot have.
    pub(crate) fn refusal(span: Span, message: impl Display) -> Self {
        syn::Error::new(span, message).into()
    }

    pub(crate) fn refusal_of(tokens: impl ToTokens, message: impl Display) -> Self {
        syn::Error::new_spanned(tokens, message).into()
    }

    /// Shown only if rustc finds nothing wrong.
    pub(crate) fn doubt(span: Span, message: impl Display) -> Self {
        Self { error: syn::Error::new(span, message), is_doubt: true }
    }

    pub(crate) fn new(error: syn::Error, is_doubt: bool) -> Self {
        Self { error, is_doubt }
    }

    pub(crate) fn is_doubt(&self) -> bool {
        self.is_doubt
    }

    pub(crate) fn into_error(self) -> syn::Error {
        self.error
    }

    /// A problem of the library's `function`, on the user's call of it.
    pub(crate) fn inside_library(&self, function: &str, call: Span) -> Self {
        Self::doubt(call, format!("in `{function}`: {}", self.error))
    }

    /// rustc evaluates a constant in a generic function only when it generates code, which it never
    /// does for a crate with errors. `cargo check` generates none, so there a lint has to serve,
    /// which also waits for the type check.
    fn after_type_check(&self) -> TokenStream {
        if Host::current() == Host::Check {
            let message = self.error.to_string();
            let failure = quote_spanned!(self.error.span()=> CodeThatNoKernelCanRun {};);
            return quote! {
                #[allow(dead_code, clippy::all, clippy::pedantic)]
                #[forbid(unused_must_use)]
                const _: () = {
                    #[must_use = #message]
                    struct CodeThatNoKernelCanRun {}
                    #failure
                };
            };
        }
        let message = self.error.to_string().replace('{', "{{").replace('}', "}}");
        let failure = quote_spanned!(self.error.span()=> const { ::core::panic!(#message) });
        quote! {
            #[allow(warnings, clippy::all, clippy::pedantic)]
            const _: () = {
                fn kernel<T>() { #failure }
                #[used]
                static KERNEL: fn() = kernel::<()>;
            };
        }
    }
}

impl From<syn::Error> for Problem {
    fn from(error: syn::Error) -> Self {
        Self { error, is_doubt: false }
    }
}

/// All refusals, each once. Without any, the first doubt of each line.
pub(crate) fn report(problems: &[Problem]) -> TokenStream {
    let mut seen = HashSet::new();
    let mut refusals: Vec<_> =
        problems.iter().filter(|problem| !problem.is_doubt).map(|problem| &problem.error).collect();
    refusals.retain(|error| seen.insert((error.span().start(), error.to_string())));
    refusals.sort_by_key(|error| error.span().start());
    if refusals.is_empty() {
        let mut lines = HashSet::new();
        let doubts = problems.iter().filter(|doubt| lines.insert(doubt.error.span().start().line));
        return doubts.map(Problem::after_type_check).collect();
    }
    refusals.into_iter().map(syn::Error::to_compile_error).collect()
}

pub(crate) fn missing_impl(of: &str, ty: &str) -> String {
    format!(
        "kernels see no `impl {of}` for `{ty}`; if a procedural macro makes it, write it out, and if \
         the source cannot be read, put it and its type in a `#[gpu] mod`"
    )
}

pub(crate) fn type_too_large(limit: u32) -> String {
    format!("this type has more than the {limit} parts that a kernel allows; use an array")
}

pub(crate) fn bug(what: impl Display) -> String {
    format!("twinkernel has a bug, and cannot compile this ({what}); please report it")
}
