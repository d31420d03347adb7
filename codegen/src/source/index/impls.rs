//! What an impl is for, as far as names tell, and which traits are in scope.

use super::lookup::Search;
use super::{Item, Meaning, Namespace, Scope, WrittenPath};
use crate::library::known;
use crate::source::syntax::{ItemKind, Kind, Token, angle_change, flatten};
use std::ptr;

#[derive(Clone, Copy)]
pub(crate) enum Implemented {
    Nothing,
    Trait(&'static Item),
    /// By its name in the kernel library.
    LibraryTrait(&'static str),
}

/// The outermost part of an impl's `Self`.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    /// A struct or an enum.
    Item(&'static Item),
    /// A type of the language or of the library.
    Builtin,
    /// A parameter, an alias, a projection or a `dyn`.
    Open,
}

pub(super) type Head = (Implemented, Subject);

impl Item {
    /// `None` for an impl that no kernel can use, since it is of a trait or a type that they lack.
    pub(crate) fn head(&self) -> Option<Head> {
        *self.head.get_or_init(|| {
            let header = flatten(self.written.after_name().split_last()?.1);
            let (parameters, header) = header.split_at(generics_len(&header));
            let end = outside_angles(header).find(|at| header[*at].is("where"));
            let header = &header[..end.unwrap_or(header.len())];
            let is_binder = |at: usize| {
                matches!(header.get(at + 2), Some(Token { kind: Kind::Lifetime, .. }))
                    && header[at + 1].is("<")
            };
            let Some(split) =
                outside_angles(header).find(|at| header[*at].is("for") && !is_binder(*at))
            else {
                return Some((Implemented::Nothing, self.subject(header, parameters)?));
            };
            let path = WrittenPath::read(&header[..split]);
            let implemented = match self.site.resolve_whole(&path, Namespace::Types)? {
                Meaning::Item(item) if !path.segments.is_empty() => Implemented::Trait(item),
                Meaning::Library(path) => Implemented::LibraryTrait(known::library_name(path)?),
                _ => return None,
            };
            Some((implemented, self.subject(&header[split + 1..], parameters)?))
        })
    }

    fn subject(&self, ty: &[Token], parameters: &[Token]) -> Option<Subject> {
        let (first, path) = (ty.first()?, WrittenPath::read(ty));
        let is_parameter =
            |pair: &[Token]| (pair[0].is("<") || pair[0].is(",")) && pair[1].text == first.text;
        let is_indirect =
            ["<", "<<", "dyn", "fn", "for", "unsafe", "extern"].iter().any(|it| first.is(it));
        let is_in_parentheses =
            first.group().is_some_and(|it| !it.tokens().iter().any(|it| it.is(",")));
        if is_indirect
            || is_in_parentheses
            || parameters.windows(2).any(is_parameter)
            || ty.iter().any(|it| it.is("!"))
        {
            return Some(Subject::Open);
        } else if path.segments.is_empty() {
            return Some(Subject::Builtin);
        }
        match self.site.resolve(&path, Namespace::Types)?.0 {
            Meaning::Item(item) if matches!(item.kind(), ItemKind::Struct | ItemKind::Enum) => {
                Some(Subject::Item(item))
            }
            Meaning::Item(_) => Some(Subject::Open),
            Meaning::Library(_) => Some(Subject::Builtin),
            _ => None,
        }
    }
}

fn outside_angles(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    (0..tokens.len()).filter(move |at| {
        depth += angle_change(&tokens[*at]);
        depth == 0
    })
}

fn generics_len(header: &[Token]) -> usize {
    let has_generics = header.first().is_some_and(|first| first.is("<"));
    outside_angles(header).next().filter(|_| has_generics).map_or(0, |close| close + 1)
}

/// What one scope declares or imports that may be a trait.
#[derive(Default)]
pub(super) struct Traits {
    items: Vec<&'static Item>,
    library_paths: Vec<&'static [&'static str]>,
    library_globs: Vec<&'static [&'static str]>,
}

impl Scope {
    pub(crate) fn traits_in_scope(&'static self) -> impl Iterator<Item = &'static Item> {
        self.lexical().flat_map(|scope| &scope.traits().items).copied()
    }

    /// Whether a `use` brings in the library's trait of this name.
    pub(crate) fn imports_library_trait(&'static self, name: &str) -> bool {
        self.lexical().map(Self::traits).any(|traits| {
            traits.library_paths.iter().any(|path| known::library_name(path) == Some(name))
                || traits.library_globs.iter().any(|module| known::is_in_module(module, name))
        })
    }

    fn traits(&'static self) -> &'static Traits {
        self.traits.get_or_init(|| {
            let mut found = Traits::default();
            self.add_traits(&mut vec![], &mut vec![], &mut found);
            found
        })
    }

    /// `importers` are the scopes whose globs led here, the outermost first.
    fn add_traits(
        &'static self,
        importers: &mut Vec<&'static Self>,
        visited: &mut Vec<&'static Self>,
        found: &mut Traits,
    ) {
        visited.push(self);
        let (items, imports, globs) = {
            let contents = self.contents.borrow();
            (contents.items.clone(), contents.imports.clone(), contents.globs.clone())
        };
        let is_seen = |visibility, importers: &[&'static Self]| {
            importers.iter().all(|importer| importer.can_see(visibility, self))
        };
        let own = items
            .into_iter()
            .filter(|it| it.kind() == ItemKind::Trait && is_seen(it.written.visibility, importers));
        let imported = imports.into_iter().filter(|it| is_seen(it.visibility, importers));
        let imported =
            imported.filter_map(|it| Some((it.leaf.name?.text, it.meaning(Namespace::Types)?)));
        for (name, meaning) in own.map(|item| (item.name(), Meaning::Item(item))).chain(imported) {
            match meaning {
                Meaning::Library(path) => found.library_paths.push(path),
                Meaning::Item(item) if item.kind() == ItemKind::Trait => {
                    // Another item of its name hides what a glob brings.
                    let named =
                        |first: &&'static Self| Search::new(name, Namespace::Types).in_scope(first);
                    let is_hidden = name != "_"
                        && importers.first().map(named).is_some_and(|named| {
                            !matches!(named, Some(Meaning::Item(other)) if ptr::eq(other, item))
                        });
                    found.items.extend((!is_hidden).then_some(item));
                }
                _ => {}
            }
        }
        for glob in globs {
            match is_seen(glob.visibility, importers)
                .then(|| glob.meaning(Namespace::Types))
                .flatten()
            {
                Some(Meaning::Library(module)) => found.library_globs.push(module),
                Some(Meaning::Module(module)) if !visited.iter().any(|it| ptr::eq(*it, module)) => {
                    importers.push(self);
                    module.add_traits(importers, visited, found);
                    importers.pop();
                }
                _ => {}
            }
        }
    }
}
