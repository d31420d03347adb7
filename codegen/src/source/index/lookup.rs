//! What one name means in one scope.

use super::{Crate, Declaration, Import, Item, Meaning, Namespace, Scope};
use crate::library::known;
use crate::source::syntax::{ItemKind, Token, Visibility};
use std::ptr;

/// One name on its way through globs.
pub(super) struct Search {
    name: &'static str,
    namespace: Namespace,
    /// The scopes whose globs led here. Each must be able to see what is found.
    importers: Vec<&'static Scope>,
    visited: Vec<&'static Scope>,
}

impl Search {
    pub(super) fn new(name: &'static str, namespace: Namespace) -> Self {
        Self { name, namespace, importers: Vec::new(), visited: Vec::new() }
    }

    fn can_see(&self, visibility: Visibility, home: &'static Scope) -> bool {
        self.importers.iter().all(|importer| importer.can_see(visibility, home))
    }

    /// Looks inside a module or an enum.
    pub(super) fn inside(&mut self, outer: Meaning, asker: &Crate) -> Option<Meaning> {
        match outer {
            Meaning::Module(scope) => {
                self.in_library(scope, asker).or_else(|| self.in_scope(scope))
            }
            Meaning::Item(item) if item.kind() == ItemKind::Enum => {
                let variant =
                    item.variant(self.name).filter(|_| self.namespace != Namespace::Macros);
                variant.map(|variant| Meaning::Variant(item, variant))
            }
            Meaning::Library(path) => {
                let is_brought = self.importers.is_empty() || known::is_in_module(path, self.name);
                is_brought.then(|| Meaning::Library([path, &[self.name]].concat().leak()))
            }
            Meaning::Procedural if self.importers.is_empty() => {
                (self.namespace == Namespace::Macros).then_some(outer)
            }
            Meaning::Unreadable | Meaning::MadeBy(_) if self.importers.is_empty() => Some(outer),
            _ => None,
        }
    }

    /// The kernel library has some functions of `libm` and `bytemuck`. The rest are read.
    fn in_library(&self, module: &'static Scope, asker: &Crate) -> Option<Meaning> {
        let path = [module.krate.name(), self.name];
        let is_replaced = module.parent.is_none()
            && !ptr::eq(module.krate, asker)
            && known::replaces_part_of(path[0])
            && known::find(&path[..1], self.name).is_some()
            && known::is_in_namespace(&path, self.namespace == Namespace::Values);
        is_replaced.then(|| Meaning::Library(path.to_vec().leak()))
    }

    pub(super) fn in_scope(&mut self, scope: &'static Scope) -> Option<Meaning> {
        if self.visited.iter().any(|seen| ptr::eq(*seen, scope)) {
            return None;
        }
        self.visited.push(scope);
        let declared = scope.contents.borrow().names.get(self.name).cloned();
        for declaration in declared.into_iter().flatten() {
            let (meaning, visibility) = match declaration {
                Declaration::Item(item) => (item.meaning(self.namespace), item.written.visibility),
                Declaration::Import(import) => (import.meaning(self.namespace), import.visibility),
            };
            if meaning.is_some() {
                return meaning.filter(|_| self.can_see(visibility, scope));
            }
        }
        if self.namespace == Namespace::Macros
            && scope.parent.is_none()
            && let Some(exported) = scope.krate.exported_macro(self.name)
        {
            return Some(Meaning::Macro(exported));
        }
        let globs = scope.contents.borrow().globs.clone();
        let found = globs.into_iter().find_map(|glob| {
            let outer =
                self.can_see(glob.visibility, scope).then(|| glob.meaning(Namespace::Types))??;
            self.importers.push(scope);
            let found = self.inside(outer, scope.krate).filter(|it| it.fits(self.namespace));
            self.importers.pop();
            found
        });
        found.map(|found| scope.unless_hidden(self.name, found))
    }
}

