//! Cuts a file at the bodies of its functions and the values of its constants.
//!
//! The rest is its *outline*, which decides what names mean. A body matters only to a kernel that
//! reaches its item.

use super::lexer::group_end;
use super::token::{File, Position, Token};
use super::{ItemKind, Statement, Written, statements};
use std::ops::Range;

/// Modules inside each other. The bodies in deeper ones count as outline.
const DEEPEST: usize = 64;

pub(crate) struct Outline {
    pub(crate) file: &'static File,
    /// Where each piece starts. Those of the outline and the bodies take turns.
    starts: Vec<usize>,
    /// Where the name of each body's item is.
    names: Vec<usize>,
}

impl Outline {
    pub(crate) fn new(file: &'static File, tokens: &'static [Token]) -> Self {
        let mut outline = Self { file, starts: vec![0], names: Vec::new() };
        outline.cut(tokens, 0);
        outline
    }

    fn cut(&mut self, tokens: &'static [Token], depth: usize) {
        for statement in statements(tokens) {
            let Statement::Item(_, item) = statement else { continue };
            if let ItemKind::Module | ItemKind::Impl | ItemKind::Trait = item.kind
                && let Some(inside) = item.body().and_then(|braces| braces.group())
                && depth < DEEPEST
            {
                self.cut(inside.tokens(), depth + 1);
            } else if let Some(body) = body(&item)
                // Such a macro can be named anywhere.
                && !self.file.text[body.clone()].contains("macro_export")
            {
                self.starts.extend([body.start, body.end]);
                self.names.push(item.name.at.offset);
            }
        }
    }

    pub(crate) fn piece(&self, number: usize) -> Option<&'static str> {
        let end = self.starts.get(number + 1).copied().unwrap_or(self.file.text.len());
        Some(&self.file.text[*self.starts.get(number)?..end])
    }

    pub(crate) fn text(&self) -> impl Iterator<Item = &'static str> {
        (0..).step_by(2).map_while(|number| self.piece(number))
    }

    /// The number of the piece that is the body of the item whose name is here.
    pub(crate) fn body_of(&self, name: Position) -> Option<usize> {
        Some(2 * self.names.binary_search(&name.offset).ok()? + 1)
    }

    /// The number of the piece around a position, and the bytes before it in there.
    pub(crate) fn locate(&self, at: Position) -> (usize, usize) {
        let number = self.starts.partition_point(|start| *start <= at.offset) - 1;
        (number, at.offset - self.starts[number])
    }

    pub(crate) fn position(&self, (number, within): (usize, usize)) -> Option<Position> {
        Some(Position { file: self.file, offset: self.starts.get(number)? + within })
    }
}

fn body(item: &Written) -> Option<Range<usize>> {
    match item.kind {
        ItemKind::Function => item.body().map(|braces| braces.at.offset..group_end(braces.at)),
        ItemKind::Constant => {
            let start = item.tokens.iter().find(|token| token.is("="))?;
            Some(start.at.offset..item.tokens.last()?.at.offset)
        }
        _ => None,
    }
}
