//! Attributes, and the `cfg` predicates in them.

use super::token::{Delimiter, Token, flatten, split};

/// The tokens between the brackets.
#[derive(Clone)]
pub(crate) struct Attribute(pub(crate) Vec<Token>);

impl Attribute {
    pub(crate) fn new(tokens: &[Token]) -> Self {
        Self(flatten(tokens))
    }

    pub(crate) fn path(&self) -> &[Token] {
        let end = self.0.iter().position(|token| token.group().is_some() || token.is("="));
        &self.0[..end.unwrap_or(self.0.len())]
    }

    /// The last segment of its path.
    pub(crate) fn name(&self) -> &'static str {
        self.path().last().map_or("", |last| last.text)
    }

    pub(crate) fn arguments(&self) -> &'static [Token] {
        let list = self.0.get(self.path().len()).and_then(Token::group);
        list.map_or(&[], |list| list.tokens())
    }

    /// The text of `name = "text"`.
    pub(crate) fn value(&self) -> Option<String> {
        self.0.get(self.path().len() + 1)?.string()
    }
}

/// The options that one crate is compiled with.
pub(crate) trait Configuration {
    fn is_set(&self, name: &str, value: Option<&str>) -> bool;

    fn holds(&self, predicate: &[Token]) -> bool {
        let predicate = flatten(predicate);
        match split(&predicate).next().unwrap_or(&[]) {
            [word] if word.is("true") || word.is("false") => word.is("true"),
            [name] => self.is_set(name.text, None),
            [name, _, value] => self.is_set(name.text, value.string().as_deref()),
            [operator, list] => {
                let mut parts = split(list.inside(Delimiter::Parenthesis).unwrap_or(&[]));
                match operator.text {
                    "all" => parts.all(|part| self.holds(part)),
                    "any" => parts.any(|part| self.holds(part)),
                    "not" => !parts.any(|part| self.holds(part)),
                    _ => false,
                }
            }
            _ => false,
        }
    }

    /// Applies `cfg_attr` and drops documentation. `None` if a `cfg` removes the owner.
    fn configure(&self, written: &[Token]) -> Option<Vec<Attribute>> {
        let lists = written.iter().rev().filter_map(|token| token.inside(Delimiter::Bracket));
        let lists = lists.filter(|list| !list.first().is_some_and(|first| first.is("doc")));
        let (mut pending, mut kept) = (Vec::from_iter(lists.map(Attribute::new)), Vec::new());
        while let Some(attribute) = pending.pop() {
            match attribute.name() {
                "cfg" => self.holds(attribute.arguments()).then_some(())?,
                "cfg_attr" => {
                    let mut parts = split(attribute.arguments());
                    if parts.next().is_some_and(|predicate| self.holds(predicate)) {
                        pending.extend(Vec::from_iter(parts.map(Attribute::new)).into_iter().rev());
                    }
                }
                _ => kept.push(attribute),
            }
        }
        Some(kept)
    }
}
