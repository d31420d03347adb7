//! The macros of the standard library that read files, variables or options at build time.

use super::Crate;
use crate::source::syntax::{Configuration, Delimiter, Kind, Token, flatten, split};
use proc_macro2::Literal;
use std::path::PathBuf;

#[derive(Clone, Copy)]
pub(super) struct Caller<'a> {
    pub krate: &'static Crate,
    pub expand: &'a Nested<'a>,
}

/// Expands a macro in the input, given its path and its brackets.
type Nested<'a> = dyn Fn(&[Token], Token) -> Option<&'static [Token]> + 'a;

/// Takes the macro's name and its input.
type Expander = fn(Caller, Token, &'static [Token]) -> Option<Vec<Token>>;

/// The others, which `library::macros` expands or refuses.
const IN_EXPRESSIONS: &[&str] = &[
    "assert",
    "assert_eq",
    "assert_ne",
    "column",
    "compile_error",
    "dbg",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "eprint",
    "eprintln",
    "file",
    "format",
    "format_args",
    "line",
    "matches",
    "module_path",
    "option_env",
    "panic",
    "print",
    "println",
    "thread_local",
    "todo",
    "unimplemented",
    "unreachable",
    "vec",
    "write",
    "writeln",
];

pub(super) fn is_in_prelude(name: &str) -> bool {
    IN_EXPRESSIONS.contains(&name) || expander(name).is_some()
}

pub(super) fn expander(name: &str) -> Option<Expander> {
    Some(match name {
        "cfg" => |caller, name, input| {
            let holds = caller.krate.holds(input);
            Some(vec![name.with(Kind::Word, if holds { "true" } else { "false" })])
        },
        "cfg_select" => select,
        "concat" => |caller, name, input| {
            let text: Option<String> = split(input).map(|part| text_of(caller, part)).collect();
            Some(literal(name, &Literal::string(&text?)))
        },
        "env" => |caller, name, input| {
            let value = caller.krate.variable(&text_of(caller, split(input).next()?)?)?;
            Some(literal(name, &Literal::string(&value)))
        },
        "include" => {
            |caller, name, input| Some(caller.krate.read(&path(caller, name, input)?)?.to_vec())
        }
        "include_bytes" => |caller, name, input| {
            let bytes = caller.krate.bytes(&path(caller, name, input)?)?;
            Some(literal(name, &Literal::byte_string(&bytes)))
        },
        "include_str" => |caller, name, input| {
            let text = String::from_utf8(caller.krate.bytes(&path(caller, name, input)?)?).ok()?;
            Some(literal(name, &Literal::string(&text)))
        },
        // How rustc spaces several tokens is not specified.
        "stringify" => |_, name, input| match flatten(input)[..] {
            [only] if only.group().is_none() => Some(literal(name, &Literal::string(only.text))),
            _ => None,
        },
        "try" => |_, name, input| {
            let value = name.around(Delimiter::Parenthesis, split(input).next()?.to_vec());
            Some(vec![value, name.with(Kind::Punct, "?")])
        },
        _ => return None,
    })
}

fn literal(place: Token, value: &Literal) -> Vec<Token> {
    vec![place.with(Kind::Literal, value.to_string().leak())]
}

/// A literal as `concat!` writes it, or what a macro makes one of.
fn text_of(caller: Caller, tokens: &[Token]) -> Option<String> {
    match &flatten(tokens)[..] {
        [path @ .., bang, input] if bang.is("!") => text_of(caller, (caller.expand)(path, *input)?),
        [minus, rest @ ..] if minus.is("-") => Some(format!("-{}", text_of(caller, rest)?)),
        [only] => Some(match syn::parse_str(only.text).ok()? {
            syn::Lit::Str(text) => text.value(),
            syn::Lit::Char(character) => character.value().to_string(),
            syn::Lit::Int(number) => number.base10_digits().to_owned(),
            syn::Lit::Bool(value) => value.value.to_string(),
            _ => return None,
        }),
        _ => None,
    }
}

fn path(caller: Caller, name: Token, input: &[Token]) -> Option<PathBuf> {
    Some(name.at.file.path.parent()?.join(text_of(caller, split(input).next()?)?))
}

fn select(caller: Caller, _: Token, mut arms: &'static [Token]) -> Option<Vec<Token>> {
    loop {
        let (predicate, rest) = arms.split_at(arms.iter().position(|token| token.is("=>"))?);
        let braced = rest.get(1)?.inside(Delimiter::Brace);
        let code = braced.or_else(|| split(&rest[1..]).next())?;
        if predicate.last()?.is("_") || caller.krate.holds(predicate) {
            return Some(code.to_vec());
        }
        arms = &rest[1 + if braced.is_some() { 1 } else { code.len() }..];
    }
}
