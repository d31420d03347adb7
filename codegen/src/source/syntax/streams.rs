//! Between our tokens and those of `proc_macro2`, which `syn` parses.

use super::token::{Delimiter, Edition, Fragment, Kind, Token};
use proc_macro2::{Group, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};
use std::cell::RefCell;

const SPANS_IN_A_BATCH: usize = 1 << 14;
/// Groups inside groups, the invisible ones included.
const DEEPEST: usize = 256;

/// Gives each converted token a span of its own, by which the token is found again.
///
/// A macro cannot make the compiler's spans, so these are `proc_macro2`'s own, and it must be in
/// its fallback mode. Each is one character of a long literal that was parsed for the purpose.
#[derive(Default)]
pub(crate) struct Spans {
    batches: RefCell<Vec<Literal>>,
    tokens: RefCell<Vec<Token>>,
}

impl Spans {
    /// How many spans were made.
    pub(crate) fn count(&self) -> usize {
        self.tokens.borrow().len()
    }

    fn make(&self, token: Token) -> Span {
        let (mut batches, mut tokens) = (self.batches.borrow_mut(), self.tokens.borrow_mut());
        let at = tokens.len() % SPANS_IN_A_BATCH;
        if at == 0 {
            batches.extend(format!("\"{}\"", " ".repeat(SPANS_IN_A_BATCH)).parse::<Literal>());
        }
        tokens.push(token);
        batches.last().and_then(|batch| batch.subspan(at..=at)).unwrap_or_else(Span::call_site)
    }

    /// The number of a span's first token. `None` for a span that was not made here.
    pub(crate) fn number(&self, span: Span) -> Option<usize> {
        let batch = self.batches.borrow().iter().rposition(|it| it.span().join(span).is_some())?;
        Some(batch * SPANS_IN_A_BATCH + span.start().column)
    }

    pub(crate) fn token(&self, span: Span) -> Option<Token> {
        self.tokens.borrow().get(self.number(span)?).copied()
    }

    pub(crate) fn last_token(&self, span: Span) -> Option<Token> {
        let len = span.end().column.checked_sub(span.start().column + 1)?;
        self.tokens.borrow().get(self.number(span)? + len).copied()
    }

    pub(crate) fn stream(&self, tokens: &[Token]) -> syn::Result<TokenStream> {
        let mut trees = Vec::new();
        self.push_all(tokens, 0, &mut trees)?;
        Ok(trees.into_iter().collect())
    }

    fn push_all(
        &self,
        tokens: &[Token],
        depth: usize,
        out: &mut Vec<TokenTree>,
    ) -> syn::Result<()> {
        for (position, token) in tokens.iter().enumerate() {
            let span = self.make(*token);
            let Some(group) = token.group() else {
                push_leaf(token, span, out);
                continue;
            };
            if depth == DEEPEST {
                let message =
                    format!("this nests deeper than the {DEEPEST} groups that a kernel allows");
                return Err(syn::Error::new(span, message));
            }
            // In `x as $t << 1`, the group keeps the `<` from starting generic arguments.
            let is_before_angle = group.delimiter == Delimiter::Fragment(Fragment::Type)
                && tokens.get(position + 1).is_some_and(|next| next.text.starts_with('<'));
            let delimiter = is_before_angle.then_some(proc_macro2::Delimiter::None);
            let Some(delimiter) = delimiter.or(delimiter_for_syn(group.delimiter, group.tokens()))
            else {
                self.push_all(group.tokens(), depth + 1, out)?;
                continue;
            };
            let mut inside = Vec::new();
            self.push_all(group.tokens(), depth + 1, &mut inside)?;
            let mut group = Group::new(delimiter, inside.into_iter().collect());
            group.set_span(span);
            out.push(group.into());
        }
        Ok(())
    }
}

