//! Follows a context's submissions, and resolves their fault slots in order.

use super::{staging::Staging, stopwatch::Laps};
use crate::backend::{FaultSlot, Meter, Ticket, meter::Busy};
use crate::{Error, Fault, Result, lock};
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::task::{Poll, Waker};
use std::time::Duration;
use twinkernel_ir::Site;
use twinkernel_ir::shader::Stop;
use wgpu::SubmissionIndex;

const CUT_MESSAGE: &str = "this driver ends a thread's loops after 65,535 rounds in all, so the \
    result would be wrong; use a newer Mesa, a hardware GPU or the CPU";
const ENDLESS_MESSAGE: &str = "this loop never ends";

/// What it takes to tell of a kernel's faults and times.
#[derive(Default)]
pub struct Reporter {
    pub name: String,
    pub sites: Vec<Site>,
    pub stops: Vec<Stop>,
}

/// A map or a grid whose end is not yet known.
pub struct Launch {
    pub slot: FaultSlot,
    pub reporter: Arc<Reporter>,
    /// Its part of the batch's fault words, one for each of the reporter's stops.
    pub words: Range<usize>,
    /// Its place among the batch's timestamps.
    pub lap: Option<u32>,
}

impl Reporter {
    fn outcome(&self, words: &[[u8; 4]]) -> Result<()> {
        let words = words.iter().map(|word| u32::from_le_bytes(*word));
        let stopped = self.stops.iter().zip(words).filter(|(_, word)| *word != 0);
        let first = stopped.min_by_key(|(stop, word)| match stop {
            Stop::Cut(_) => (0, !word),
            Stop::Check(_) => (1, !word),
            Stop::Endless(_) => (2, !word),
        });
        let Some((stop, word)) = first else { return Ok(()) };
        let index = !word as usize;
        let (site, message) = match *stop {
            Stop::Check(site) => return Err(Fault::at(&self.sites[site.index()], index).into()),
            Stop::Endless(site) => (site, ENDLESS_MESSAGE),
            Stop::Cut(Some(site)) => (site, CUT_MESSAGE),
            Stop::Cut(None) => {
                return Err(Error::Unsupported(format!("`{}` failed: {CUT_MESSAGE}", self.name)));
            }
        };
        let site = &self.sites[site.index()];
        Err(Fault::new(message, &site.file, site.line, index).into())
    }
}

pub struct Submission {
    /// Absent until it is with the driver.
    pub started: Option<(SubmissionIndex, Busy)>,
    pub launches: Vec<Launch>,
    pub fault_words: Option<Arc<Staging>>,
    pub laps: Option<Laps>,
    /// Its staging buffers that are not mapped yet. That they map shows that the work was done.
    pub unmapped: usize,
}

pub struct Progress {
    pub meter: Arc<Meter>,
    state: Mutex<State>,
    advanced: Condvar,
}

#[derive(Default)]
struct State {
    /// The ticket of the last submission that has finished.
    reached: u64,
    running: VecDeque<Submission>,
    wakers: Vec<(Ticket, Waker)>,
    /// Work was lost, so the context's buffers may hold anything.
    failure: Option<Error>,
}

impl State {
    fn check(&self, ticket: Ticket) -> Poll<Result<()>> {
        match &self.failure {
            Some(error) => Poll::Ready(Err(error.clone())),
            None if ticket.0 <= self.reached => Poll::Ready(Ok(())),
            None => Poll::Pending,
        }
    }

    fn submission(&mut self, ticket: Ticket) -> Option<&mut Submission> {
        self.running.get_mut(usize::try_from(ticket.0.checked_sub(self.reached + 1)?).ok()?)
    }

    fn retire(&mut self, meter: &Meter) {
        while self
            .running
            .front()
            .is_some_and(|first| first.unmapped == 0 || self.failure.is_some())
            && let Some(Submission { launches, fault_words, laps, started, .. }) =
                self.running.pop_front()
        {
            self.reached += 1;
            drop(started);
            for launch in launches {
                if let Some(time) = laps.as_ref().and_then(|laps| laps.time(launch.lap?)) {
                    meter.record_time(&launch.reporter.name, time);
                }
                let outcome = match (&self.failure, &fault_words) {
                    (Some(error), _) => Err(error.clone()),
                    (None, Some(words)) if !launch.words.is_empty() => words
                        .read(|bytes| launch.reporter.outcome(&bytes.as_chunks().0[launch.words]))
                        .flatten(),
                    _ => Ok(()),
                };
                launch.slot.resolve(outcome);
            }
        }
    }
}

impl Progress {
    pub fn new(meter: Arc<Meter>) -> Self {
        Self { meter, state: Mutex::default(), advanced: Condvar::new() }
    }

    pub fn add(&self, submission: Submission) -> Ticket {
        let mut state = lock(&self.state);
        state.running.push_back(submission);
        // The device may have been lost since the work was recorded.
        state.retire(&self.meter);
        Ticket(state.reached + state.running.len() as u64)
    }

    pub fn note_start(&self, ticket: Ticket, index: SubmissionIndex, busy: Busy) {
        if let Some(submission) = lock(&self.state).submission(ticket) {
            submission.started = Some((index, busy));
        }
    }

    /// One of a submission's staging buffers has been mapped.
    pub fn note_mapping(&self, ticket: Ticket) {
        self.update(|state| {
            if let Some(submission) = state.submission(ticket) {
                submission.unmapped -= 1;
            }
        });
    }

    pub fn fail(&self, error: Error) {
        self.update(|state| state.failure = state.failure.take().or(Some(error)));
    }

    fn update(&self, change: impl FnOnce(&mut State)) {
        let mut state = lock(&self.state);
        change(&mut state);
        state.retire(&self.meter);
        let (ready, waiting): (Vec<_>, _) = std::mem::take(&mut state.wakers)
            .into_iter()
            .partition(|(ticket, _)| state.check(*ticket).is_ready());
        state.wakers = waiting;
        drop(state);
        self.advanced.notify_all();
        ready.into_iter().for_each(|(_, waker)| waker.wake());
    }

    pub fn check(&self, ticket: Ticket) -> Poll<Result<()>> {
        lock(&self.state).check(ticket)
    }

    /// The submission behind a ticket that is with the driver, and not reached yet.
    pub fn running(&self, ticket: Ticket) -> Option<SubmissionIndex> {
        Some(lock(&self.state).submission(ticket)?.started.as_ref()?.0.clone())
    }

    /// Like `check`, but wakes `waker` later if the ticket is not reached.
    pub fn subscribe(&self, ticket: Ticket, waker: &Waker) -> Poll<Result<()>> {
        let mut state = lock(&self.state);
        let status = state.check(ticket);
        let is_known =
            |(other, known): &(Ticket, Waker)| *other == ticket && known.will_wake(waker);
        if status.is_pending() && !state.wakers.iter().any(is_known) {
            state.wakers.push((ticket, waker.clone()));
        }
        status
    }

    /// Waits a moment for another thread that is running the ticket's callbacks.
    pub fn pause_for(&self, ticket: Ticket) {
        let (state, moment) = (lock(&self.state), Duration::from_millis(10));
        let waited =
            self.advanced.wait_timeout_while(state, moment, |s| s.check(ticket).is_pending());
        drop(waited.unwrap_or_else(PoisonError::into_inner));
    }
}
