//! Expands `macro_rules!`.
//!
//! rustc refuses a call that its rules match in two ways, so the first match that backtracking
//! finds is the one that rustc takes.

mod fragment;
mod matcher;
mod transcribe;

use super::token::{Group, Token};
use matcher::Pattern;
use std::cell::OnceCell;

/// What each variable of a rule matched.
type Bindings = Vec<(&'static str, Matched)>;

enum Matched {
    One(Token),
    Repeated(Vec<Matched>),
}

pub(crate) struct Macro {
    body: &'static Group,
    has_local_inner_macros: bool,
    rules: OnceCell<Vec<(Vec<Pattern>, &'static Group)>>,
}

impl Macro {
    pub(crate) fn new(body: &'static Group, has_local_inner_macros: bool) -> Self {
        Self { body, has_local_inner_macros, rules: OnceCell::new() }
    }

    /// `None` if no rule matches.
    pub(crate) fn expand(&self, arguments: &'static [Token]) -> Option<Vec<Token>> {
        let parse = || {
            let groups: Vec<_> = self.body.tokens().iter().filter_map(Token::group).collect();
            groups.chunks_exact(2).map(|rule| (matcher::parse(rule[0].tokens()), rule[1])).collect()
        };
        self.rules.get_or_init(parse).iter().find_map(|(patterns, template)| {
            let bindings = matcher::match_whole(patterns, arguments)?;
            Some(transcribe::transcribe(self, template.tokens(), bindings))
        })
    }
}

/// What follows the `$(..)` of a repetition: its separator, its operator, and then the rest.
fn repetition(after: &[Token]) -> (Option<Token>, &'static str, &[Token]) {
    match after {
        [operator, rest @ ..] if ["*", "+", "?"].iter().any(|mark| operator.is(mark)) => {
            (None, operator.text, rest)
        }
        [separator, operator, rest @ ..] => (Some(*separator), operator.text, rest),
        _ => (None, "*", &[]),
    }
}
