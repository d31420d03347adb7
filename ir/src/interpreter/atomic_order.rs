//! Finds atomic operations on shared memory that look as if a barrier were missing between them.
//!
//! Atomics never race, but a `load` or a `store` beside another thread's update sees or keeps
//! whatever happened to come first. That is a mistake only if the results depend on it.

use super::fault::{Access, AccessKind, Race};
use super::instruction::{Code, Element, Instruction};
use super::shape::ThreadId;
use crate::{AtomicOp, MemoryId, MemorySpace, Program};
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Load,
    Store,
    Update,
}

#[derive(Default)]
pub(super) struct AtomicOrder {
    watched: Vec<MemoryId>,
    /// The first two threads to use each element in each way, since the last barrier.
    uses: BTreeMap<(MemoryId, u32, Use), Vec<Access>>,
    /// The first of each pair of sites.
    pub found: Vec<Race>,
}

impl AtomicOrder {
    /// It leaves out a memory with a compare-exchange, whose loads are first guesses.
    pub fn new(program: &Program, code: &Code) -> Self {
        let is_exchanged = |id| {
            code.instructions.iter().any(|instruction| {
                matches!(instruction, Instruction::Atomic { op: AtomicOp::CompareExchange { .. }, element, .. } if element.memory == id)
            })
        };
        let memories = (0..).map(MemoryId).zip(&program.memories);
        let watched = memories.filter(|(id, it)| {
            matches!(it.space, MemorySpace::Shared { .. }) && !is_exchanged(*id)
        });
        Self { watched: watched.map(|(id, _)| id).collect(), ..Self::default() }
    }

    pub fn pass_barrier(&mut self) {
        self.uses.clear();
    }

    pub fn record(&mut self, thread: ThreadId, op: AtomicOp, element: &Element, index: u32) {
        let (memory, site) = (element.memory, element.site);
        if !self.watched.contains(&memory) {
            return;
        }
        let (own, kind) = match op {
            AtomicOp::Load => (Use::Load, AccessKind::Read),
            AtomicOp::Store(_) => (Use::Store, AccessKind::Write),
            _ => (Use::Update, AccessKind::Write),
        };
        let second = Access { kind, thread, site };
        for other in [Use::Load, Use::Store, Use::Update].into_iter().filter(|other| *other != own)
        {
            let earlier = self.uses.get(&(memory, index, other)).into_iter().flatten();
            for &first in earlier.filter(|first| first.thread != thread) {
                let sites = |race: &Race| [race.first.site, race.second.site];
                if !self.found.iter().any(|known| sites(known) == [first.site, site]) {
                    self.found.push(Race { memory, element: index, first, second });
                }
            }
        }
        let users = self.uses.entry((memory, index, own)).or_default();
        if users.len() < 2 && users.iter().all(|user| user.thread != thread) {
            users.push(second);
        }
    }
}
