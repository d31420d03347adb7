//! Walks a whole crate, for what no name leads to: impls, exported macros, and an attribute's item.

use super::{Crate, Expanded, Index, Item, Scope, Site, WrittenPath};
use crate::source::syntax::{Delimiter, Group, ItemKind, Kind, Macro, Token, pair_up};
use proc_macro2::{Ident, Span, TokenStream};

/// Groups and expansions inside each other.
const DEEPEST: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Depth {
    Modules,
    /// Also the bodies whose text shows an impl or a marked item.
    NotableBodies,
    AllBodies,
}

impl Crate {
    fn explore(&'static self, depth: Depth) {
        if self.explored.get() < Some(depth) {
            explore_scope(self.root(), depth, 0);
            // In the middle of other work, a scope may lack its later items.
            if self.index.open_work.get() == 0 {
                self.explored.set(Some(depth));
            }
        }
    }

    pub(super) fn exported_macro(&'static self, name: &str) -> Option<&'static Macro> {
        let find = || self.exported_macros.borrow().get(name).copied();
        find().or_else(|| {
            // A module that is read too early would miss the macros of a later one.
            self.knows_modules.get().then(|| self.explore(Depth::Modules))?;
            find()
        })
    }

    pub(crate) fn impl_count(&self) -> usize {
        self.impls.borrow().len()
    }

    /// From the one at `first` on. The list grows as further bodies are opened.
    pub(crate) fn impls_from(&'static self, first: usize) -> Vec<&'static Item> {
        self.explore(Depth::NotableBodies);
        self.impls.borrow()[first..].to_vec()
    }
}

impl Site {
    /// Like [`Self::block`], and finds the impls that lie deeper inside the block's items.
    pub(crate) fn explored_block(self, braces: &'static Group) -> Self {
        let inner = self.block(braces);
        if !std::ptr::eq(inner.scope, self.scope) {
            let items = inner.scope.contents.borrow().items.clone();
            items.into_iter().for_each(|item| explore_item(item, Depth::NotableBodies, 0));
        }
        inner
    }
}

fn explore_scope(scope: &'static Scope, depth: Depth, level: usize) {
    let (items, code) = {
        let contents = scope.contents.borrow();
        (contents.items.clone(), contents.code.clone())
    };
    items.into_iter().for_each(|item| explore_item(item, depth, level));
    code.into_iter().for_each(|(site, code)| explore_code(site, code, depth, level));
}

fn explore_item(item: &'static Item, depth: Depth, level: usize) {
    let body = item.written.tokens.iter().rev().find_map(Token::group);
    match item.kind() {
        _ if item.hidden_by.is_some() || level > DEEPEST => {}
        ItemKind::Module => explore_scope(item.module(), depth, level + 1),
        _ if depth == Depth::Modules => {}
        // Macros put their impls there.
        ItemKind::Constant if item.name() == "_" => {
            explore_code(item.inside(), item.written.tokens, Depth::AllBodies, level);
        }
        _ if depth < Depth::AllBodies && !body.is_some_and(|body| body.is_notable) => {}
        ItemKind::Impl | ItemKind::Trait => {
            item.members().iter().for_each(|member| explore_item(member, depth, level));
        }
        ItemKind::Function | ItemKind::Constant | ItemKind::Static => {
            explore_code(item.inside(), item.written.tokens, depth, level);
        }
        _ => {}
    }
}

fn explore_code(site: Site, code: &'static [Token], depth: Depth, level: usize) {
    for (at, token) in code.iter().enumerate() {
        let is_wanted = |notable| level < DEEPEST && (notable || depth == Depth::AllBodies);
        let Some(group) = token.group().filter(|group| is_wanted(group.is_notable)) else {
            continue;
        };
        let inside = match called_macro(&code[..at]).map(|path| site.expand(&path, *token)) {
            Some(Expanded::Tokens(tokens)) => tokens,
            Some(Expanded::Unknown | Expanded::Failed) => continue,
            None | Some(Expanded::Unresolved) if group.delimiter == Delimiter::Brace => {
                let block = site.block(group).scope;
                if !std::ptr::eq(block, site.scope) {
                    explore_scope(block, depth, level + 1);
                    continue;
                }
                group.tokens()
            }
            _ => group.tokens(),
        };
        explore_code(site, inside, depth, level + 1);
    }
}

/// The path of a macro, if the tokens end in one and its `!`.
fn called_macro(before: &[Token]) -> Option<WrittenPath> {
    let (_, path) = before.split_last().filter(|(bang, _)| bang.is("!"))?;
    let is_segment = |token: &Token| token.is_word() || matches!(token.kind, Kind::CrateRoot);
    let mut start = path.len().checked_sub(1).filter(|last| is_segment(&path[*last]))?;
    while start > 0 && path[start - 1].is("::") {
        start -= if start > 1 && is_segment(&path[start - 2]) { 2 } else { 1 };
    }
    Some(WrittenPath::read(&path[start..]))
}

/// The item that an attribute was given, and the compiler's span for each of its tokens.
pub(crate) struct Located {
    pub(crate) item: &'static Item,
    pub(crate) spans: Vec<(Token, Span)>,
}

impl Index {
    /// `None` unless just one item has these tokens. A procedural macro's are in no file.
    pub(crate) fn locate(&self, name: &Ident, tokens: &TokenStream) -> Option<Located> {
        self.own_crate().explore(Depth::NotableBodies);
        let mut found = self.candidates(name, tokens);
        // What a macro makes here, it may also make in a function's body.
        if found.len() != 1 || !found[0].item.is_as_written() {
            self.own_crate().explore(Depth::AllBodies);
            found = self.candidates(name, tokens);
        }
        if found.len() > 1 {
            found.retain(|it| it.spans.iter().all(|(token, span)| is_at(token, *span)));
        }
        found.pop().filter(|_| found.is_empty())
    }

    fn candidates(&self, name: &Ident, tokens: &TokenStream) -> Vec<Located> {
        let text = name.to_string();
        let all =
            self.own_crate().items_by_name.borrow().get(text.trim_start_matches("r#")).cloned();
        let placed =
            all.into_iter().flatten().filter(|item| is_at(&item.written.name, name.span()));
        placed
            .filter_map(|item| {
                Some(Located { item, spans: pair_up(item.written.tokens, tokens.clone())? })
            })
            .collect()
    }
}

/// A doc test that is piped to rustc has no file, and so no places to compare.
fn is_at(token: &Token, span: Span) -> bool {
    let Some(file) = span.local_file() else { return true };
    let start = span.start();
    let is_unplaced = matches!(token.kind, Kind::CrateRoot);
    is_unplaced
        || (file.file_name() == token.at.file.path.file_name()
            && (start.line, start.column) == (token.at.line(), token.at.column())
            && (token.at.file.krate.0 != 0 || file == token.at.file.path))
}
