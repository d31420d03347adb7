//! Expands one call of a macro.

use super::{Meaning, Namespace, Site, WrittenPath, builtin};
use crate::limits::MACRO_TOKENS;
use crate::source::syntax::{Token, Written};

#[derive(Clone, Copy)]
pub(crate) enum Expanded {
    Tokens(&'static [Token]),
    /// A macro of the standard library that makes no items, such as `assert!`.
    Builtin,
    /// A procedural macro.
    Unknown,
    /// No rule matches, or a file is missing.
    Failed,
    /// No macro has this name, at least so far.
    Unresolved,
}

impl Site {
    pub(super) fn expand_statement(self, call: &Written) -> Expanded {
        WrittenPath::of_call(call)
            .map_or(Expanded::Failed, |(path, input)| self.expand(&path, input))
    }

    /// Each call is expanded once, so its items and its code have the same hygiene.
    pub(crate) fn expand(self, path: &WrittenPath, input: Token) -> Expanded {
        let (Some(name), Some(group)) = (path.segments.last(), input.group()) else {
            return Expanded::Failed;
        };
        if let Some(known) = self.scope.expansions.borrow().get(&group.key()) {
            return *known;
        }
        let tokens = match self.resolve_whole(path, Namespace::Macros) {
            Some(Meaning::Macro(called)) => called.expand(group.tokens()),
            None if path.segments.len() > 1 || !builtin::is_in_prelude(name.text) => {
                return Expanded::Unresolved;
            }
            None | Some(Meaning::Library(["std", ..])) => match builtin::expander(name.text) {
                Some(expander) => {
                    let expand = &|path: &[Token], input| match self
                        .expand(&WrittenPath::read(path), input)
                    {
                        Expanded::Tokens(tokens) => Some(tokens),
                        _ => None,
                    };
                    expander(
                        builtin::Caller { krate: self.scope.krate, expand },
                        *name,
                        group.tokens(),
                    )
                }
                None => return Expanded::Builtin,
            },
            Some(_) => return Expanded::Unknown,
        };
        let tokens = tokens.filter(|tokens| tokens.len() <= MACRO_TOKENS);
        let expanded = tokens.map_or(Expanded::Failed, |tokens| Expanded::Tokens(tokens.leak()));
        self.scope.expansions.borrow_mut().insert(group.key(), expanded);
        expanded
    }
}