/// `None` for a fragment that reads the same without its group.
pub(super) fn delimiter_for_syn(
    ours: Delimiter,
    inside: &[Token],
) -> Option<proc_macro2::Delimiter> {
    Some(match ours {
        Delimiter::Parenthesis => proc_macro2::Delimiter::Parenthesis,
        Delimiter::Bracket => proc_macro2::Delimiter::Bracket,
        Delimiter::Brace => proc_macro2::Delimiter::Brace,
        Delimiter::Fragment(_) if inside.len() == 1 => return None,
        Delimiter::Fragment(Fragment::Expr | Fragment::Literal | Fragment::Type) => {
            proc_macro2::Delimiter::None
        }
        Delimiter::Fragment(Fragment::Pat) if inside.iter().any(|token| token.is("|")) => {
            proc_macro2::Delimiter::Parenthesis
        }
        Delimiter::Fragment(_) => return None,
    })
}

/// Writes a token that is no group as the latest edition has it.
pub(super) fn push_leaf(token: &Token, span: Span, out: &mut Vec<TokenTree>) {
    let (text, edition) = (token.text, token.at.file.edition);
    let mut push_mark = |mark, spacing| {
        let mut punct = Punct::new(mark, spacing);
        punct.set_span(span);
        out.push(punct.into());
    };
    match token.kind {
        Kind::Word if edition == Edition::E2015 && matches!(text, "try" | "async" | "await") => {
            out.push(Ident::new_raw(text, span).into());
        }
        Kind::Word | Kind::CrateRoot => out.push(Ident::new(text, span).into()),
        Kind::RawWord => out.push(Ident::new_raw(text, span).into()),
        Kind::Lifetime => {
            push_mark('\'', Spacing::Joint);
            out.push(Ident::new(&text[1..], span).into());
        }
        Kind::Punct => {
            let text = if text == "..." && edition < Edition::E2021 { "..=" } else { text };
            for (at, mark) in text.char_indices() {
                push_mark(mark, if at + 1 < text.len() { Spacing::Joint } else { Spacing::Alone });
            }
        }
        Kind::Literal | Kind::Group(_) => out.extend(text.parse().map(|mut literal: Literal| {
            literal.set_span(span);
            TokenTree::from(literal)
        })),
    }
}

/// Gives each token the compiler's span for it, if both say the same but for attributes.
pub(crate) fn pair_up(tokens: &[Token], stream: TokenStream) -> Option<Vec<(Token, Span)>> {
    let (mut pairs, mut pending) = (Vec::new(), vec![(tokens, stream)]);
    while let Some((tokens, stream)) = pending.pop() {
        let (ours, theirs) = (super::token::flatten(tokens), visible_trees(stream));
        let (mut ours, mut theirs) = (ours.iter(), theirs.into_iter());
        while let Some(token) = ours.next() {
            if token.is("#") {
                ours.find(|token| token.group().is_some());
                continue;
            }
            let tree = theirs.next()?;
            pairs.push((*token, tree.span()));
            let text = match (token.kind, tree) {
                (Kind::Group(own), TokenTree::Group(other)) => {
                    pending.push((own.tokens(), other.stream()));
                    continue;
                }
                (_, TokenTree::Group(_)) => return None,
                (Kind::Lifetime, _) => format!("'{}", theirs.next()?),
                (Kind::Punct, first) => {
                    let rest = theirs.by_ref().take(token.text.len() - 1);
                    [first].into_iter().chain(rest).map(|mark| mark.to_string()).collect()
                }
                (_, tree) => tree.to_string(),
            };
            let name = match token.kind {
                Kind::RawWord => text.trim_start_matches("r#"),
                Kind::CrateRoot => text.trim_start_matches('$'),
                _ => &text,
            };
            (name == token.text).then_some(())?;
        }
        theirs.next().is_none().then_some(())?;
    }
    Some(pairs)
}

/// Without invisible groups and attributes.
fn visible_trees(stream: TokenStream) -> Vec<TokenTree> {
    let (mut trees, mut open, mut is_in_attribute) = (Vec::new(), vec![stream.into_iter()], false);
    while let Some(innermost) = open.last_mut() {
        match innermost.next() {
            None => drop(open.pop()),
            Some(TokenTree::Group(group)) if group.delimiter() == proc_macro2::Delimiter::None => {
                open.push(group.stream().into_iter());
            }
            Some(TokenTree::Punct(mark)) if mark.as_char() == '#' => is_in_attribute = true,
            Some(tree) if is_in_attribute => is_in_attribute = !matches!(tree, TokenTree::Group(_)),
            Some(tree) => trees.push(tree),
        }
    }
    trees
}
