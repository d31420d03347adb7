//! What a path means at a site.

use super::lookup::Search;
use super::{Crate, Declaration, Macros, Meaning, Namespace, Scope, Site, builtin};
use crate::library::known;
use crate::source::syntax::{Edition, ItemKind, Kind, Token, UseLeaf, Written, flatten};

/// A path without its generic arguments.
pub(crate) struct WrittenPath {
    /// The `::` that it starts with.
    pub(crate) root: Option<Token>,
    pub(crate) segments: Vec<Token>,
    pub(crate) is_import: bool,
}

impl WrittenPath {
    /// The path that the tokens start with, up to its first generic arguments.
    pub(crate) fn read(tokens: &[Token]) -> Self {
        let tokens = flatten(tokens);
        let root = tokens.first().copied().filter(|first| first.is("::"));
        let mut segments = Vec::new();
        for pair in tokens[usize::from(root.is_some())..].chunks(2) {
            if !pair[0].is_word() && !matches!(pair[0].kind, Kind::CrateRoot) {
                break;
            }
            segments.push(pair[0]);
            if !pair.get(1).is_some_and(|next| next.is("::")) {
                break;
            }
        }
        Self { root, segments, is_import: false }
    }

    /// The macro that a statement calls, and its input.
    pub(super) fn of_call(call: &Written) -> Option<(Self, Token)> {
        let bang = call.tokens.iter().position(|token| token.is("!"))?;
        Some((Self::read(&call.tokens[..bang]), *call.tokens.get(bang + 1)?))
    }
}

impl From<&UseLeaf> for WrittenPath {
    fn from(leaf: &UseLeaf) -> Self {
        Self { root: leaf.root, segments: leaf.segments.clone(), is_import: true }
    }
}

impl Site {
    /// Follows modules as far as they go. Gives what is found, and how many segments name it. The
    /// rest are members of a type or a trait, or go on into the library.
    pub(crate) fn resolve(
        self,
        path: &WrittenPath,
        namespace: Namespace,
    ) -> Option<(Meaning, usize)> {
        let namespace_at =
            |at: usize| if at + 1 == path.segments.len() { namespace } else { Namespace::Types };
        let (first, krate) = (path.segments.first()?, self.scope.krate);
        let (mut meaning, mut len) = (self.start(path, namespace_at(0)), 1);
        while let (Some(Meaning::Module(module)), Some(next)) = (meaning, path.segments.get(len)) {
            meaning = match next.is("super") {
                true => module.modules().nth(1).map(Meaning::Module),
                false => {
                    Search::new(next.text, namespace_at(len)).inside(Meaning::Module(module), krate)
                }
            };
            len += 1;
        }
        // A module that is named as a primitive type does not hide that type.
        let is_lost = match meaning {
            Some(Meaning::Module(_)) => !path.is_import,
            other => other.is_none(),
        };
        match known::PRIMITIVES.iter().find(|name| first.text == **name) {
            Some(name) if is_lost && path.root.is_none() && namespace_at(0) == Namespace::Types => {
                Some((Meaning::Library(std::slice::from_ref(name)), 1))
            }
            _ => Some((meaning?, len)),
        }
    }

    /// For a path that cannot end in a member of a type.
    pub(crate) fn resolve_whole(self, path: &WrittenPath, namespace: Namespace) -> Option<Meaning> {
        if path.segments.is_empty() {
            // Only `use *` and `use ::*` of edition 2015.
            return Some(Meaning::Module(self.scope.krate.root()));
        }
        let (found, len) = self.resolve(path, namespace)?;
        path.segments[len..].iter().try_fold(found, |outer, next| {
            Search::new(next.text, namespace).inside(outer, self.scope.krate)
        })
    }

