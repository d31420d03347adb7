//! Makes a launch's outcome of what its slices have reported.

use super::messages::{read_log, read_notes};
use crate::backend::{FaultSlot, Log, Meter, Wording};
use crate::{Error, Fault, Result};
use std::sync::Arc;
use std::time::Duration;
use twinkernel_ir::format::Notes;
use twinkernel_ir::shader::{MessageArea, Stop};

const CUT_MESSAGE: &str = "this driver ends a thread's loops after 65,535 rounds in all, so the \
    result would be wrong; use a newer Mesa, a hardware GPU or the CPU";
const ENDLESS_MESSAGE: &str = "this loop never ends";

/// What it takes to tell of a kernel's faults and times.
#[derive(Default)]
pub struct Reporter {
    pub wording: Arc<Wording>,
    pub stops: Vec<Stop>,
    pub messages: MessageArea,
    /// It has a stop that this device can come to.
    pub can_fault: bool,
}

impl Reporter {
    /// What a dispatch takes of the buffer of faults.
    pub fn words(&self) -> usize {
        self.messages.words() as usize + self.stops.len()
    }
}

/// What the slices of one launch have reported so far.
#[derive(Default)]
pub struct Tally {
    first_stop: Option<Stopped>,
    pub time: Option<Duration>,
    log: Option<Log>,
    failure: Option<Error>,
}

struct Stopped {
    stop: Stop,
    /// Of the item or thread.
    index: usize,
    notes: Option<Notes>,
}

impl Tally {
    pub fn has_stopped(&self) -> bool {
        self.first_stop.is_some()
    }

    /// `words` are a slice's part of a receipt.
    pub fn add(&mut self, reporter: &Reporter, words: &[[u8; 4]]) {
        let Reporter { wording, stops, messages, .. } = reporter;
        let (area, words) = words.split_at(messages.words() as usize);
        if messages.has_log {
            let log = self.log.get_or_insert_with(|| Log::new(wording));
            self.failure = self.failure.take().or(read_log(*messages, area, wording, log).err());
        }
        // The items of a map cannot be the cause of each other's stops.
        let rank = |stop: Stop, index: usize| match stop {
            Stop::Cut(_) => (wording.is_map.into(), index, 0),
            Stop::Check(_) => (1, index, 1),
            Stop::Endless(_) => (2, index, 0),
            Stop::AnyCheck => (3, index, 0),
        };
        for ((code, &stop), word) in
            (1..).zip(stops).zip(words).filter(|(_, word)| **word != [0; 4])
        {
            let index = !u32::from_le_bytes(*word) as usize;
            if self
                .first_stop
                .as_ref()
                .is_none_or(|first| rank(stop, index) < rank(first.stop, first.index))
            {
                let notes = read_notes(*messages, area, code, index);
                self.first_stop = Some(Stopped { stop, index, notes });
            }
        }
    }

    /// Ends the launch, and leaves the tally empty for the next. `cut_short` has any error that did so.
    pub fn resolve(
        &mut self,
        slot: FaultSlot,
        reporter: &Reporter,
        meter: &Meter,
        cut_short: Result<()>,
    ) {
        let Self { first_stop, time, log, failure } = std::mem::take(self);
        if let Some(time) = time {
            meter.record_time(&reporter.wording.name, slot.algorithm, time);
        }
        let error = first_stop.map(|stopped| stopped.error(&reporter.wording)).or(failure);
        let result = error.map_or(cut_short, Err);
        log.into_iter().for_each(|log| slot.print(log, &result));
        slot.resolve(result);
    }
}

impl Stopped {
    fn error(self, wording: &Wording) -> Error {
        let (site, message) = match self.stop {
            Stop::Check(site) => {
                return wording.fault(site, self.index, self.notes.as_ref()).into();
            }
            Stop::Endless(site) => (site, ENDLESS_MESSAGE),
            Stop::Cut(Some(site)) if site.index() < wording.sites.len() => (site, CUT_MESSAGE),
            Stop::AnyCheck => return Error::internal("a fault has no check"),
            Stop::Cut(_) => {
                return Error::Unsupported(format!("`{}` failed: {CUT_MESSAGE}", wording.name));
            }
        };
        let site = &wording.sites[site.index()];
        Fault::new(message, &site.file, site.line, self.index).into()
    }
}
