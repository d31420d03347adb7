//! Writes the right side of a rule. The inside of a group is written when it is first opened.

use super::{Bindings, Macro, Matched, repetition};
use crate::source::leak;
use crate::source::syntax::token::{Context, Delimiter, Expansion, Group, Kind, Token};
use std::cell::RefCell;

struct Call {
    bindings: Bindings,
    definition: &'static Group,
    has_local_inner_macros: bool,
    /// What each context of the definition has become.
    contexts: RefCell<Vec<&'static Expansion>>,
}

pub(super) fn transcribe(called: &Macro, template: &[Token], bindings: Bindings) -> Vec<Token> {
    let (definition, has_local_inner_macros) = (called.body, called.has_local_inner_macros);
    let contexts = RefCell::default();
    leak(Call { bindings, definition, has_local_inner_macros, contexts }).tokens(template, &[])
}

impl Call {
    /// `rounds` has the current one of each repetition around the template.
    fn tokens(&'static self, mut template: &[Token], rounds: &[usize]) -> Vec<Token> {
        let mut out = Vec::new();
        while let [first, rest @ ..] = template {
            template = rest;
            if let Some(group) = first.group() {
                let rounds = rounds.to_vec();
                let inside = move || self.tokens(group.tokens(), &rounds);
                out.push(self.marked(first).lazy_group(group.delimiter, group.is_notable, inside));
                continue;
            }
            let Some(next) = rest.first().filter(|_| first.is("$")) else {
                out.push(self.marked(first));
                continue;
            };
            if let Some(repeated) = next.inside(Delimiter::Parenthesis) {
                let (separator, _, after) = repetition(&rest[1..]);
                for round in 0..self.round_count(repeated, rounds).unwrap_or(0) {
                    out.extend(separator.filter(|_| round > 0));
                    out.extend(self.tokens(repeated, &[rounds, &[round]].concat()));
                }
                template = after;
            } else if let Some(Matched::One(token)) = self.matched(next, rounds) {
                out.push(*token);
                template = &rest[1..];
            } else if next.is("crate") {
                out.push(self.marked(next).with(Kind::CrateRoot, next.text));
                template = &rest[1..];
            } else {
                // It is a variable of a macro that this one defines.
                out.push(self.marked(first));
            }
        }
        out
    }

    fn matched(&self, name: &Token, rounds: &[usize]) -> Option<&Matched> {
        let (_, whole) = self.bindings.iter().find(|(own, _)| *own == name.text)?;
        rounds.iter().try_fold(whole, |matched, round| match matched {
            Matched::Repeated(all) => all.get(*round),
            Matched::One(_) => Some(matched),
        })
    }

    /// All the variables that repeat here do so equally often, so the first one tells.
    fn round_count(&self, template: &[Token], rounds: &[usize]) -> Option<usize> {
        let own = template.windows(2).filter(|pair| pair[0].is("$")).find_map(|pair| {
            let Matched::Repeated(all) = self.matched(&pair[1], rounds)? else { return None };
            Some(all.len())
        });
        let mut groups = template.iter().filter_map(Token::group);
        own.or_else(|| groups.find_map(|group| self.round_count(group.tokens(), rounds)))
    }

    fn marked(&self, token: &Token) -> Token {
        let (mut contexts, outer) = (self.contexts.borrow_mut(), token.context);
        let known = contexts.iter().copied().find(|it| it.outer.key() == outer.key());
        let expansion = known.unwrap_or_else(|| {
            let Self { definition, has_local_inner_macros, .. } = *self;
            let new = leak(Expansion { outer, definition, has_local_inner_macros });
            contexts.push(new);
            new
        });
        Token { context: Context(Some(expansion)), ..*token }
    }
}
