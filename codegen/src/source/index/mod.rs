//! The modules, items and impls of all crates, and what a name means among them.
//!
//! A module's file is read when a name is first looked up in it. A crate is read whole only for its
//! impls, once a kernel has reached one of its items.

mod builtin;
mod collect;
mod crates;
mod expand;
mod explore;
mod impls;
mod inputs;
mod item;
mod lookup;
mod paths;

pub(crate) use expand::Expanded;
pub(crate) use explore::Located;
pub(crate) use impls::{Implemented, Subject};
pub(crate) use inputs::{Anchor, Body};
pub(crate) use paths::WrittenPath;

use super::build::{Build, Compiled, Unit};
use super::leak;
use super::syntax::{Attribute, CrateId, Macro, Token, UseLeaf, Visibility, Written};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::path::PathBuf;

pub(crate) struct Index {
    build: &'static Build,
    /// The one that is being compiled comes first.
    crates: RefCell<Vec<&'static Crate>>,
    by_build: RefCell<HashMap<Compiled, Meaning>>,
    /// Whether a name has led into a crate whose files cannot be read.
    lacks_source: Cell<bool>,
    /// How many imports and scopes are being worked on, each for the sake of the last.
    open_work: Cell<usize>,
    inputs: inputs::Inputs,
}

impl Index {
    /// `None` where the crate's own source cannot be read.
    pub(crate) fn current() -> Option<&'static Self> {
        thread_local! {
            static CURRENT: Option<&'static Index> = Build::current().map(Index::new);
        }
        CURRENT.with(|index| *index)
    }

    fn new(build: Build) -> &'static Self {
        let index = leak(Self {
            build: leak(build),
            crates: RefCell::default(),
            by_build: RefCell::default(),
            lacks_source: Cell::new(false),
            open_work: Cell::new(0),
            inputs: Default::default(),
        });
        index.add_crate(&index.build.own);
        index
    }

    /// Whether some answer may be wrong for lack of a file.
    pub(crate) fn is_incomplete(&self) -> bool {
        self.lacks_source.get() || self.build.has_guessed()
    }
}

pub(crate) struct Crate {
    index: &'static Index,
    id: CrateId,
    unit: &'static Unit,
    root: OnceCell<&'static Scope>,
    dependencies: RefCell<HashMap<&'static str, Option<Meaning>>>,
    /// These lists grow as scopes are collected.
    exported_macros: RefCell<HashMap<&'static str, &'static Macro>>,
    impls: RefCell<Vec<&'static Item>>,
    /// Only for the crate that is being compiled.
    items_by_name: RefCell<HashMap<&'static str, Vec<&'static Item>>>,
    /// Whether its root's own `mod` items are all declared.
    knows_modules: Cell<bool>,
    explored: Cell<Option<explore::Depth>>,
}

/// A module, or a block that has items.
pub(crate) struct Scope {
    pub(crate) krate: &'static Crate,
    parent: Option<&'static Scope>,
    is_block: bool,
    /// The same in every process that reads this crate.
    pub(crate) key: u64,
    contents: RefCell<Contents>,
    /// The blocks inside it and its calls of macros, by their groups.
    blocks: RefCell<HashMap<usize, &'static Scope>>,
    expansions: RefCell<HashMap<usize, Expanded>>,
    traits: OnceCell<impls::Traits>,
}

#[derive(Default)]
struct Contents {
    attributes: Vec<Attribute>,
    items: Vec<&'static Item>,
    imports: Vec<&'static Import>,
    names: HashMap<&'static str, Vec<Declaration>>,
    globs: Vec<&'static Import>,
    /// A block's statements that are no items.
    code: Vec<(Site, &'static [Token])>,
    /// The calls whose expansions are not known.
    unknown_calls: Vec<Written>,
    /// What `#[macro_use]` carries on from its end.
    macros: Macros,
}

#[derive(Clone, Copy)]
enum Declaration {
    Item(&'static Item),
    Import(&'static Import),
}

struct Import {
    leaf: UseLeaf,
    visibility: Visibility,
    site: Cell<Site>,
    /// By namespace.
    meanings: [OnceCell<Option<Meaning>>; 3],
    is_open: [Cell<bool>; 3],
}

/// The `macro_rules!` that come before some place in the text, the nearest first.
#[derive(Clone, Copy, Default)]
struct Macros(Option<&'static (&'static str, &'static Macro, Macros)>);

/// Where the files of modules are looked for.
struct Folders {
    by_name: PathBuf,
    by_path_attribute: PathBuf,
}

/// A place in the source, as far as it decides what names mean.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub(crate) scope: &'static Scope,
    /// The innermost item around it.
    pub(crate) owner: Option<&'static Item>,
    macros: Macros,
    folders: &'static Folders,
}

/// An item, or a member of an impl or a trait.
pub(crate) struct Item {
    pub(crate) written: Written,
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) site: Site,
    /// The same in every process that reads this crate.
    pub(crate) key: u64,
    pub(crate) is_member: bool,
    /// Whether a macro made it.
    is_expanded: bool,
    /// The name of the macro in whose input it stands, if what that makes of it is not known.
    hidden_by: Option<Token>,
    module: OnceCell<&'static Scope>,
    members: OnceCell<Vec<&'static Item>>,
    head: OnceCell<Option<impls::Head>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Namespace {
    Types,
    Values,
    Macros,
}

#[derive(Clone, Copy)]
pub(crate) enum Meaning {
    Item(&'static Item),
    Variant(&'static Item, Token),
    Module(&'static Scope),
    Macro(&'static Macro),
    /// A path into a crate that the kernel library stands in for, or a name of the prelude.
    Library(&'static [&'static str]),
    /// A crate of procedural macros, or one of those.
    Procedural,
    /// Something that an unknown macro of this name may define.
    MadeBy(Token),
    /// Anything in a crate whose files cannot be read.
    Unreadable,
}
