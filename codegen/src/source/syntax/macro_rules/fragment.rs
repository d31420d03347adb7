//! How much of the input a variable such as `$e:expr` takes.

use crate::source::syntax::scan::{Statement, next_statement, visibility};
use crate::source::syntax::streams::{delimiter_for_syn, push_leaf};
use crate::source::syntax::token::{Delimiter, Edition, Fragment, Kind, Token, flatten};
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};

pub(super) fn named(name: &Token) -> Fragment {
    let edition = name.at.file.edition;
    match name.text {
        "block" => Fragment::Block,
        "expr" if edition >= Edition::E2024 => Fragment::Expr,
        "expr" | "expr_2021" => Fragment::OlderExpr,
        "ident" => Fragment::Ident,
        "item" => Fragment::Item,
        "lifetime" => Fragment::Lifetime,
        "literal" => Fragment::Literal,
        "meta" => Fragment::Meta,
        "pat" if edition >= Edition::E2021 => Fragment::Pat,
        "pat" | "pat_param" => Fragment::PatParam,
        "path" => Fragment::Path,
        "stmt" => Fragment::Stmt,
        "ty" => Fragment::Type,
        "vis" => Fragment::Visibility,
        _ => Fragment::Tree,
    }
}

/// The fragment as one token, and how many of the input it stands for.
pub(super) fn take(
    kind: Fragment,
    input: &'static [Token],
    place: Token,
) -> Option<(Token, usize)> {
    let (first, len) = (*input.first().unwrap_or(&place), length(kind, input)?);
    let kind = match kind {
        Fragment::Tree | Fragment::Ident | Fragment::Lifetime => return Some((first, 1)),
        Fragment::OlderExpr => Fragment::Expr,
        Fragment::PatParam => Fragment::Pat,
        other => other,
    };
    Some(match len == 1 && first.fragment() == Some(kind) {
        true => (first, 1),
        false => (first.around(Delimiter::Fragment(kind), input[..len].to_vec()), len),
    })
}

fn length(kind: Fragment, input: &'static [Token]) -> Option<usize> {
    let first = input.first()?;
    let one_if = |condition: bool| condition.then_some(1);
    if first.fragment().is_some_and(|given| !can_start_with(kind, given)) {
        return (kind == Fragment::Visibility).then_some(0);
    }
    match kind {
        Fragment::Tree => Some(1),
        Fragment::Ident => {
            one_if((first.is_word() && !first.is("_")) || matches!(first.kind, Kind::CrateRoot))
        }
        Fragment::Lifetime => one_if(matches!(first.kind, Kind::Lifetime)),
        Fragment::Block => one_if(
            matches!(flatten(&[*first])[..], [only] if only.delimiter() == Some(Delimiter::Brace)),
        ),
        Fragment::Visibility => Some(visibility(input).1),
        Fragment::Literal => {
            let len = 1 + usize::from(first.is("-"));
            let flat = flatten(input.get(..len)?);
            let [only] = flat[usize::from(flat.first()?.is("-"))..] else { return None };
            (matches!(only.kind, Kind::Literal) || only.is("true") || only.is("false"))
                .then_some(len)
        }
        Fragment::Meta if first.is_word() || first.is("::") || first.fragment().is_some() => Some(
            input
                .iter()
                .position(|it| it.is(",") || it.is(";") || it.is("=>"))
                .unwrap_or(input.len()),
        ),
        Fragment::Meta => None,
        Fragment::Item | Fragment::Stmt if first.fragment() == Some(kind) => Some(1),
        Fragment::Item | Fragment::Stmt => statement_length(kind, input),
        Fragment::OlderExpr if first.is("_") || first.is("const") => None,
        Fragment::Expr | Fragment::OlderExpr if first.is("let") => None,
        Fragment::Expr | Fragment::OlderExpr => {
            parsed(input, |it| it.parse::<syn::Expr>().map(drop))
        }
        Fragment::Type => parsed(input, |it| it.parse::<syn::Type>().map(drop)),
        Fragment::Path => parsed(input, |it| it.parse::<syn::Path>().map(drop)),
        Fragment::Pat => parsed(input, |it| syn::Pat::parse_multi_with_leading_vert(it).map(drop)),
        Fragment::PatParam => parsed(input, |it| syn::Pat::parse_single(it).map(drop)),
    }
}

/// Whether a fragment that an outer macro has matched as `given` can start one of this kind.
fn can_start_with(kind: Fragment, given: Fragment) -> bool {
    use Fragment::{Block, Expr, Item, Literal, Meta, OlderExpr, Pat, PatParam, Path, Stmt, Type};
    kind == given
        || matches!(
            (kind, given),
            (Fragment::Tree | Stmt, _)
                | (Expr | OlderExpr, Expr | Literal | Path | Block)
                | (Pat | PatParam, Pat | Expr | Literal | Path | Type)
                | (Type | Path | Meta, Type | Path)
                | (Literal, Expr)
                | (Block, Expr | Stmt)
                | (Item, Fragment::Visibility | Path)
        )
}

fn statement_length(kind: Fragment, input: &'static [Token]) -> Option<usize> {
    let mut rest = input;
    match next_statement(&mut rest, Vec::new())? {
        Statement::Item(_, item) => {
            let is_call = item.kind == crate::source::syntax::scan::ItemKind::MacroCall;
            let leaves_mark = kind == Fragment::Stmt && is_call && item.tokens.last()?.is(";");
            Some(input.len() - rest.len() - usize::from(leaves_mark))
        }
        _ if kind == Fragment::Item => None,
        _ if input[0].is(";") => Some(1),
        _ if !input[0].is("let") => length(Fragment::Expr, input),
        _ => {
            let value = input.iter().position(|token| token.is("=") || token.is(";"))?;
            if input[value].is(";") {
                return Some(value);
            }
            let end = value + 1 + length(Fragment::Expr, &input[value + 1..])?;
            Some(if input.get(end).is_some_and(|next| next.is("else")) { end + 2 } else { end })
        }
    }
    .filter(|len| *len <= input.len())
}

/// Lets `syn` find the end. What is inside a group makes no difference to that, so it is left out.
fn parsed(input: &[Token], parse: fn(ParseStream) -> syn::Result<()>) -> Option<usize> {
    let (mut trees, mut ends, mut may_hold_comma) = (Vec::new(), Vec::new(), false);
    let filler = || TokenTree::from(Ident::new("filler", Span::call_site()));
    for token in input {
        if token.is(";") || token.is("=>") || (token.is(",") && !may_hold_comma) {
            break;
        }
        may_hold_comma |= matches!(token.text, "<" | "<<" | "|");
        let shown = |delimiter| match delimiter {
            Delimiter::Fragment(Fragment::Block) => Some(proc_macro2::Delimiter::Brace),
            Delimiter::Fragment(_) => None,
            _ => delimiter_for_syn(delimiter, &[]),
        };
        match token.delimiter().map(shown) {
            None => push_leaf(token, Span::call_site(), &mut trees),
            Some(None) => trees.push(filler()),
            Some(Some(delimiter)) => {
                let inside = (delimiter != proc_macro2::Delimiter::Brace).then(filler);
                trees.push(Group::new(delimiter, inside.into_iter().collect()).into());
            }
        }
        ends.push(trees.len());
    }
    let count = trees.len();
    let count_rest = |stream: ParseStream| {
        parse(stream)?;
        Ok(stream.parse::<TokenStream>()?.into_iter().count())
    };
    let taken = count - count_rest.parse2(trees.into_iter().collect()).ok()?;
    ends.iter().position(|end| *end == taken).map(|last| last + 1)
}