    fn start(self, path: &WrittenPath, namespace: Namespace) -> Option<Meaning> {
        let (first, krate) = (path.segments.first()?, self.scope.krate);
        let module = match first.kind {
            Kind::CrateRoot => Some(krate.index.crate_of(first).root()),
            _ if first.is("crate") => Some(krate.root()),
            _ if first.is("self") => Some(self.scope.module()),
            _ if first.is("super") => self.scope.modules().nth(1),
            _ => None,
        };
        if let Some(module) = module {
            return Some(Meaning::Module(module));
        }
        let is_old = path.root.unwrap_or(*first).at.file.edition == Edition::E2015;
        let in_root = || Search::new(first.text, namespace).in_scope(krate.root());
        let as_crate = || (namespace == Namespace::Types).then(|| krate.named_crate(first.text))?;
        match (is_old, path.root) {
            (true, Some(_)) => in_root().or_else(as_crate),
            (true, None) if path.is_import => in_root().or_else(as_crate),
            (false, Some(_)) => as_crate(),
            _ if namespace == Namespace::Macros => self.macro_named(first),
            _ => self.scope.nearest(first.text, namespace).or_else(as_crate).or_else(|| {
                let name = known::PRELUDE.iter().find(|name| **name == first.text);
                let hider =
                    || self.scope.lexical().find_map(|it| it.unknown_call_naming(first.text));
                let is_primitive = known::PRIMITIVES.contains(&first.text);
                let standard = name.map(|name| Meaning::Library(std::slice::from_ref(name)));
                standard.or_else(|| hider().filter(|_| !is_primitive).map(Meaning::MadeBy))
            }),
        }
    }

    fn macro_named(self, name: &Token) -> Option<Meaning> {
        let krate = self.scope.krate;
        if name.context.0.is_some_and(|expansion| expansion.has_local_inner_macros) {
            return Search::new(name.text, Namespace::Macros)
                .in_scope(krate.index.crate_of(name).root());
        }
        self.macros
            .named(name.text)
            .or_else(|| self.scope.nearest(name.text, Namespace::Macros))
            .or_else(|| krate.macro_from_extern_crate(name.text))
            .or_else(|| self.lent_macro(name.text))
    }

    /// One from a module that starts with `#![macro_use]`. Only reading each module can show that,
    /// so it comes last.
    fn lent_macro(self, name: &str) -> Option<Meaning> {
        let around = self.scope.modules().filter(|_| !builtin::is_in_prelude(name));
        let items = around.flat_map(|module| module.contents.borrow().items.clone());
        let is_ready = self.scope.krate.knows_modules.get();
        items.filter(|item| is_ready && item.kind() == ItemKind::Module).find_map(|item| {
            let contents = item.module().contents.borrow();
            let lends = contents.attributes.iter().any(|it| it.name() == "macro_use");
            contents.macros.named(name).filter(|_| lends)
        })
    }
}

impl Macros {
    fn named(self, name: &str) -> Option<Meaning> {
        let mut all = std::iter::successors(self.0, |(.., earlier)| earlier.0);
        all.find(|(own, ..)| *own == name).map(|(_, defined, _)| Meaning::Macro(defined))
    }
}

impl Scope {
    fn nearest(&'static self, name: &'static str, namespace: Namespace) -> Option<Meaning> {
        Search::new(name, namespace).in_scope(self).or_else(|| {
            let outer = self.parent.filter(|_| self.is_block)?.nearest(name, namespace)?;
            Some(self.unless_hidden(name, outer))
        })
    }
}

impl Crate {
    /// A dependency, or what an `extern crate` at the root calls so.
    fn named_crate(&'static self, name: &'static str) -> Option<Meaning> {
        let declared = self.root().contents.borrow().names.get(name).cloned();
        let renamed = declared.into_iter().flatten().find_map(|declaration| match declaration {
            Declaration::Item(item) if item.kind() == ItemKind::ExternCrate => {
                item.meaning(Namespace::Types)
            }
            _ => None,
        });
        renamed.or_else(|| self.dependency(name))
    }

    fn macro_from_extern_crate(&'static self, name: &'static str) -> Option<Meaning> {
        let mut items = self.root().contents.borrow().items.clone();
        items.retain(|item| item.kind() == ItemKind::ExternCrate);
        items.into_iter().find_map(|item| {
            let listed = item.attribute("macro_use")?.arguments();
            let is_listed = listed.is_empty() || listed.iter().any(|word| word.text == name);
            let Meaning::Module(root) = item.meaning(Namespace::Types).filter(|_| is_listed)?
            else {
                return None;
            };
            Search::new(name, Namespace::Macros).in_scope(root)
        })
    }
}
