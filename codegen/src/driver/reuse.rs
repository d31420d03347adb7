//! Keeps a kernel's IR from one build to the next, for as long as no edit reaches it.

use crate::cache::Entry;
use crate::link::Linker;
use crate::source::{Anchor, Body, Index, Item};
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use twinkernel_ir::Program;

pub(super) struct Reuse {
    index: &'static Index,
    outline: u64,
    entry: Entry,
}

#[derive(Serialize, Deserialize)]
struct Kept {
    bodies: Vec<Body>,
    /// Each place that a site stands for, with the line that it had.
    lines: Vec<(Anchor, u32)>,
    programs: Vec<Program>,
}

impl Reuse {
    pub(super) fn new(index: &'static Index, kernel: &'static Item) -> Option<Self> {
        let (outline, name) = (index.outline_hash(), kernel.written.name.at);
        let slot = (&name.file.path, Vec::from_iter(kernel.and_owners().map(Item::name)));
        // A macro that is called twice makes two kernels of one anchor.
        let entry = Entry::new(slot, &(outline, index.anchor(name)?, kernel.ordinal()))?;
        Some(Self { index, outline, entry })
    }

    /// What the front end would give.
    pub(super) fn programs(&self) -> Option<Vec<Program>> {
        let Kept { bodies, lines, mut programs } = self.entry.read()?;
        if !bodies.iter().all(|body| self.index.is_unchanged(body)) {
            return None;
        }
        let (mut moves, mut taken) = (HashMap::new(), HashSet::new());
        for (anchor, old) in lines {
            let at = self.index.position(&anchor)?;
            let (file, new) = (self.index.file_name(at), at.line() as u32);
            // The sites of one line are merged, so lines must neither part nor meet.
            let is_alike = match moves.insert((file.clone(), old), new) {
                Some(known) => known == new,
                None => taken.insert((file, new)),
            };
            is_alike.then_some(())?;
        }
        for site in programs.iter_mut().flat_map(|program| &mut program.sites) {
            site.line = *moves.get(&(site.file.clone(), site.line)).unwrap_or(&site.line);
        }
        Some(programs)
    }

    pub(super) fn keep(&self, linker: &Linker, programs: &[Program]) {
        // What it has added to the index, a later kernel may rely on.
        let is_repeatable = self.index.outline_hash() == self.outline;
        let Some(places) = linker.places().filter(|_| is_repeatable) else { return };
        let lines =
            places.into_iter().filter_map(|at| Some((self.index.anchor(at)?, at.line() as u32)));
        let bodies = self.index.bodies(linker.holders().into_iter());
        self.entry.write(&Kept { bodies, lines: lines.collect(), programs: programs.into() });
    }
}
