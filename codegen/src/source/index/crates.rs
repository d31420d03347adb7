//! Crates, their files and their dependencies.

use super::{Crate, Folders, Index, Macros, Meaning, Scope, Site};
use crate::library::known;
use crate::source::build::{Compiled, Unit};
use crate::source::leak;
use crate::source::syntax::{Configuration, CrateId, File, ItemKind, Position, Token, lex};
use std::cell::{Cell, OnceCell, RefCell};
use std::fs;
use std::path::{Path, PathBuf};

impl Index {
    pub(super) fn add_crate(&'static self, unit: &'static Unit) -> &'static Crate {
        let id = CrateId(self.crates.borrow().len());
        let krate = leak(Crate {
            index: self,
            id,
            unit,
            root: OnceCell::new(),
            dependencies: RefCell::default(),
            exported_macros: RefCell::default(),
            impls: RefCell::default(),
            items_by_name: RefCell::default(),
            knows_modules: Cell::new(false),
            explored: Cell::new(None),
        });
        self.crates.borrow_mut().push(krate);
        krate
    }

    pub(crate) fn own_crate(&self) -> &'static Crate {
        self.crates.borrow()[0]
    }

    /// The crate in whose text a token is written.
    pub(crate) fn crate_of(&self, token: &Token) -> &'static Crate {
        self.crates.borrow()[token.at.file.krate.0]
    }

    /// As `file!()` would give it.
    pub(crate) fn file_name(&self, at: Position) -> String {
        self.build.shown(&at.file.path)
    }

    fn open(&'static self, compiled: Compiled) -> Meaning {
        if let Some(known) = self.by_build.borrow().get(&compiled) {
            return *known;
        }
        let in_library = || Meaning::Library(vec![&*compiled.name.clone().leak()].leak());
        let meaning = match (compiled.name != "twinkernel").then(|| compiled.unit()).flatten() {
            Some(unit) if known::replaces_crate(&unit.name, Some(&unit.version)) => in_library(),
            Some(unit) if unit.is_proc_macro => Meaning::Procedural,
            Some(unit) => Meaning::Module(self.add_crate(leak(unit)).root()),
            None if known::replaces_crate(&compiled.name, None) => in_library(),
            None => self.unreadable(),
        };
        self.by_build.borrow_mut().insert(compiled, meaning);
        meaning
    }

    pub(super) fn unreadable(&self) -> Meaning {
        self.lacks_source.set(true);
        Meaning::Unreadable
    }
}

impl Configuration for Crate {
    fn is_set(&self, name: &str, value: Option<&str>) -> bool {
        self.index.build.is_set(self.unit, name, value)
    }
}

impl Crate {
    pub(crate) fn name(&self) -> &'static str {
        &self.unit.name
    }

    pub(crate) fn is_own(&self) -> bool {
        self.id == CrateId(0)
    }

    pub(super) fn root(&'static self) -> &'static Scope {
        if let Some(root) = self.root.get() {
            return root;
        }
        let Unit { root: path, folder, root_text, name, .. } = self.unit;
        let whole_path = folder.join(path);
        let key = (name, fs::canonicalize(&whole_path).unwrap_or(whole_path));
        let scope = *self.root.get_or_init(|| Scope::new(self, None, false, key));
        let tokens = match root_text {
            Some(text) => Some(self.lex_as(path.clone(), text)),
            None => self.read(path),
        };
        let folders = Folders::beside(path);
        Site { scope, owner: None, macros: Macros::default(), folders }
            .collect(tokens.unwrap_or(&[]));
        scope
    }

    pub(super) fn bytes(&self, path: &Path) -> Option<Vec<u8>> {
        let bytes = fs::read(self.unit.folder.join(path)).ok();
        self.note_input((path, &bytes));
        bytes
    }

    pub(super) fn variable(&self, name: &str) -> Option<String> {
        let value = self.unit.variable(name);
        self.note_input((name, &value));
        value
    }

    pub(super) fn read(&self, path: &Path) -> Option<&'static [Token]> {
        let text = fs::read_to_string(self.unit.folder.join(path)).ok()?;
        Some(self.lex_as(path.to_owned(), &text))
    }

    fn lex_as(&self, path: PathBuf, text: &str) -> &'static [Token] {
        let file = File::new(path, text, self.id, self.unit.edition);
        let tokens = lex(file).leak();
        self.note_source(file, tokens);
        tokens
    }

    /// Whether a `cfg` predicate holds here.
    pub(crate) fn satisfies(&self, predicate: &str) -> bool {
        self.holds(&lex(File::new(PathBuf::new(), predicate, self.id, self.unit.edition)))
    }

    pub(super) fn dependency(&self, name: &'static str) -> Option<Meaning> {
        if known::is_standard(name) {
            return Some(Meaning::Library(&["std"]));
        } else if let Some(known) = self.dependencies.borrow().get(name) {
            return *known;
        }
        let artifact = self.unit.dependencies.iter().find(|(own, _)| own == name);
        let meaning = artifact.map(|(_, artifact)| match artifact.find() {
            Some(compiled) => self.index.open(compiled),
            None => self.index.unreadable(),
        });
        self.dependencies.borrow_mut().insert(name, meaning);
        meaning
    }

    /// Whether rustc loaded `std` for it. If not, its floats have no `sin` or `sqrt` of their own.
    pub(crate) fn has_std(&'static self) -> bool {
        let (is_without, names_it) = {
            let contents = self.root().contents.borrow();
            let mut crates = contents.items.iter().map(|item| item.written);
            let names_it = crates.any(|it| it.kind == ItemKind::ExternCrate && it.name.is("std"));
            (contents.attributes.iter().any(|it| it.name() == "no_std"), names_it)
        };
        let mut dependencies = self.unit.dependencies.iter();
        !is_without
            || names_it
            || dependencies.any(|(name, _)| match self.dependency(name) {
                Some(Meaning::Module(root)) => root.krate.has_std(),
                Some(Meaning::Library(path)) => path == ["twinkernel"],
                _ => false,
            })
    }
}

impl Folders {
    /// For a file that is treated as a `mod.rs` is.
    pub(super) fn beside(file: &Path) -> &'static Self {
        Self::both(file.parent().unwrap_or(file).to_owned())
    }

    pub(super) fn both(folder: PathBuf) -> &'static Self {
        leak(Self { by_name: folder.clone(), by_path_attribute: folder })
    }
}
