//! Follows a context's submissions, and resolves their fault slots in order.

use super::{cost::Cost, failure::Dependent, laps::Laps, staging::Staging, wake};
use crate::backend::{FaultSlot, Meter, Ticket, meter::Busy};
use crate::{Error, Fault, Result, lock};
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::task::{Poll, Waker};
use std::time::Duration;
use twinkernel_ir::Site;
use twinkernel_ir::shader::Stop;

const CUT_MESSAGE: &str = "this driver ends a thread's loops after 65,535 rounds in all, so the \
    result would be wrong; use a newer Mesa, a hardware GPU or the CPU";
const ENDLESS_MESSAGE: &str = "this loop never ends";

/// What it takes to tell of a kernel's faults and times.
#[derive(Default)]
pub struct Reporter {
    pub name: String,
    pub sites: Vec<Site>,
    pub stops: Vec<Stop>,
    /// Its items cannot be the cause of each other's stops.
    pub is_map: bool,
}

/// A map or a grid, or a slice of one, whose end is not yet known.
pub struct Launch {
    /// A slice has none. What it reports is kept for the end of the whole.
    pub slot: Option<FaultSlot>,
    pub reporter: Arc<Reporter>,
    /// Its part of the batch's receipt, a word for each of the reporter's stops.
    pub words: Range<usize>,
    /// Its place among the batch's timestamps.
    pub lap: Option<u32>,
}

/// What the slices of one launch have reported so far.
#[derive(Default)]
struct Tally {
    /// With the index of the item or thread.
    first_stop: Option<(Stop, usize)>,
    time: Option<Duration>,
}

impl Tally {
    fn add_stops(&mut self, reporter: &Reporter, words: &[[u8; 4]]) {
        let words = words.iter().map(|word| u32::from_le_bytes(*word));
        let stopped = reporter.stops.iter().zip(words).filter(|(_, word)| *word != 0);
        let stopped = stopped.map(|(stop, word)| (*stop, !word as usize));
        self.first_stop =
            self.first_stop.into_iter().chain(stopped).min_by_key(|&(stop, index)| match stop {
                Stop::Cut(_) => (reporter.is_map.into(), index, 0),
                Stop::Check(_) => (1, index, 1),
                Stop::Endless(_) => (2, index, 0),
                Stop::AnyCheck => (3, index, 0),
            });
    }

    /// Ends the launch, and leaves the tally empty for the next.
    fn take(&mut self, reporter: &Reporter, meter: &Meter) -> Result<()> {
        let Self { first_stop, time } = std::mem::take(self);
        if let Some(time) = time {
            meter.record_time(&reporter.name, time);
        }
        first_stop.map_or(Ok(()), |(stop, index)| reporter.outcome(stop, index))
    }
}

impl Reporter {
    fn outcome(&self, stop: Stop, index: usize) -> Result<()> {
        let (site, message) = match stop {
            Stop::Check(site) => return Err(Fault::at(&self.sites[site.index()], index).into()),
            Stop::Endless(site) => (site, ENDLESS_MESSAGE),
            Stop::Cut(Some(site)) if site.index() < self.sites.len() => (site, CUT_MESSAGE),
            Stop::AnyCheck => return Err(Error::internal("a fault has no check")),
            Stop::Cut(_) => {
                return Err(Error::Unsupported(format!("`{}` failed: {CUT_MESSAGE}", self.name)));
            }
        };
        let site = &self.sites[site.index()];
        Err(Fault::new(message, &site.file, site.line, index).into())
    }
}

pub struct Submission {
    /// What is reached when it has run.
    pub ticket: Ticket,
    /// wgpu's index of it. Absent until it is with the driver.
    pub started: Option<(u64, Busy)>,
    pub launches: Vec<Launch>,
    /// The work in it, each with how often it occurs.
    pub costs: Vec<(Cost, u32)>,
    /// How long it ran, once it has.
    pub time: Duration,
    pub receipt: Arc<Staging>,
    pub laps: Option<Laps>,
    /// Its staging buffers that are not mapped yet, the receipt included.
    pub unmapped: usize,
}

/// What is known while the device has nothing of a context's.
pub struct Idle {
    /// The time of the last submission.
    pub time: Duration,
    /// Whether a slice of the current launch has faulted.
    pub has_stopped: bool,
}

pub struct Progress {
    pub meter: Arc<Meter>,
    state: Mutex<State>,
    advanced: Condvar,
}

#[derive(Default)]
struct State {
    reached: Ticket,
    /// How many submissions have finished, which is the number of the first that runs.
    finished: u64,
    running: VecDeque<Submission>,
    last_time: Duration,
    tally: Tally,
    wakers: Vec<(Ticket, Waker)>,
    /// Work was lost, so the context's buffers may hold anything.
    failure: Option<Error>,
}

impl State {
    fn check(&self, ticket: Ticket) -> Poll<Result<()>> {
        match &self.failure {
            Some(error) => Poll::Ready(Err(error.clone())),
            None if ticket <= self.reached => Poll::Ready(Ok(())),
            None => Poll::Pending,
        }
    }

    fn submission(&mut self, number: u64) -> Option<&mut Submission> {
        self.running.get_mut(usize::try_from(number.checked_sub(self.finished)?).ok()?)
    }

