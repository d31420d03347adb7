//! The macros of `core` that kernels may use, as plain expressions.

mod invocation;
mod panics;
mod spelling;
pub(crate) mod template;

pub(crate) use invocation::{Invocation, Purpose};

use invocation::{Expander, Formatted, escaped};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr, LitStr, Macro, Pat, Token};

/// Rewrites a macro call to code that a user could have written, in which the only macros are:
///
/// - the callee of an [`Invocation`];
/// - `cfg!(debug_assertions)`, for the `debug_` forms, which the linker decides.
///
/// `source` is absent where the linker has only marked items.
pub(crate) fn expand(call: &Macro, source: Option<&mut Expander>) -> syn::Result<Expr> {
    let Some(last) = call.path.segments.last() else { return Err(unknown(call, "")) };
    let (name, span) = (last.ident.to_string(), last.ident.span());
    if name == invocation::NAME {
        return Ok(Expr::Macro(syn::ExprMacro { attrs: Vec::new(), mac: call.clone() }));
    } else if let Some(plain) =
        name.strip_prefix("debug_").filter(|rest| rest.starts_with("assert"))
    {
        let (plain, arguments) = (syn::Ident::new(plain, span), &call.tokens);
        return syn::parse2(
            quote_spanned!(span=> if cfg!(debug_assertions) { #plain!(#arguments) }),
        );
    }
    let (has_source, no_macros) = (source.is_some(), &mut |_: &Macro| None);
    let expand: &mut Expander = match source {
        Some(source) => source,
        None => no_macros,
    };
    let expand_arguments = |input: ParseStream| {
        let mut write = |purpose, formatter: Option<Expr>| {
            let mut formatted = Formatted::read(input, expand)?;
            formatted.template.push_str(if name.ends_with("ln") { "\n" } else { "" });
            formatted.arguments.extend(formatter);
            Ok(formatted.call(purpose, "", span))
        };
        match name.as_str() {
            "print" | "println" => write(Purpose::Print, None),
            "eprint" | "eprintln" => write(Purpose::Eprint, None),
            "format_args" => write(Purpose::Arguments, None),
            "write" | "writeln" => {
                let formatter = input.parse()?;
                input.parse::<Option<Token![,]>>()?;
                write(Purpose::Write, Some(formatter))
            }
            "dbg" => Ok(dbg(Punctuated::parse_terminated(input)?, span)),
            "matches" => {
                let value: Expr = input.parse()?;
                input.parse::<Token![,]>()?;
                let pattern = Pat::parse_multi_with_leading_vert(input)?;
                let guard = without_last_comma(input.parse()?);
                Ok(quote_spanned!(span=> match (#value) { #pattern #guard => true, _ => false }))
            }
            "compile_error" => Err(syn::Error::new(span, input.parse::<LitStr>()?.value())),
            _ => panics::Reader { input, span, expand, has_source }
                .expand(&name)?
                .ok_or_else(|| unknown(call, &name)),
        }
    };
    syn::parse2(expand_arguments.parse2(call.tokens.clone())?)
}

/// Stands in for an expression that kernels cannot have. It is an error only if it is compiled.
pub(crate) fn refused(span: Span, message: &str) -> Expr {
    let message = LitStr::new(message, span);
    syn::parse_quote_spanned!(span=> compile_error!(#message))
}

fn dbg(values: Punctuated<Expr, Token![,]>, span: Span) -> TokenStream {
    let shown = values.iter().map(|value| {
        let mut line = Formatted::default();
        let placeholder = line.add("value", syn::parse_quote_spanned!(span=> __value), "#?");
        let text = escaped(&spelling::spell(value.to_token_stream()));
        line.template = format!(" {text} = {placeholder}\n");
        let print = line.call(Purpose::Dbg, "", span);
        quote_spanned!(span=> match (#value) { __value => { #print; __value } })
    });
    match values.len() {
        0 => Formatted::text("\n").call(Purpose::Dbg, "", span),
        _ => quote_spanned!(span=> (#(#shown),*)),
    }
}

fn without_last_comma(tokens: TokenStream) -> TokenStream {
    let mut tokens: Vec<_> = tokens.into_iter().collect();
    tokens.pop_if(|last| matches!(last, TokenTree::Punct(comma) if comma.as_char() == ','));
    tokens.into_iter().collect()
}

fn unknown(call: &Macro, name: &str) -> syn::Error {
    let message = match name {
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
