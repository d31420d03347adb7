//! Follows a context's submissions, and resolves their fault slots in order.

use super::tally::{Reporter, Tally};
use super::{cost::Cost, failure::Dependent, wake};
use crate::backend::{FaultSlot, Meter, Ticket, meter::Busy};
use crate::{Error, Result, lock};
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex};
use std::task::{Poll, Waker};
use std::time::{Duration, Instant};

/// A map or a grid, or a slice of one, whose end is not yet known.
pub struct Launch {
    /// A slice has none. What it reports is kept for the end of the whole.
    pub slot: Option<FaultSlot>,
    pub reporter: Arc<Reporter>,
    /// Its part of the batch's receipt: the reporter's messages, and a word for each of its stops.
    pub words: Range<usize>,
    /// Its place among the batch's timestamps.
    pub lap: Option<u32>,
}

/// What a batch holds, whatever its commands are.
pub struct Ledger {
    pub opened: Instant,
    /// How long it may run.
    pub estimate: Duration,
    pub launches: Vec<Launch>,
    /// What is reached when it has run, unless an earlier batch has reached more.
    ticket: Ticket,
    /// The work in it, each with how often it occurs.
    costs: Vec<(Cost, u32)>,
}

impl Ledger {
    pub fn open() -> Self {
        let (estimate, launches, ticket, costs) = Default::default();
        Self { opened: Instant::now(), estimate, launches, ticket, costs }
    }

    /// Has the batch's time recorded for some work in it.
    pub(super) fn charge(&mut self, cost: Cost, estimate: Duration) {
        self.estimate += estimate;
        match self.costs.iter_mut().rev().find(|(known, _)| known.is_same(&cost)) {
            Some((_, count)) => *count += 1,
            None => self.costs.push((cost, 1)),
        }
    }

    /// Ends a job that was recorded whole. If it has a slot, it was the last launch.
    pub(super) fn end_job(&mut self, ticket: Ticket, slot: Option<FaultSlot>) {
        self.ticket = ticket;
        if let (Some(launch), Some(_)) = (self.launches.last_mut(), &slot) {
            launch.slot = slot;
        }
    }
}

/// What a batch has left for the host, once it has run.
pub trait Receipt: Send {
    /// Calls `read` with the words of its launches.
    fn read(&self, read: &mut dyn FnMut(&[u8])) -> Result<()>;

    /// `None` if the device's clock wrapped or was reset meanwhile.
    fn lap_time(&self, lap: u32) -> Option<Duration>;
}

pub struct Submission {
    ledger: Ledger,
    receipt: Box<dyn Receipt>,
    /// How many calls of `note_ending` it still waits for.
    endings: usize,
    /// The driver's index of it. Absent until it is with the driver.
    started: Option<(u64, Busy)>,
    /// How long it ran, once it has.
    time: Duration,
}

impl Submission {
    pub fn new(ledger: Ledger, receipt: impl Receipt + 'static, endings: usize) -> Self {
        Self { ledger, receipt: Box::new(receipt), endings, started: None, time: Duration::ZERO }
    }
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
        while self.running.front().is_some_and(|first| first.endings == 0 || self.failure.is_some())
            && let Some(Submission { ledger, time, receipt, started, .. }) =
                self.running.pop_front()
        {
            let Ledger { ticket, mut launches, costs, .. } = ledger;
            self.finished += 1;
            (self.reached, self.last_time) = (self.reached.max(ticket), time);
            drop(started);
            if self.failure.is_none() {
                // Nothing tells whose time it was, so it may have been anyone's.
                costs.into_iter().for_each(|(cost, count)| cost.record(time / count, None));
                let mut resolve = |bytes: &[u8]| {
                    self.resolve(std::mem::take(&mut launches), bytes, &*receipt, meter);
                };
                self.failure = receipt.read(&mut resolve).err();
            }
        }
    }

    fn resolve(
        &mut self,
        launches: Vec<Launch>,
        bytes: &[u8],
        receipt: &dyn Receipt,
        meter: &Meter,
    ) {
        for Launch { slot, reporter, words, lap } in launches {
            self.tally.add(&reporter, &bytes.as_chunks().0[words]);
            if let Some(time) = lap.and_then(|lap| receipt.lap_time(lap)) {
                *self.tally.time.get_or_insert_default() += time;
            }
            if let Some(slot) = slot {
                self.tally.resolve(slot, &reporter, meter, Ok(()));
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

    /// A part of a submission has ended. One of them comes with the `time`.
    pub fn note_ending(&self, number: u64, time: Option<Duration>) {
        self.update(|state| {
            if let Some(submission) = state.submission(number) {
                submission.endings -= 1;
                submission.time = time.unwrap_or(submission.time);
            }
        });
    }

    /// Ends a job whose slices have all finished. `launch` has the error that cut it short, if any.
    pub fn end_slices(&self, ticket: Ticket, launch: Option<(FaultSlot, &Reporter, Result<()>)>) {
        self.update(|state| {
            if let Some((slot, reporter, result)) = launch {
                state.tally.resolve(slot, reporter, &self.meter, result);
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
        let has_it = |next: &Submission| next.started.is_some() && next.ledger.ticket >= ticket;
        state.check(if state.running.iter().any(has_it) { Ticket::default() } else { ticket })
    }

    pub fn running(&self) -> usize {
        lock(&self.state).running.len()
    }

    #[cfg(feature = "gpu")]
    pub fn finished(&self) -> u64 {
        lock(&self.state).finished
    }

    pub fn idle(&self) -> Option<Idle> {
        let State { running, last_time, tally, .. } = &*lock(&self.state);
        let idle = Idle { time: *last_time, has_stopped: tally.has_stopped() };
        running.is_empty().then_some(idle)
    }

    /// The driver's index of the next submission to finish, if it has that.
    #[cfg(feature = "gpu")]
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
    #[cfg(feature = "gpu")]
    pub fn pause_until_past(&self, finished: u64) {
        let (state, moment) = (lock(&self.state), Duration::from_millis(10));
        let is_same = |state: &mut State| state.finished == finished && !state.running.is_empty();
        let waited = self.advanced.wait_timeout_while(state, moment, is_same);
        drop(waited.unwrap_or_else(std::sync::PoisonError::into_inner));
    }
}

impl Dependent for Progress {
    fn fail(&self, error: Error) {
        self.update(|state| state.failure = state.failure.take().or(Some(error)));
    }
}
