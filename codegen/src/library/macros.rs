//! The macros of `core` that kernels may use, as plain expressions.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Lit, LitStr, Macro, Pat, Token};

/// Rewrites a macro call to code that a user could have written, in which the only macros are:
///
/// - `panic!` with one literal, which inference reads through [`panic_message`];
/// - `cfg!(debug_assertions)`, for the `debug_` forms, which the linker decides.
pub(crate) fn expand(call: &Macro) -> syn::Result<Expr> {
    let Some(last) = call.path.segments.last() else { return Err(unknown(call, "")) };
    let (name, span) = (last.ident.to_string(), last.ident.span());
    if let Some(plain) = name.strip_prefix("debug_").filter(|rest| rest.starts_with("assert")) {
        let (plain, arguments) = (syn::Ident::new(plain, span), &call.tokens);
        return syn::parse2(
            quote_spanned!(span=> if cfg!(debug_assertions) { #plain!(#arguments) }),
        );
    }
    let expand_arguments = |input: ParseStream| match name.as_str() {
        "assert" => {
            let condition: Expr = input.parse()?;
            let default = format!("assertion failed: {}", condition.to_token_stream());
            let default = default.replace('{', "{{").replace('}', "}}");
            let message = message(input, span, &default, "")?;
            Ok(quote_spanned!(span=> if (#condition) {} else { panic!(#message) }))
        }
        "assert_eq" | "assert_ne" => {
            let left: Expr = input.parse()?;
            input.parse::<Token![,]>()?;
            let right: Expr = input.parse()?;
            let operator = if name == "assert_eq" {
                quote_spanned!(span=> ==)
            } else {
                quote_spanned!(span=> !=)
            };
            let default = format!("assertion `left {operator} right` failed");
            let message = message(input, span, &default, &format!("{default}: "))?;
            Ok(quote_spanned!(span=> if (#left) #operator (#right) {} else { panic!(#message) }))
        }
        "panic" => panic(input, span, "explicit panic", false),
        "unreachable" => panic(input, span, "internal error: entered unreachable code", true),
        "unimplemented" => panic(input, span, "not implemented", true),
        "todo" => panic(input, span, "not yet implemented", true),
        "matches" => {
            let value: Expr = input.parse()?;
            input.parse::<Token![,]>()?;
            let pattern = Pat::parse_multi_with_leading_vert(input)?;
            let guard = without_last_comma(input.parse()?);
            Ok(quote_spanned!(span=> match (#value) { #pattern #guard => true, _ => false }))
        }
        "compile_error" => Err(syn::Error::new(span, input.parse::<LitStr>()?.value())),
        _ => Err(unknown(call, &name)),
    };
    syn::parse2(expand_arguments.parse2(call.tokens.clone())?)
}

/// The text of a `panic!` as [`expand`] leaves it. A kernel formats nothing, so the placeholders
/// stay.
pub(crate) fn panic_message(call: &Macro) -> Option<LitStr> {
    let format: LitStr = call.path.is_ident("panic").then(|| call.parse_body().ok())??;
    Some(LitStr::new(&format.value().replace("{{", "{").replace("}}", "}"), format.span()))
}

/// Stands in for an expression that kernels cannot have. It is an error only if it is compiled.
pub(crate) fn refused(span: Span, message: &str) -> Expr {
    let message = LitStr::new(message, span);
    syn::parse_quote_spanned!(span=> compile_error!(#message))
}

fn panic(input: ParseStream, span: Span, default: &str, keep: bool) -> syn::Result<TokenStream> {
    let prefix = if keep { format!("{default}: ") } else { String::new() };
    let message = message(input, span, default, &prefix)?;
    Ok(quote_spanned!(span=> panic!(#message)))
}

/// The format string, without its arguments.
fn message(input: ParseStream, span: Span, default: &str, prefix: &str) -> syn::Result<LitStr> {
    input.parse::<Option<Token![,]>>()?;
    let text = match input.parse::<Lit>() {
        Ok(Lit::Str(format)) => prefix.to_owned() + &format.value(),
        _ => default.to_owned(),
    };
    input.parse::<TokenStream>()?;
    Ok(LitStr::new(&text, span))
}

fn without_last_comma(tokens: TokenStream) -> TokenStream {
    let mut tokens: Vec<_> = tokens.into_iter().collect();
    tokens.pop_if(|last| matches!(last, TokenTree::Punct(comma) if comma.as_char() == ','));
    tokens.into_iter().collect()
}

fn unknown(call: &Macro, name: &str) -> syn::Error {
    let message = match name {
        "print" | "println" | "eprint" | "eprintln" | "dbg" | "write" | "writeln" => format!(
            "a kernel cannot print, so `{name}!` is not available; return the value, or call the \
             plain function to debug it"
        ),
        "vec" => {
            "a kernel has no heap, so `vec!` is not available; use an array, as in `[0; 16]`, \
                  or an `arrayvec::ArrayVec`"
                .to_owned()
        }
        "format" => "a kernel has no heap, so `format!` is not available; use a `&str`, or return \
                     numbers and format them outside"
            .to_owned(),
        _ => format!("a kernel cannot see what `{name}!` expands to; write the code out"),
    };
    syn::Error::new_spanned(&call.path, message)
}
