//! Finds data races.
//!
//! Only a barrier orders two threads, and only within a workgroup. So two accesses race if one
//! writes, and they come from different workgroups, or from different threads of one workgroup
//! with no barrier between. Workgroups run one after another, so the last write and two reads of
//! each scalar are enough to find a race on every scalar that has one, whatever the order.

use super::fault::{Access, AccessKind, Race};
use super::instruction::Element;
use super::shape::ThreadId;
use crate::{MemoryId, MemorySpace, Program, SiteId};
use std::collections::BTreeSet;

/// Histories are allocated this many at a time, so only what a kernel touches costs memory.
const PAGE: usize = 256;

#[derive(Default)]
pub(super) struct RaceDetector {
    /// For each memory, unless it cannot race.
    shadows: Vec<Option<Shadow>>,
    /// How many barriers the running workgroup has passed.
    phase: u32,
    /// A thread of the running workgroup has faulted.
    after_fault: bool,
    /// What happens now may only follow from that fault.
    muted: bool,
    reported: BTreeSet<(MemoryId, SiteId, SiteId)>,
    /// The first race of each pair of sites, in the order found.
    pub found: Vec<Race>,
}

struct Shadow {
    is_shared: bool,
    element_size: usize,
    /// The size of the element's smallest scalar. There is one history for so many bytes.
    granule: usize,
    pages: Vec<Vec<History>>,
}

#[derive(Clone, Copy, Default)]
struct History {
    write: Option<Stamp>,
    /// One that races with a later write if any read does, and one by another thread.
    reads: [Option<Stamp>; 2],
}

#[derive(Clone, Copy)]
struct Stamp {
    thread: ThreadId,
    phase: u32,
    site: SiteId,
}

impl Stamp {
    fn is_unordered_with(self, later: Self) -> bool {
        self.thread.group != later.thread.group
            || self.phase == later.phase && self.thread.local != later.thread.local
    }
}

impl History {
    /// Notes an access, and gives the earlier ones that it races with.
    fn note(&mut self, kind: AccessKind, now: Stamp) -> [Option<(AccessKind, Stamp)>; 2] {
        let racing = |earlier: Option<Stamp>| earlier.filter(|it| it.is_unordered_with(now));
        let write = racing(self.write).map(|stamp| (AccessKind::Write, stamp));
        match (kind, racing(self.reads[0])) {
            (AccessKind::Write, first) => {
                self.write = Some(now);
                [write, first.or(racing(self.reads[1])).map(|stamp| (AccessKind::Read, stamp))]
            }
            (AccessKind::Read, first) => {
                self.reads[usize::from(first.is_some())] = Some(now);
                [write, None]
            }
        }
    }
}

impl RaceDetector {
    pub fn new(program: &Program) -> Self {
        let shadows = program.memories.iter().map(|memory| {
            if memory.atomic || memory.space == MemorySpace::Table {
                return None;
            }
            Some(Shadow {
                is_shared: memory.space != MemorySpace::Writable,
                element_size: memory.element.size() as usize,
                granule: memory.element.leaves().iter().map(|it| it.scalar.size()).min()? as usize,
                pages: Vec::new(),
            })
        });
        Self { shadows: shadows.collect(), ..Self::default() }
    }

    pub fn start_workgroup(&mut self) {
        (self.phase, self.after_fault, self.muted) = (0, false, false);
        for shadow in self.shadows.iter_mut().flatten().filter(|shadow| shadow.is_shared) {
            shadow.pages.clear();
        }
    }

    pub fn pass_barrier(&mut self) {
        self.phase = self.phase.wrapping_add(1);
        self.pass_values();
    }

    /// Threads have exchanged values, which are made up if one of them has faulted.
    pub fn pass_values(&mut self) {
        self.muted = self.after_fault;
    }

    pub fn note_fault(&mut self) {
        self.after_fault = true;
    }

    /// Notes an access to the part of an element that begins at byte `start` of its memory.
    pub fn record(&mut self, thread: ThreadId, kind: AccessKind, element: &Element, start: usize) {
        let (memory, site) = (element.memory, element.site);
        let (Some(shadow), false) = (&mut self.shadows[memory.index()], self.muted) else { return };
        let now = Stamp { thread, phase: self.phase, site };
        for leaf in &element.leaves {
            let conflicts = shadow.history(start + leaf.offset).note(kind, now);
            for conflict in &conflicts {
                let Some((earlier_kind, earlier)) = *conflict else { continue };
                if self.reported.insert((memory, site.min(earlier.site), site.max(earlier.site))) {
                    self.found.push(Race {
                        memory,
                        element: (start / shadow.element_size) as u32,
                        first: Access {
                            kind: earlier_kind,
                            thread: earlier.thread,
                            site: earlier.site,
                        },
                        second: Access { kind, thread, site },
                    });
                }
            }
        }
    }
}

impl Shadow {
    fn history(&mut self, byte: usize) -> &mut History {
        let (page, within) = (byte / self.granule / PAGE, byte / self.granule % PAGE);
        if self.pages.len() <= page {
            self.pages.resize(page + 1, Vec::new());
        }
        let page = &mut self.pages[page];
        if page.is_empty() {
            *page = vec![History::default(); PAGE];
        }
        &mut page[within]
    }
}
