//! Matches a call's arguments against the left side of a rule.

use super::{Bindings, Matched, fragment, repetition};
use crate::source::syntax::token::{Delimiter, Fragment, Token};
use std::mem::discriminant;

pub(super) enum Pattern {
    Token(Token),
    Group(Delimiter, Vec<Pattern>),
    /// With its name's token, which places a fragment that is empty.
    Variable(&'static str, Fragment, Token),
    Repetition {
        patterns: Vec<Pattern>,
        separator: Option<Token>,
        least: usize,
        most: usize,
    },
}

pub(super) fn parse(mut tokens: &[Token]) -> Vec<Pattern> {
    let mut patterns = Vec::new();
    while let [first, rest @ ..] = tokens {
        tokens = rest;
        let repeated = rest.first().and_then(|next| next.inside(Delimiter::Parenthesis));
        patterns.push(match (rest, repeated, first.group()) {
            ([_, after @ ..], Some(inside), _) if first.is("$") => {
                let (separator, operator, rest) = repetition(after);
                tokens = rest;
                let most = if operator == "?" { 1 } else { usize::MAX };
                let least = usize::from(operator == "+");
                Pattern::Repetition { patterns: parse(inside), separator, least, most }
            }
            ([name, colon, kind, rest @ ..], ..) if first.is("$") && colon.is(":") => {
                tokens = rest;
                Pattern::Variable(name.text, fragment::named(kind), *name)
            }
            (.., Some(group)) => Pattern::Group(group.delimiter, parse(group.tokens())),
            _ => Pattern::Token(*first),
        });
    }
    patterns
}

pub(super) fn match_whole(patterns: &[Pattern], input: &'static [Token]) -> Option<Bindings> {
    let mut bindings = Vec::new();
    match_start(patterns, input, true, &mut bindings).map(|_| bindings)
}

/// Gives the input that is left. After a failure, `bindings` may have grown.
fn match_start(
    patterns: &[Pattern],
    mut input: &'static [Token],
    is_whole: bool,
    bindings: &mut Bindings,
) -> Option<&'static [Token]> {
    for (position, pattern) in patterns.iter().enumerate() {
        input = match pattern {
            Pattern::Token(token) => after(token, input)?,
            Pattern::Group(delimiter, patterns) => {
                match_start(patterns, input.first()?.inside(*delimiter)?, true, bindings)?;
                &input[1..]
            }
            Pattern::Variable(name, kind, place) => {
                let (token, len) = fragment::take(*kind, input, *place)?;
                bindings.push((name, Matched::One(token)));
                &input[len..]
            }
            Pattern::Repetition { patterns: repeated, separator, least, most } => {
                let mut rounds = rounds(repeated, separator.as_ref(), *most, input);
                let before = bindings.len();
                while rounds.len() >= *least {
                    let left = rounds.last().map_or(input, |(left, _)| left);
                    let found = match_start(&patterns[position + 1..], left, is_whole, bindings);
                    if found.is_some() {
                        bind_rounds(repeated, rounds, bindings);
                        return found;
                    }
                    bindings.truncate(before);
                    rounds.pop()?;
                }
                return None;
            }
        };
    }
    (input.is_empty() || !is_whole).then_some(input)
}

fn after(token: &Token, input: &'static [Token]) -> Option<&'static [Token]> {
    let (first, rest) = input.split_first()?;
    let is_same =
        first.text == token.text && discriminant(&first.kind) == discriminant(&token.kind);
    is_same.then_some(rest)
}

/// The input that is left after a round of a repetition, and what that round matched.
type Round = (&'static [Token], Bindings);

fn rounds(
    patterns: &[Pattern],
    separator: Option<&Token>,
    most: usize,
    mut input: &'static [Token],
) -> Vec<Round> {
    let mut rounds = Vec::new();
    while rounds.len() < most && !input.is_empty() {
        let start = match separator.filter(|_| !rounds.is_empty()) {
            Some(separator) => after(separator, input),
            None => Some(input),
        };
        let mut bindings = Vec::new();
        match start.and_then(|start| match_start(patterns, start, false, &mut bindings)) {
            Some(left) if left.len() < input.len() => input = left,
            _ => break,
        }
        rounds.push((input, bindings));
    }
    rounds
}

fn bind_rounds(patterns: &[Pattern], rounds: Vec<Round>, bindings: &mut Bindings) {
    let mut columns = Vec::new();
    declare(patterns, &mut columns);
    for (name, matched) in rounds.into_iter().flat_map(|(_, bindings)| bindings) {
        if let Some((_, column)) = columns.iter_mut().find(|(own, _)| *own == name) {
            column.push(matched);
        }
    }
    bindings.extend(columns.into_iter().map(|(name, column)| (name, Matched::Repeated(column))));
}

fn declare(patterns: &[Pattern], columns: &mut Vec<(&'static str, Vec<Matched>)>) {
    for pattern in patterns {
        match pattern {
            Pattern::Token(_) => {}
            Pattern::Variable(name, ..) => columns.push((name, Vec::new())),
            Pattern::Group(_, patterns) | Pattern::Repetition { patterns, .. } => {
                declare(patterns, columns);
            }
        }
    }
}
