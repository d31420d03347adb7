//! `panic!`, `assert!` and their kin.
//!
//! Each has a *message*, which is its format string as it stands, and *details* with the values. No
//! kernel is refused over its details: what it cannot compute of them is left out.

use super::invocation::{Expander, Formatted, Purpose, escaped};
use super::spelling::spell;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Lit, Token};

pub(super) struct Reader<'a, 'e> {
    pub(super) input: ParseStream<'a>,
    pub(super) span: Span,
    pub(super) expand: &'a mut Expander<'e>,
    pub(super) has_source: bool,
}

impl Reader<'_, '_> {
    /// `None` for any other macro.
    pub(super) fn expand(&mut self, name: &str) -> syn::Result<Option<TokenStream>> {
        let (input, span) = (self.input, self.span);
        let usual = match name {
            "assert" => {
                let condition: Expr = input.parse()?;
                let tokens = condition.to_token_stream();
                let [usual, spelled] =
                    [tokens.to_string(), spell(tokens)].map(|it| format!("assertion failed: {it}"));
                let (message, details) = self.rest(&usual, "")?;
                let panic =
                    self.panic(&message, details.unwrap_or_else(|| Formatted::text(&spelled)));
                return Ok(Some(quote_spanned!(span=> if (#condition) {} else { #panic })));
            }
            "assert_eq" => return self.comparison(quote_spanned!(span=> ==)).map(Some),
            "assert_ne" => return self.comparison(quote_spanned!(span=> !=)).map(Some),
            "panic" => "explicit panic",
            "unreachable" => "internal error: entered unreachable code",
            "unimplemented" => "not implemented",
            "todo" => "not yet implemented",
            _ => return Ok(None),
        };
        let prefix = if name == "panic" { String::new() } else { format!("{usual}: ") };
        let (message, details) = self.rest(usual, &prefix)?;
        Ok(Some(self.panic(&message, details.unwrap_or_default())))
    }

    fn comparison(&mut self, operator: TokenStream) -> syn::Result<TokenStream> {
        let (input, span) = (self.input, self.span);
        let left: Expr = input.parse()?;
        input.parse::<Token![,]>()?;
        let right: Expr = input.parse()?;
        let usual = format!("assertion `left {operator} right` failed");
        let (message, details) = self.rest(&usual, &format!("{usual}: "))?;
        let mut details = details.unwrap_or_else(|| Formatted::text(&usual));
        let shown_left = details.add("__left", syn::parse_quote_spanned!(span=> *__left), "?");
        let shown_right = details.add("__right", syn::parse_quote_spanned!(span=> *__right), "?");
        details.template += &format!("\n  left: {shown_left}\n right: {shown_right}");
        let panic = self.panic(&message, details);
        Ok(quote_spanned! {span=>
            match (&(#left), &(#right)) {
                (__left, __right) => if *__left #operator *__right {} else { #panic }
            }
        })
    }

    /// The message, and the details if a format string is given. The kernel library gives each a
    /// string of its own where they differ: `"message" => "details"`.
    fn rest(&mut self, usual: &str, prefix: &str) -> syn::Result<(String, Option<Formatted>)> {
        let input = self.input;
        input.parse::<Option<Token![,]>>()?;
        let message = match input.fork().parse::<Lit>() {
            Ok(Lit::Str(format)) => {
                prefix.to_owned() + &format.value().replace("{{", "{").replace("}}", "}")
            }
            _ => usual.to_owned(),
        };
        if input.peek(Lit) && input.peek2(Token![=>]) {
            input.parse::<Lit>()?;
            input.parse::<Token![=>]>()?;
        }
        let tokens: TokenStream = input.parse()?;
        if tokens.is_empty() {
            return Ok((message, None));
        }
        let read = |input: ParseStream| Formatted::read(input, self.expand);
        let details = match read.parse2(tokens) {
            Ok(mut details) => {
                details.template.insert_str(0, &escaped(prefix));
                details
            }
            // Before the edition 2021, a panic could have any value, and braces as plain text.
            Err(_) => Formatted::text(&message),
        };
        Ok((message, Some(details)))
    }

    fn panic(&self, message: &str, mut details: Formatted) -> TokenStream {
        if !self.has_source {
            details
                .arguments
                .iter_mut()
                .for_each(|argument| OnlyVariables(self.span).visit_expr_mut(argument));
        }
        details.call(Purpose::Panic, message, self.span)
    }
}

/// Refuses all that names an item. Without source, the linker would have to find each one marked.
struct OnlyVariables(Span);

impl VisitMut for OnlyVariables {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        use Expr::{Binary, Field, Group, Index, Lit, Paren, Range, Reference, Tuple, Unary};
        let is_plain = match &*expr {
            Expr::Path(path) => {
                let name = path.path.get_ident().map(ToString::to_string);
                name.is_some_and(|name| !name.contains(char::is_uppercase))
            }
            Expr::MethodCall(call) => call.turbofish.is_none(),
            other => matches!(
                other,
                Binary(_)
                    | Field(_)
                    | Group(_)
                    | Index(_)
                    | Lit(_)
                    | Paren(_)
                    | Range(_)
                    | Reference(_)
                    | Tuple(_)
                    | Unary(_)
            ),
        };
        match is_plain {
            true => visit_mut::visit_expr_mut(self, expr),
            false => {
                *expr = syn::parse_quote_spanned!(self.0=> compile_error!("it may not be marked"))
            }
        }
    }
}
