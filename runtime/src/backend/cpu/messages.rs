//! What generated code calls to print, and to note the numbers in a panic's message.
//!
//! The notes belong to the host's thread, so a kernel that does not fault keeps no pointer to them.

use super::lanes::{LANES, LaneSet};
use crate::backend::Log;
use crate::lock;
use std::cell::{Cell, RefCell};
use std::sync::Mutex;
use twinkernel_ir::RecordId;
use twinkernel_ir::format::Notes;

/// Since the last fault.
#[derive(Default)]
struct Pending {
    /// From scalar code, and the values of any check.
    shared: Notes,
    by_lane: [Notes; LANES],
}

thread_local!(static PENDING: RefCell<Pending> = RefCell::default());

#[cold]
#[inline(never)]
pub fn note_record(lane: Option<usize>, record: u32, words: &[u32]) {
    PENDING.with_borrow_mut(|Pending { shared, by_lane }| {
        let notes = lane.map_or(shared, |lane| &mut by_lane[lane]);
        notes.push_record(RecordId(record), words.iter().copied());
    });
}

#[cold]
#[inline(never)]
pub fn note_values(words: &[u32]) {
    PENDING.with_borrow_mut(|pending| pending.shared.values = words.to_vec());
}

/// Gives the notes of the first of these lanes, which have failed, and forgets the others'.
#[cold]
pub(super) fn take_notes(lanes: LaneSet) -> Notes {
    PENDING.with_borrow_mut(|Pending { shared, by_lane }| {
        let all: Vec<_> = lanes.map(|lane| std::mem::take(&mut by_lane[lane])).collect();
        let own = all.into_iter().next().filter(|own| !own.records.is_empty());
        let Notes { records, values } = std::mem::take(shared);
        Notes { records: own.map_or(records, |own| own.records), values }
    })
}

pub struct Printer<'a> {
    log: Option<&'a Mutex<Log>>,
    /// Where a map's piece starts, and the item in it that is running.
    first_item: usize,
    item: Cell<u32>,
}

impl<'a> Printer<'a> {
    pub(super) fn new(log: Option<&'a Mutex<Log>>, first_item: usize) -> Self {
        Self { log, first_item, item: Cell::new(0) }
    }

    #[inline]
    pub fn start_item(&self, item: u32) {
        self.item.set(item);
    }

    #[inline]
    pub fn item(&self) -> u32 {
        self.item.get()
    }

    #[inline(never)]
    pub fn print(&self, index: u32, record: u32, words: &[u32]) {
        if let Some(log) = self.log {
            lock(log).push(self.first_item + index as usize, RecordId(record), words);
        }
    }
}
