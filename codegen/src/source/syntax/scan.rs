//! Finds where each item of a module, a block, an impl or a trait starts and ends.

use super::token::{Delimiter, Fragment, Kind, Token, flatten};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ItemKind {
    Function,
    Constant,
    Static,
    Struct,
    Enum,
    Union,
    Alias,
    Trait,
    Impl,
    Module,
    Use,
    ExternCrate,
    ExternBlock,
    MacroRules,
    MacroCall,
}

/// The module in which something can be named.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Visibility {
    Public,
    /// So many levels above its own.
    Above(usize),
    /// The one around it that is so many levels below the crate's root.
    Below(usize),
}

impl Visibility {
    pub(crate) const PRIVATE: Self = Self::Above(0);

    /// That of `pub(in path)`.
    pub(crate) fn within(path: &[impl AsRef<str>]) -> Self {
        let count = |word| path.iter().filter(|segment| segment.as_ref() == word).count();
        match count("self") + count("super") {
            0 => Self::Below(path.len() - count("crate")),
            _ => Self::Above(count("super")),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Written {
    pub(crate) kind: ItemKind,
    pub(crate) visibility: Visibility,
    /// The keyword, for an item that has no name.
    pub(crate) name: Token,
    /// All of it after its attributes.
    pub(crate) tokens: &'static [Token],
}

impl Written {
    /// What follows its name, or its keyword if it has none.
    pub(crate) fn after_name(&self) -> &'static [Token] {
        let at = self
            .tokens
            .iter()
            .position(|token| token.key() == self.name.key() && token.text == self.name.text);
        &self.tokens[at.map_or(0, |at| at + 1)..]
    }

    /// The braces that it ends with.
    pub(crate) fn body(&self) -> Option<Token> {
        let last = *flatten(std::slice::from_ref(self.tokens.last()?)).last()?;
        (last.delimiter() == Some(Delimiter::Brace)).then_some(last)
    }
}

pub(crate) enum Statement {
    /// The brackets of one `#![..]`.
    InnerAttribute(Token),
    /// With the brackets of its attributes.
    Item(Vec<Token>, Written),
    /// Up to the next `;` or `}`, which may be less than a whole statement.
    Other(Vec<Token>, &'static [Token]),
}

pub(crate) fn statements(mut tokens: &'static [Token]) -> Vec<Statement> {
    let mut all = Vec::new();
    while let Some(statement) = next_statement(&mut tokens, Vec::new()) {
        all.push(statement);
    }
    all
}

pub(super) fn next_statement(
    tokens: &mut &'static [Token],
    mut attributes: Vec<Token>,
) -> Option<Statement> {
    loop {
        match *tokens {
            [hash, bang, list, rest @ ..] if hash.is("#") && bang.is("!") => {
                *tokens = rest;
                return Some(Statement::InnerAttribute(*list));
            }
            [hash, list, rest @ ..] if hash.is("#") => {
                attributes.push(*list);
                *tokens = rest;
            }
            [whole, rest @ ..]
                if matches!(whole.fragment(), Some(Fragment::Item | Fragment::Stmt)) =>
            {
                *tokens = rest;
                let mut inside = whole.group()?.tokens();
                let is_other = |it: &Statement| matches!(it, Statement::Other(..));
                let item =
                    next_statement(&mut inside, attributes.clone()).filter(|it| !is_other(it));
                return item.or(Some(Statement::Other(attributes, std::slice::from_ref(whole))));
            }
            [] => return None,
            _ => break,
        }
    }
    let (visibility, skipped) = visibility(tokens);
    if let Some((kind, name, len)) = item_at(&tokens[skipped..]) {
        let tokens = tokens.split_off(..skipped + len)?;
        return Some(Statement::Item(attributes, Written { kind, visibility, name, tokens }));
    }
    let end = tokens.iter().position(|token| token.is(";") || is_block(token));
    let (statement, rest) = tokens.split_at(end.map_or(tokens.len(), |end| end + 1));
    *tokens = rest;
    Some(Statement::Other(attributes, statement))
}

fn is_block(token: &Token) -> bool {
    matches!(token.delimiter(), Some(Delimiter::Brace | Delimiter::Fragment(Fragment::Block)))
}

/// The visibility that the tokens start with, and how many it takes.
pub(super) fn visibility(tokens: &[Token]) -> (Visibility, usize) {
    let Some(first) = tokens.first() else { return (Visibility::PRIVATE, 0) };
    if let Some(inside) = first.inside(Delimiter::Fragment(Fragment::Visibility)) {
        return (visibility(inside).0, 1);
    } else if !first.is("pub") {
        return (Visibility::PRIVATE, 0);
    }
    let list = tokens.get(1).and_then(|next| next.inside(Delimiter::Parenthesis));
    let path = match &flatten(list.unwrap_or(&[]))[..] {
        [word] if matches!(word.text, "crate" | "self" | "super") => vec![word.text],
        [word, path @ ..] if word.is("in") => {
            path.iter().filter(|token| !token.is("::")).map(|token| token.text).collect()
        }
        _ => return (Visibility::Public, 1),
    };
    (Visibility::within(&path), 2)
}

/// The kind, the name and the length of the item that the tokens start with.
fn item_at(tokens: &[Token]) -> Option<(ItemKind, Token, usize)> {
    let word = |at: usize| match tokens.get(at) {
        Some(Token { kind: Kind::Word, text, .. }) => *text,
        _ => "",
    };
    let mut at = 0;
    loop {
        let next = tokens.get(at + 1)?;
        at += match (word(at), word(at + 1)) {
            ("extern", "crate") => break,
            ("extern", _) if is_block(next) => break,
            ("extern", "") if tokens.get(at + 2).is_some_and(is_block) => break,
            ("extern", "") => 2,
            ("extern" | "const" | "async", "fn" | "unsafe" | "extern" | "async")
            | ("unsafe" | "safe", "fn" | "impl" | "trait" | "extern" | "static") => 1,
            _ => break,
        };
    }
    let (keyword, next) = (tokens[at], tokens[at + 1]);
    let (kind, name) = match (word(at), word(at + 1)) {
        ("impl", _) => (ItemKind::Impl, keyword),
        ("use", _) => (ItemKind::Use, keyword),
        ("extern", "crate") => (ItemKind::ExternCrate, *tokens.get(at + 2)?),
        ("extern", _) => (ItemKind::ExternBlock, keyword),
        ("macro_rules", _) if next.is("!") => (ItemKind::MacroRules, *tokens.get(at + 2)?),
        _ if !next.is_word() => return macro_call_at(tokens),
        ("static", "mut") => (ItemKind::Static, *tokens.get(at + 2)?),
        ("static", _) => (ItemKind::Static, next),
        ("fn", _) => (ItemKind::Function, next),
        ("const", _) => (ItemKind::Constant, next),
        ("struct", _) => (ItemKind::Struct, next),
        ("enum", _) => (ItemKind::Enum, next),
        ("union", name) if name != "as" => (ItemKind::Union, next),
        ("type", _) => (ItemKind::Alias, next),
        ("trait", _) => (ItemKind::Trait, next),
        ("mod", _) => (ItemKind::Module, next),
        _ => return None,
    };
    let may_end_in_braces =
        !matches!(kind, ItemKind::Constant | ItemKind::Static | ItemKind::Alias | ItemKind::Use);
    let mut angles = 0;
    let end = tokens.iter().position(|token| {
        angles += angle_change(token);
        token.is(";") || (may_end_in_braces && angles == 0 && is_block(token))
    });
    Some((kind, name, end.map_or(tokens.len(), |end| end + 1)))
}

/// A call that is a whole statement.
fn macro_call_at(tokens: &[Token]) -> Option<(ItemKind, Token, usize)> {
    let is_segment = |token: &Token| token.is_word() || matches!(token.kind, Kind::CrateRoot);
    let is_in_path = |token: &Token| {
        is_segment(token) || token.is("::") || token.fragment() == Some(Fragment::Path)
    };
    let bang =
        tokens.iter().position(|token| !is_in_path(token)).filter(|at| tokens[*at].is("!"))?;
    let (name, arguments) = (tokens[bang.checked_sub(1)?], tokens.get(bang + 1)?);
    let has_two_words = tokens[..bang].windows(2).any(|pair| pair.iter().all(is_segment));
    let is_operator = ["if", "while", "match", "return", "break"].iter().any(|word| name.is(word));
    if has_two_words || is_operator || arguments.group().is_none() {
        return None;
    }
    let len = match tokens.get(bang + 2) {
        Some(next) if next.is(";") => bang + 3,
        Some(next) if !is_block(arguments) || next.is(".") || next.is("?") => return None,
        _ => bang + 2,
    };
    Some((ItemKind::MacroCall, name, len))
}

/// How many lists of generics a token opens or closes, outside of an expression.
pub(crate) fn angle_change(token: &Token) -> i32 {
    match token.text {
        "<" | "<-" => 1,
        "<<" => 2,
        ">" | ">=" => -1,
        ">>" | ">>=" => -2,
        _ => 0,
    }
}