impl Scope {
    /// It, or for a block the module around it.
    pub(crate) fn module(&'static self) -> &'static Self {
        match self.parent {
            Some(parent) if self.is_block => parent.module(),
            _ => self,
        }
    }

    /// Its module, and each one around that.
    pub(super) fn modules(&'static self) -> impl Iterator<Item = &'static Self> {
        std::iter::successors(Some(self.module()), |module| Some(module.parent?.module()))
    }

    /// It, and the scopes around it as far as its module.
    pub(super) fn lexical(&'static self) -> impl Iterator<Item = &'static Self> {
        std::iter::successors(Some(self), |scope| scope.parent.filter(|_| scope.is_block))
    }

    pub(crate) fn can_see(&'static self, visibility: Visibility, home: &'static Self) -> bool {
        let levels = match visibility {
            Visibility::Public => return true,
            Visibility::Above(levels) => levels,
            Visibility::Below(depth) => home.modules().count().saturating_sub(depth + 1),
        };
        let limit = home.modules().nth(levels);
        self.modules().any(|module| limit.is_some_and(|limit| ptr::eq(module, limit)))
    }

    /// The names of its functions and constants, which in a block hide the variables outside.
    pub(crate) fn declared_values(&self) -> Vec<&'static str> {
        let contents = self.contents.borrow();
        let values = contents.items.iter().filter(|it| it.meaning(Namespace::Values).is_some());
        let names: Vec<_> = values.map(|item| item.name()).collect();
        let imports = contents.imports.clone();
        drop(contents);
        let imports = imports.into_iter().filter(|it| it.meaning(Namespace::Values).is_some());
        names.into_iter().chain(imports.filter_map(|it| Some(it.leaf.name?.text))).collect()
    }

    /// An item from a glob or an outer scope gives way to one that a macro makes here.
    pub(super) fn unless_hidden(&self, name: &str, found: Meaning) -> Meaning {
        let hider = self.unknown_call_naming(name).filter(|_| matches!(found, Meaning::Item(_)));
        hider.map_or(found, Meaning::MadeBy)
    }

    pub(super) fn unknown_call_naming(&self, name: &str) -> Option<Token> {
        fn has_word(tokens: &[Token], name: &str) -> bool {
            let is_inside =
                |token: &Token| token.group().is_some_and(|it| has_word(it.tokens(), name));
            tokens.iter().any(|token| token.text == name || is_inside(token))
        }
        let contents = self.contents.borrow();
        let call = contents.unknown_calls.iter().find(|call| has_word(call.after_name(), name))?;
        Some(call.name)
    }
}

impl Item {
    pub(super) fn meaning(&'static self, namespace: Namespace) -> Option<Meaning> {
        let own = match self.kind() {
            ItemKind::Function | ItemKind::Constant | ItemKind::Static => Namespace::Values,
            ItemKind::Struct if namespace == Namespace::Values && self.written.body().is_none() => {
                Namespace::Values
            }
            _ => Namespace::Types,
        };
        let (krate, name) = (self.site.scope.krate, self.written.name);
        match self.kind() {
            _ if own != namespace => None,
            ItemKind::Module => Some(Meaning::Module(self.module())),
            ItemKind::ExternCrate if name.is("self") => Some(Meaning::Module(krate.root())),
            ItemKind::ExternCrate => krate.dependency(name.text),
            _ => Some(Meaning::Item(self)),
        }
    }
}

impl Import {
    pub(super) fn meaning(&self, namespace: Namespace) -> Option<Meaning> {
        let (known, is_open) =
            (&self.meanings[namespace as usize], &self.is_open[namespace as usize]);
        if let Some(known) = known.get() {
            return *known;
        } else if (self.leaf.is_type_only && namespace != Namespace::Types) || is_open.replace(true)
        {
            return None;
        }
        let (site, path) = (self.site.get(), (&self.leaf).into());
        let open_work = &site.scope.krate.index.open_work;
        open_work.set(open_work.get() + 1);
        let found = site.resolve_whole(&path, namespace).filter(|it| it.fits(namespace));
        open_work.set(open_work.get() - 1);
        is_open.set(false);
        // While other work is under way, a name may be missing only for now.
        let is_settled = open_work.get() == 0;
        if found.is_some() || is_settled { *known.get_or_init(|| found) } else { None }
    }
}

impl Meaning {
    /// The library has no list of all names, so their spelling has to tell their namespace.
    fn fits(self, namespace: Namespace) -> bool {
        match (self, namespace) {
            (Self::Library(path), Namespace::Macros) => path.len() == 2 || path[0] == "twinkernel",
            (Self::Library(path), _) => {
                known::is_in_namespace(path, namespace == Namespace::Values)
            }
            _ => true,
        }
    }
}