    fn retire(&mut self, meter: &Meter) {
        while self
            .running
            .front()
            .is_some_and(|first| first.unmapped == 0 || self.failure.is_some())
            && let Some(Submission {
                ticket, launches, costs, time, receipt, laps, started, ..
            }) = self.running.pop_front()
        {
            self.finished += 1;
            (self.reached, self.last_time) = (self.reached.max(ticket), time);
            drop(started);
            if self.failure.is_none() {
                // Nothing tells whose time it was, so it may have been anyone's.
                costs.into_iter().for_each(|(cost, count)| cost.record(time / count, None));
                let resolve = |bytes: &[u8]| self.resolve(launches, bytes, laps.as_ref(), meter);
                self.failure = receipt.read(resolve).err();
            }
        }
    }

    fn resolve(
        &mut self,
        launches: Vec<Launch>,
        receipt: &[u8],
        laps: Option<&Laps>,
        meter: &Meter,
    ) {
        for Launch { slot, reporter, words, lap } in launches {
            self.tally.add_stops(&reporter, &receipt.as_chunks().0[words]);
            if let Some(time) = laps.and_then(|laps| laps.time(lap?)) {
                *self.tally.time.get_or_insert_default() += time;
            }
            if let Some(slot) = slot {
                slot.resolve(self.tally.take(&reporter, meter));
            }
        }
    }
}

impl Progress {
    pub fn new(meter: Arc<Meter>) -> Self {
        Self { meter, state: Mutex::default(), advanced: Condvar::new() }
    }

    /// Gives the submission's number.
    pub fn add(&self, submission: Submission) -> u64 {
        let mut state = lock(&self.state);
        let number = state.finished + state.running.len() as u64;
        state.running.push_back(submission);
        // The device may have been lost since the work was recorded.
        state.retire(&self.meter);
        number
    }

    pub fn note_start(&self, number: u64, index: u64, busy: Busy) {
        if let Some(submission) = lock(&self.state).submission(number) {
            submission.started = Some((index, busy));
        }
    }

    /// One of a submission's staging buffers has been mapped. The receipt comes with the `time`.
    pub fn note_mapping(&self, number: u64, time: Option<Duration>) {
        self.update(|state| {
            if let Some(submission) = state.submission(number) {
                submission.unmapped -= 1;
                submission.time = time.unwrap_or(submission.time);
            }
        });
    }

    /// Ends a job whose slices have all finished. `launch` has the error that cut it short, if any.
    pub fn end_slices(&self, ticket: Ticket, launch: Option<(FaultSlot, &Reporter, Result<()>)>) {
        self.update(|state| {
            if let Some((slot, reporter, result)) = launch {
                slot.resolve(state.tally.take(reporter, &self.meter).and(result));
            }
            state.reached = ticket;
        });
    }

    /// Fails the context, since work that it had accepted could not be submitted.
    pub fn give_up(&self, error: Error) -> Error {
        let error = match error {
            // Any other would say that the context is still of use.
            Error::DeviceLost | Error::Backend(_) => error,
            other => Error::Backend(other.to_string()),
        };
        self.fail(error.clone());
        error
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
        ready.into_iter().for_each(|(_, waker)| wake::wake(waker));
    }

    pub fn health(&self) -> Result<()> {
        lock(&self.state).failure.clone().map_or(Ok(()), Err)
    }

    pub fn check(&self, ticket: Ticket) -> Poll<Result<()>> {
        lock(&self.state).check(ticket)
    }

    /// Like `check`, but it is enough that the driver has the work.
    #[cfg(feature = "wgpu-31")]
    pub fn check_handed_over(&self, ticket: Ticket) -> Poll<Result<()>> {
        let state = lock(&self.state);
        let has_it = |next: &Submission| next.started.is_some() && next.ticket >= ticket;
        state.check(if state.running.iter().any(has_it) { Ticket::default() } else { ticket })
    }

    pub fn running(&self) -> usize {
        lock(&self.state).running.len()
    }

    pub fn finished(&self) -> u64 {
        lock(&self.state).finished
    }

    pub fn idle(&self) -> Option<Idle> {
        let State { running, last_time, tally, .. } = &*lock(&self.state);
        let idle = Idle { time: *last_time, has_stopped: tally.first_stop.is_some() };
        running.is_empty().then_some(idle)
    }

    /// wgpu's index of the next submission to finish, if it is with the driver.
    pub fn oldest_running(&self) -> Option<u64> {
        Some(lock(&self.state).running.front()?.started.as_ref()?.0)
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

    /// Waits a moment for another thread that is running a submission's callbacks.
    pub fn pause_until_past(&self, finished: u64) {
        let (state, moment) = (lock(&self.state), Duration::from_millis(10));
        let is_same = |state: &mut State| state.finished == finished && !state.running.is_empty();
        let waited = self.advanced.wait_timeout_while(state, moment, is_same);
        drop(waited.unwrap_or_else(PoisonError::into_inner));
    }
}

impl Dependent for Progress {
    fn fail(&self, error: Error) {
        self.update(|state| state.failure = state.failure.take().or(Some(error)));
    }
}
