//! Tokens that know their place and their hygiene, and whose groups are opened on demand.

use crate::source::leak;
use std::cell::{LazyCell, OnceCell};
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Edition {
    E2015,
    E2018,
    E2021,
    E2024,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct CrateId(pub(crate) usize);

pub(crate) struct File {
    /// As rustc has it: relative to the folder in which that ran, unless it is absolute.
    pub(crate) path: PathBuf,
    pub(crate) text: &'static str,
    pub(crate) krate: CrateId,
    pub(crate) edition: Edition,
    line_starts: OnceCell<Vec<usize>>,
}

impl File {
    pub(crate) fn new(
        path: PathBuf,
        text: &str,
        krate: CrateId,
        edition: Edition,
    ) -> &'static Self {
        // rustc does the same, also inside string literals.
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let has_returns = text.as_bytes().contains(&b'\r');
        let text = if has_returns { text.replace("\r\n", "\n") } else { text.to_owned() };
        leak(Self { path, text: text.leak(), krate, edition, line_starts: OnceCell::new() })
    }

    fn line_starts(&self) -> &[usize] {
        let after_breaks = self.text.match_indices('\n').map(|(at, _)| at + 1);
        self.line_starts.get_or_init(|| [0].into_iter().chain(after_breaks).collect())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Position {
    pub(crate) file: &'static File,
    pub(crate) offset: usize,
}

impl Position {
    /// Counted from 1.
    pub(crate) fn line(self) -> usize {
        self.file.line_starts().partition_point(|start| *start <= self.offset)
    }

    fn line_start(self) -> usize {
        self.file.line_starts()[self.line() - 1]
    }

    /// Characters before it in its line.
    pub(crate) fn column(self) -> usize {
        self.file.text[self.line_start()..self.offset].chars().count()
    }

    pub(crate) fn source_line(self) -> &'static str {
        self.file.text[self.line_start()..].lines().next().unwrap_or("").trim()
    }

    pub(crate) fn key(self) -> (usize, usize) {
        (std::ptr::from_ref(self.file).addr(), self.offset)
    }
}

/// One expansion of a macro, for those of its tokens that had one context in its definition.
pub(crate) struct Expansion {
    pub(crate) outer: Context,
    /// The rules of the macro.
    pub(crate) definition: &'static Group,
    /// Under `local_inner_macros`, each macro that it calls is one of its own crate.
    pub(crate) has_local_inner_macros: bool,
}

/// The expansion that made a token, or none for one that is as the user wrote it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Context(pub(crate) Option<&'static Expansion>);

impl Context {
    pub(crate) fn key(self) -> usize {
        self.0.map_or(0, |expansion| std::ptr::from_ref(expansion).addr())
    }
}

/// What a variable of a macro matches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fragment {
    Block,
    Expr,
    /// Before edition 2024, `expr` takes neither `_` nor a `const` block.
    OlderExpr,
    Ident,
    Item,
    Lifetime,
    Literal,
    Meta,
    Pat,
    /// A pattern with no `|` at its top.
    PatParam,
    Path,
    Stmt,
    Tree,
    Type,
    Visibility,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Delimiter {
    Parenthesis,
    Bracket,
    Brace,
    /// The invisible group around what a macro's variable matched.
    Fragment(Fragment),
}

pub(crate) struct Group {
    pub(crate) delimiter: Delimiter,
    /// Whether its text has `impl` or `gpu`. The index looks into no other function's body.
    pub(crate) is_notable: bool,
    tokens: LazyCell<Vec<Token>, Box<dyn FnOnce() -> Vec<Token>>>,
}

impl Group {
    pub(crate) fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    pub(crate) fn key(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    /// A name or a keyword.
    Word,
    /// `r#word`, whose text lacks the prefix.
    RawWord,
    /// `$crate`, which means the crate of the token's file.
    CrateRoot,
    Lifetime,
    Literal,
    /// A whole operator, such as `>>=`.
    Punct,
    Group(&'static Group),
}

#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    /// Empty for a group.
    pub(crate) text: &'static str,
    pub(crate) at: Position,
    pub(crate) context: Context,
}

impl Token {
    /// Another token at the same place.
    pub(crate) fn with(self, kind: Kind, text: &'static str) -> Self {
        Self { kind, text, ..self }
    }

    pub(crate) fn lazy_group(
        self,
        delimiter: Delimiter,
        is_notable: bool,
        tokens: impl FnOnce() -> Vec<Self> + 'static,
    ) -> Self {
        let tokens = LazyCell::new(Box::new(tokens) as Box<_>);
        self.with(Kind::Group(leak(Group { delimiter, is_notable, tokens })), "")
    }

    pub(crate) fn around(self, delimiter: Delimiter, tokens: Vec<Self>) -> Self {
        let is_notable = tokens.iter().filter_map(Self::group).any(|group| group.is_notable);
        self.lazy_group(delimiter, is_notable, move || tokens)
    }

    /// Whether it is this keyword, name or operator.
    pub(crate) fn is(&self, text: &str) -> bool {
        self.text == text && matches!(self.kind, Kind::Word | Kind::Punct)
    }

    pub(crate) fn is_word(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::RawWord)
    }

    pub(crate) fn group(&self) -> Option<&'static Group> {
        if let Kind::Group(group) = self.kind { Some(group) } else { None }
    }

    pub(crate) fn delimiter(&self) -> Option<Delimiter> {
        Some(self.group()?.delimiter)
    }

    pub(crate) fn inside(&self, delimiter: Delimiter) -> Option<&'static [Self]> {
        self.group().filter(|group| group.delimiter == delimiter).map(Group::tokens)
    }

    pub(crate) fn fragment(&self) -> Option<Fragment> {
        if let Delimiter::Fragment(fragment) = self.delimiter()? { Some(fragment) } else { None }
    }

    /// The value of a string literal.
    pub(crate) fn string(&self) -> Option<String> {
        let [literal] = flatten(&[*self])[..] else { return None };
        syn::parse_str::<syn::LitStr>(literal.text).ok().map(|literal| literal.value())
    }

    /// Tells it from every other token, but for its copies.
    pub(crate) fn key(&self) -> ((usize, usize), usize) {
        (self.at.key(), self.context.key())
    }
}

/// The tokens without their invisible groups.
pub(crate) fn flatten(tokens: &[Token]) -> Vec<Token> {
    let (mut flat, mut open) = (Vec::new(), vec![tokens.iter()]);
    while let Some(innermost) = open.last_mut() {
        match innermost.next() {
            Some(token) => match token.group().filter(|_| token.fragment().is_some()) {
                Some(group) => open.push(group.tokens().iter()),
                None => flat.push(*token),
            },
            None => drop(open.pop()),
        }
    }
    flat
}

/// The parts of a list with commas.
pub(crate) fn split(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.split(|token| token.is(",")).filter(|part| !part.is_empty())
}
