//! Tells whether a later build would read the same in the crate that is being compiled.

use super::{Crate, Index, Item};
use crate::hash::hash;
use crate::source::syntax::{File, Outline, Position, Token};
use serde::{Deserialize, Serialize};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::hash::Hash;

/// The files and variables that were read so far, in order.
#[derive(Default)]
pub(super) struct Inputs {
    files: RefCell<Vec<Source>>,
    /// A hash of all the others.
    rest: Cell<u64>,
}

struct Source {
    file: &'static File,
    tokens: &'static [Token],
    /// With its hash.
    outline: OnceCell<(Outline, u64)>,
}

impl Source {
    fn outline(&self) -> &(Outline, u64) {
        self.outline.get_or_init(|| {
            let outline = Outline::new(self.file, self.tokens);
            let hash = hash((&self.file.path, Vec::from_iter(outline.text())));
            (outline, hash)
        })
    }
}

/// The text of a function or a constant that a kernel reaches.
#[derive(Serialize, Deserialize)]
pub(crate) struct Body {
    file: usize,
    piece: usize,
    hash: u64,
}

/// A position that stays the same while only other bodies change.
#[derive(Serialize, Deserialize)]
pub(crate) struct Anchor {
    file: usize,
    place: (usize, usize),
}

impl Crate {
    pub(super) fn note_source(&self, file: &'static File, tokens: &'static [Token]) {
        if self.is_own() {
            let source = Source { file, tokens, outline: OnceCell::new() };
            self.index.inputs.files.borrow_mut().push(source);
        }
    }

    pub(super) fn note_input(&self, input: impl Hash) {
        if self.is_own() {
            self.index.inputs.rest.update(|earlier| hash((earlier, input)));
        }
    }
}

impl Item {
    /// Its position among the crate's items of that name.
    pub(crate) fn ordinal(&self) -> Option<usize> {
        let namesakes = self.site.scope.krate.items_by_name.borrow();
        namesakes.get(self.name())?.iter().position(|it| std::ptr::eq(*it, self))
    }
}

impl Index {
    /// A hash of all that was read so far, but for the bodies.
    pub(crate) fn outline_hash(&self) -> u64 {
        let files = Vec::from_iter(self.inputs.files.borrow().iter().map(|it| it.outline().1));
        hash((files, self.inputs.rest.get(), self.own_crate().impl_count()))
    }

    /// Those of the items, and of all that are around one. An impl counts wherever it stands.
    pub(crate) fn bodies(&self, items: impl Iterator<Item = &'static Item>) -> Vec<Body> {
        let impls = self.own_crate().impls.borrow().clone();
        let around_impls = impls.into_iter().filter_map(|it| it.site.owner);
        let names =
            items.chain(around_impls).flat_map(Item::and_owners).map(|it| it.written.name.at);
        let files = self.inputs.files.borrow();
        let pieces = BTreeSet::from_iter(names.filter_map(|name| {
            let file = self.number_of(name.file)?;
            Some((file, files[file].outline().0.body_of(name)?))
        }));
        let body = |(file, piece)| Body { file, piece, hash: self.piece_hash(file, piece) };
        pieces.into_iter().map(body).collect()
    }

    pub(crate) fn is_unchanged(&self, body: &Body) -> bool {
        self.piece_hash(body.file, body.piece) == body.hash
    }

    fn piece_hash(&self, file: usize, piece: usize) -> u64 {
        hash(self.inputs.files.borrow().get(file).and_then(|it| it.outline().0.piece(piece)))
    }

    /// `None` in another crate.
    pub(crate) fn anchor(&self, at: Position) -> Option<Anchor> {
        let file = self.number_of(at.file)?;
        Some(Anchor { file, place: self.inputs.files.borrow()[file].outline().0.locate(at) })
    }

    pub(crate) fn position(&self, anchor: &Anchor) -> Option<Position> {
        self.inputs.files.borrow().get(anchor.file)?.outline().0.position(anchor.place)
    }

    fn number_of(&self, file: &File) -> Option<usize> {
        self.inputs.files.borrow().iter().position(|it| std::ptr::eq(it.file, file))
    }
}
