//! Work on raw tokens, for where a trip through `syn` would change the user's code.

use crate::limits::{ANGLE_DEPTH, BRACKET_DEPTH, EXPRESSION_DEPTH, UNBROKEN_TOKENS};
use proc_macro2::{Delimiter, Ident, Spacing, TokenStream, TokenTree, token_stream};
use std::iter::Peekable;
use syn::punctuated::Punctuated;
use syn::{Path, Token};

/// Reads back the state that one link step wrote for the next.
pub(crate) struct Reader(Peekable<token_stream::IntoIter>);

impl Reader {
    pub(crate) fn new(tokens: TokenStream) -> Self {
        Self(tokens.into_iter().peekable())
    }

    pub(crate) fn ident(&mut self) -> Option<Ident> {
        match self.0.next()? {
            TokenTree::Ident(ident) => Some(ident),
            _ => None,
        }
    }

    pub(crate) fn group(&mut self) -> Option<TokenStream> {
        match self.0.next()? {
            TokenTree::Group(group) => Some(group.stream()),
            _ => None,
        }
    }

    pub(crate) fn nested(&mut self) -> Option<Self> {
        self.group().map(Self::new)
    }

    /// Applies `read` until no token is left.
    pub(crate) fn all<T>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while self.0.peek().is_some() {
            items.push(read(self)?);
        }
        Some(items)
    }
}

/// Refuses input that would overflow the stack of a recursive parser.
pub(crate) fn check_nesting(tokens: &TokenStream) -> syn::Result<()> {
    let mut pending = vec![(tokens.clone(), 0, 0)];
    while let Some((tokens, depth, before)) = pending.pop() {
        let (mut operators, mut unbroken, mut previous) = (0, before, None);
        let mut lists = OpenLists::default();
        for token in tokens {
            let is_break = separates(previous.as_ref(), &token);
            let is_break = lists.pass(previous.as_ref(), &token, is_break);
            unbroken = if is_break { before } else { unbroken + 1 };
            operators = if matches!(token, TokenTree::Punct(_)) { operators + 1 } else { 0 };
            if depth > BRACKET_DEPTH || operators > EXPRESSION_DEPTH {
                let limit = format!("{BRACKET_DEPTH} brackets or {EXPRESSION_DEPTH} operators");
                return Err(too_much(&token, &format!("nests deeper than the {limit}")));
            } else if lists.angles > ANGLE_DEPTH {
                return Err(too_much(&token, &format!("nests deeper than the {ANGLE_DEPTH} `<`")));
            } else if unbroken > UNBROKEN_TOKENS {
                let limit = format!("{UNBROKEN_TOKENS} tokens with no `;` or `,`");
                return Err(too_much(&token, &format!("runs longer than the {limit}")));
            }
            if let TokenTree::Group(group) = &token {
                pending.push((group.stream(), depth + 1, unbroken));
            }
            previous = Some(token);
        }
    }
    Ok(())
}

/// The lists that have commas but are no group of tokens: `|a, b|` and `<A, B>`.
#[derive(Default)]
struct OpenLists {
    bar: Bar,
    /// Each `<` after a name, since tokens do not tell a comparison from generic arguments.
    angles: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Bar {
    #[default]
    Outside,
    /// The last token was the first half of `||` or `|=`.
    Operator,
    InParameters,
}

impl OpenLists {
    /// Takes in `token`. Whether it is still a break, which a comma of a closure is not.
    fn pass(&mut self, previous: Option<&TokenTree>, token: &TokenTree, is_break: bool) -> bool {
        let follows_angle = mark_of(previous) == Some('<');
        match mark_of(Some(token)) {
            Some(',') if self.bar == Bar::InParameters => return false,
            Some(';' | '>') if is_break => *self = Self::default(),
            Some('|') => {
                let is_joint =
                    matches!(token, TokenTree::Punct(bar) if bar.spacing() == Spacing::Joint);
                self.bar = match self.bar {
                    Bar::Outside if !ends_operand(previous) => Bar::InParameters,
                    Bar::Outside if is_joint => Bar::Operator,
                    _ => Bar::Outside,
                };
                return is_break;
            }
            Some('<' | '=') if follows_angle => self.angles = self.angles.saturating_sub(1),
            Some('>') => self.angles = self.angles.saturating_sub(1),
            Some('<') if !matches!(previous, Some(TokenTree::Literal(_) | TokenTree::Group(_))) => {
                self.angles += 1;
            }
            _ => {}
        }
        if self.bar == Bar::Operator {
            self.bar = Bar::Outside;
        }
        is_break
    }
}

fn mark_of(token: Option<&TokenTree>) -> Option<char> {
    if let TokenTree::Punct(mark) = token? { Some(mark.as_char()) } else { None }
}

fn ends_operand(token: Option<&TokenTree>) -> bool {
    match token {
        Some(TokenTree::Ident(word)) => {
            !["move", "async", "mut", "return", "break"].iter().any(|keyword| word == keyword)
        }
        Some(TokenTree::Punct(mark)) => mark.as_char() == '?',
        other => other.is_some(),
    }
}

/// Whether the parser has left the statement, arm or item that it was in before `token`.
fn separates(previous: Option<&TokenTree>, token: &TokenTree) -> bool {
    match (previous, token) {
        (Some(TokenTree::Punct(first)), TokenTree::Punct(second))
            if (first.as_char(), first.spacing(), second.as_char())
                == ('=', Spacing::Joint, '>') =>
        {
            true
        }
        (_, TokenTree::Punct(mark)) => matches!(mark.as_char(), ';' | ','),
        // After `}`, only these words go on with the same expression.
        (Some(TokenTree::Group(block)), TokenTree::Ident(word))
            if block.delimiter() == Delimiter::Brace =>
        {
            word != "else" && word != "as" && word != "in"
        }
        (_, TokenTree::Ident(word)) => word == "fn" || word == "impl",
        _ => false,
    }
}

fn too_much(token: &TokenTree, excess: &str) -> syn::Error {
    let advice = "move a part into a `let` or a function";
    syn::Error::new(token.span(), format!("this code {excess} that a kernel allows; {advice}"))
}

pub(super) fn is_named(path: &syn::Path, name: &str) -> bool {
    path.segments.last().is_some_and(|last| last.ident == name)
}

pub(crate) fn derives(attributes: &[syn::Attribute], name: &str) -> bool {
    let lists = attributes.iter().filter(|attribute| attribute.path().is_ident("derive"));
    let mut paths = lists
        .flat_map(|list| list.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated))
        .flatten();
    paths.any(|path| path.segments.last().is_some_and(|last| last.ident == name))
}
