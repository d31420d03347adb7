//! The one form of all macros that format: `__format!(purpose "message" "template" names..)(arguments..)`.
//!
//! The arguments are outside the macro's brackets, so the linker treats them as any expressions.

use super::template;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Expr, LitStr, Macro, Token};

pub(super) const NAME: &str = "__format";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Print,
    Eprint,
    /// Like `Eprint`, after its file, line and column.
    Dbg,
    Panic,
    /// The formatter is one more argument, the last.
    Write,
    /// `format_args!`.
    Arguments,
}

const PURPOSES: [Purpose; 6] = [
    Purpose::Print,
    Purpose::Eprint,
    Purpose::Dbg,
    Purpose::Panic,
    Purpose::Write,
    Purpose::Arguments,
];

pub(crate) struct Invocation {
    pub(crate) purpose: Purpose,
    /// A panic's message without its values.
    pub(crate) message: LitStr,
    pub(crate) template: String,
    /// Of each argument of the template.
    pub(crate) names: Vec<Option<String>>,
    pub(crate) span: Span,
}

impl Invocation {
    /// Reads the callee that [`Formatted::call`] has written.
    pub(crate) fn of(callee: &Expr) -> Option<Self> {
        let Expr::Macro(syn::ExprMacro { mac: call @ Macro { path, .. }, .. }) = callee else {
            return None;
        };
        let span = path.get_ident().filter(|name| *name == NAME)?.span();
        let read = |input: ParseStream| {
            let purpose = PURPOSES.get(input.parse::<syn::LitInt>()?.base10_parse::<usize>()?);
            let (message, template) = (input.parse()?, input.parse::<LitStr>()?.value());
            let mut names = Vec::new();
            while !input.is_empty() {
                names.push(Some(input.parse::<LitStr>()?.value()).filter(|name| !name.is_empty()));
            }
            Ok(purpose.map(|&purpose| Self { purpose, message, template, names, span }))
        };
        call.parse_body_with(read).ok()?
    }
}

/// A format string with its arguments, those that it captures included.
#[derive(Default)]
pub(super) struct Formatted {
    pub(super) template: String,
    names: Vec<Option<String>>,
    pub(super) arguments: Vec<Expr>,
}

/// Expands a macro that stands in the place of a format string, such as `concat!`.
pub(crate) type Expander<'a> = dyn FnMut(&Macro) -> Option<Expr> + 'a;

impl Formatted {
    pub(super) fn text(text: &str) -> Self {
        Self { template: escaped(text), ..Self::default() }
    }

    pub(super) fn read(input: ParseStream, expand: &mut Expander) -> syn::Result<Self> {
        if input.is_empty() {
            return Ok(Self::default());
        }
        let literal = literal(input.parse()?, expand)?;
        let mut this = Self { template: literal.value(), ..Self::default() };
        while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            let is_named =
                input.peek(Ident::peek_any) && input.peek2(Token![=]) && !input.peek2(Token![==]);
            let name = is_named.then(|| input.call(Ident::parse_any)).transpose()?;
            name.as_ref().map(|_| input.parse::<Token![=]>()).transpose()?;
            this.names.push(name.map(|name| name.unraw().to_string()));
            this.arguments.push(input.parse()?);
        }
        let refusal = |reason: String| syn::Error::new(literal.span(), reason);
        template::parse(&this.template, &mut this.names).map_err(refusal)?;
        for name in this.names[this.arguments.len()..].iter().flatten() {
            let name = captured(name, literal.span())
                .ok_or_else(|| refusal(format!("`{name}` is no name")))?;
            this.arguments.push(syn::parse_quote!(#name));
        }
        Ok(this)
    }

    /// Adds an argument, and gives its placeholder.
    pub(super) fn add(&mut self, name: &str, value: Expr, format: &str) -> String {
        self.names.push(Some(name.to_owned()));
        self.arguments.push(value);
        format!("{{{name}:{format}}}")
    }

    pub(super) fn call(self, purpose: Purpose, message: &str, span: Span) -> TokenStream {
        let Self { template, names, arguments } = self;
        let (name, purpose) = (Ident::new(NAME, span), purpose as usize);
        let (message, names) =
            (LitStr::new(message, span), names.into_iter().map(Option::unwrap_or_default));
        quote_spanned!(span=> #name!(#purpose #message #template #(#names)*)(#(#arguments),*))
    }
}

pub(super) fn escaped(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

fn literal(written: Expr, expand: &mut Expander) -> syn::Result<LitStr> {
    let inner = match &written {
        Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => return Ok(text.clone()),
        Expr::Group(group) => Some(Expr::clone(&group.expr)),
        Expr::Macro(call) => expand(&call.mac),
        _ => None,
    };
    let refusal =
        || syn::Error::new_spanned(&written, "a kernel needs a string literal to format with");
    literal(inner.ok_or_else(refusal)?, expand)
}

/// The variable or the constant that `{name}` stands for. A keyword there means its raw form.
fn captured(name: &str, span: Span) -> Option<Ident> {
    let read = |text: &str| syn::parse_str::<Ident>(text).ok();
    let mut found = match name {
        "self" => Ident::new(name, span),
        _ => read(name).or_else(|| read(&format!("r#{name}")))?,
    };
    found.set_span(span);
    Some(found)
}
