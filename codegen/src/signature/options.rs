//! The arguments of `#[gpu_kernel(..)]` and `#[gpu(..)]`.

use crate::limits::STACK_DEPTH;
use proc_macro2::{Group, Span, TokenStream};
use syn::parse::{Parse, ParseStream};
use syn::{AngleBracketedGenericArguments, Error, Expr, GenericArgument, Ident, LitStr, Path};
use syn::{Token, ext::IdentExt, parenthesized, spanned::Spanned};

/// The option in which a marked module passes its `use` declarations to a kernel inside it.
pub const SCOPE_OPTION: &str = "__scope";

/// The option with which the runtime's own kernels are embedded as IR alone.
const IR_OPTION: &str = "__ir_only";

const DEFAULT_STACK: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Math {
    Fast,
    Strict,
}

/// The arguments of `#[gpu]`.
#[derive(Clone)]
pub struct ItemOptions {
    pub math: Option<Math>,
    /// Where the `twinkernel` crate is.
    pub krate: Path,
}

/// The arguments of `#[gpu_kernel]`.
#[derive(Clone)]
pub struct KernelOptions {
    pub math: Option<Math>,
    /// Where the `twinkernel` crate is.
    pub krate: Path,
    pub name: Option<Ident>,
    pub instances: Vec<Instance>,
    /// One to three sizes, or none if the option is absent.
    pub workgroup_size: Vec<Expr>,
    /// How many calls deep a recursion may go.
    pub stack: u32,
    pub scope: TokenStream,
    pub is_ir_only: bool,
}

/// One entry of `instances`. A bare constant's name parses as a type.
#[derive(Clone)]
pub struct Instance {
    pub span: Span,
    pub arguments: Vec<GenericArgument>,
}

impl Default for ItemOptions {
    fn default() -> Self {
        Self { math: None, krate: syn::parse_quote!(::twinkernel) }
    }
}

impl Default for KernelOptions {
    fn default() -> Self {
        let ItemOptions { math, krate } = ItemOptions::default();
        Self {
            math,
            krate,
            name: None,
            instances: Vec::new(),
            workgroup_size: Vec::new(),
            stack: DEFAULT_STACK,
            scope: TokenStream::new(),
            is_ir_only: false,
        }
    }
}

impl Parse for ItemOptions {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let KernelOptions { math, krate, .. } = parse_options(input, "gpu", &["math", "crate"])?;
        Ok(Self { math, krate })
    }
}

impl Parse for KernelOptions {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        parse_options(
            input,
            "gpu_kernel",
            &["workgroup_size", "name", "instances", "math", "stack", "crate"],
        )
    }
}

impl Parse for Instance {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        if !input.peek(Token![<]) {
            return Err(input.error("write each instance in angle brackets, as in `<f32, 4>`"));
        }
        let list: AngleBracketedGenericArguments = input.parse()?;
        let is_other = |argument: &&_| {
            !matches!(argument, GenericArgument::Type(_) | GenericArgument::Const(_))
        };
        if let Some(other) = list.args.iter().find(is_other) {
            return Err(Error::new_spanned(other, "an instance lists only types and constants"));
        }
        Ok(Self { span: list.span(), arguments: list.args.into_iter().collect() })
    }
}

fn parse_options(
    input: ParseStream<'_>,
    attribute: &str,
    known: &[&str],
) -> syn::Result<KernelOptions> {
    let mut options = KernelOptions::default();
    let mut seen = Vec::new();
    while !input.is_empty() {
        let key = Ident::parse_any(input)?;
        let name = key.to_string();
        if !known.contains(&name.as_str()) && name != SCOPE_OPTION && name != IR_OPTION {
            let known = known.join("`, `");
            let message = format!("`#[{attribute}]` has no option `{key}`: it takes `{known}`");
            return Err(Error::new(key.span(), message));
        }
        if seen.contains(&key) {
            return Err(Error::new(key.span(), format!("`{key}` is given twice")));
        }
        match name.as_str() {
            "math" => options.math = Some(math(&value(input)?)?),
            "stack" => options.stack = stack(&value(input)?)?,
            "crate" => options.krate = value(input)?,
            SCOPE_OPTION => options.scope = input.parse::<Group>()?.stream(),
            IR_OPTION => options.is_ir_only = true,
            "name" => options.name = Some(value(input)?),
            "instances" => options.instances = list(input, &key, "instances(<f32>, <u32>)")?,
            _ => options.workgroup_size = list(input, &key, "workgroup_size(16, 16)")?,
        }
        seen.push(key);
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    match options.workgroup_size.get(3) {
        Some(extra) => Err(Error::new_spanned(extra, "a workgroup has at most three dimensions")),
        None => Ok(options),
    }
}

fn value<T: Parse>(input: ParseStream<'_>) -> syn::Result<T> {
    input.parse::<Token![=]>()?;
    input.parse()
}

fn list<T: Parse>(input: ParseStream<'_>, key: &Ident, example: &str) -> syn::Result<Vec<T>> {
    if input.peek(syn::token::Paren) {
        let content;
        parenthesized!(content in input);
        if !content.is_empty() {
            return Ok(content.parse_terminated(T::parse, Token![,])?.into_iter().collect());
        }
    }
    Err(Error::new(key.span(), format!("`{key}` takes a list, as in `{example}`")))
}

fn math(mode: &LitStr) -> syn::Result<Math> {
    match mode.value().as_str() {
        "fast" => Ok(Math::Fast),
        "strict" => Ok(Math::Strict),
        _ => Err(Error::new(mode.span(), "`math` is `\"fast\"` or `\"strict\"`")),
    }
}

fn stack(written: &Expr) -> syn::Result<u32> {
    let depth = match written {
        Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(number), .. }) => number.base10_parse().ok(),
        Expr::Group(group) => return stack(&group.expr),
        _ => None,
    };
    depth.filter(|depth| (1..=STACK_DEPTH).contains(depth)).ok_or_else(|| {
        let message = format!("`stack` is a number from 1 to {STACK_DEPTH}, as in `stack = 64`");
        Error::new_spanned(written, message)
    })
}
