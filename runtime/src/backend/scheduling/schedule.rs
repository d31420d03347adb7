//! Decides what goes into each of a context's submissions, so that none takes long.
//!
//! A job that is known to be short joins the open batch at once. Any other goes to the device a
//! slice at a time, and later jobs wait behind it. Whichever thread sees a submission end goes on.
//!
//! A kernel might never end on what a fault has left. So a job also waits here until the faults are
//! known of the work that can steer its loops.

use super::job::{Job, Report};
use super::progress::{Ledger, Progress};
use super::slicer::{AIM, LIMIT, Slicer};
use super::{cost::Estimate, wake};
use crate::{Error, Result, backend::Ticket, lock};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

/// Enough to keep a device busy. What waits longer is planned with more of their times.
const MOST_RUNNING: usize = 4;

/// For a while after any work, a backend's thread looks for more by itself. So a loop of small round
/// trips does not pay for waking it.
pub const TICK: Duration = Duration::from_millis(1);
pub const LINGER_TICKS: u32 = 50;

/// A context's work that the driver does not have yet.
pub trait Backlog: Send + Sync {
    /// Submits what can go, and gives whether any is left.
    fn tick(&self) -> bool;
}

/// Gathers a context's commands into batches, and submits those.
pub trait Record: Send + 'static {
    fn progress(&self) -> &Arc<Progress>;

    /// That of the device.
    fn health(&self) -> Result<()>;

    /// That of the open batch, if there is one.
    fn ledger(&self) -> Option<&Ledger>;

    /// It opens a batch if need be.
    fn open_ledger(&mut self) -> &mut Ledger;

    /// If it fails, the context is lost.
    fn submit(&mut self) -> Result<()>;

    /// Has the backend's thread call `tick` until it says that nothing is left.
    fn watch(&self, backlog: Weak<dyn Backlog>);

    /// Wakes that thread, for someone who waits.
    fn hurry(&self);
}

pub struct Schedule<R>(Mutex<State<R>>);

struct State<R> {
    recorder: R,
    /// The job that goes in slices, which comes before those that wait.
    sliced: Option<Sliced<R>>,
    waiting: VecDeque<Job<R>>,
    /// Tickets count jobs. That of the last one which is not waiting.
    started: Ticket,
    /// Someone has asked for all up to this.
    wanted: Ticket,
    submitted: Ticket,
    is_watched: bool,
}

struct Sliced<R> {
    job: Job<R>,
    slicer: Slicer,
    /// How much has been submitted, and how much of that was the last slice.
    done: usize,
    last: usize,
    result: Result<()>,
}

enum Plan {
    Whole(Duration),
    Slices(Estimate),
    Wait,
    /// What it reads has a fault.
    Skip,
}

impl<R: Record> Schedule<R> {
    pub fn new(recorder: R) -> Arc<Self> {
        let (sliced, waiting, started, wanted, submitted, is_watched) = Default::default();
        let state = State { recorder, sliced, waiting, started, wanted, submitted, is_watched };
        Arc::new(Self(Mutex::new(state)))
    }

    /// After an error nothing was queued.
    pub fn push(self: &Arc<Self>, job: Job<R>) -> Result<()> {
        self.with(|state| {
            let is_first = state.sliced.is_none() && state.waiting.is_empty();
            match if is_first { state.plan(&job)? } else { Plan::Wait } {
                Plan::Whole(estimate) => state.record(job, estimate).map_err(|failed| failed.1)?,
                Plan::Slices(_) | Plan::Wait | Plan::Skip => state.waiting.push_back(job),
            }
            if !std::mem::replace(&mut state.is_watched, true) {
                state.recorder.watch(Arc::downgrade(self) as _);
            }
            state.advance()
        })
    }

    pub fn flush(&self) -> Result<Ticket> {
        self.with(|state| {
            state.wanted = Ticket(state.started.0 + state.waiting.len() as u64);
            state.advance().and(Ok(state.wanted))
        })
    }

    /// An error has failed the context, which is how a wait hears of it.
    pub fn advance(&self) {
        drop(self.with(State::advance));
    }

    fn with<T>(&self, change: impl FnOnce(&mut State<R>) -> Result<T>) -> Result<T> {
        wake::deferring(|| {
            let mut state = lock(&self.0);
            let health = state.recorder.health().and(state.recorder.progress().health());
            if health.is_err() {
                (state.sliced, state.waiting) = Default::default();
            }
            health.and_then(|()| change(&mut state))
        })
    }
}

impl<R: Record> Backlog for Schedule<R> {
    fn tick(&self) -> bool {
        let is_left = self.with(|state| {
            // A younger batch is probably still being filled.
            if state.recorder.ledger().is_some_and(|open| open.opened.elapsed() >= TICK) {
                state.wanted = state.wanted.max(state.started);
            }
            state.advance()?;
            state.is_watched = state.sliced.is_some()
                || !state.waiting.is_empty()
                || state.recorder.ledger().is_some();
            Ok(state.is_watched)
        });
        is_left.unwrap_or(false)
    }
}

impl<R: Record> State<R> {
    fn advance(&mut self) -> Result<()> {
        while self.advance_slices()?
            && let Some(job) = self.waiting.pop_front()
        {
            match self.plan(&job)? {
                Plan::Whole(estimate) => {
                    // Its caller has gone, so the error must take its turn, as a fault would.
                    if let Err(failed) = self.record(job, estimate) {
                        self.start_slices(failed.0, Estimate::UNKNOWN, Err(failed.1));
                    }
                }
                Plan::Slices(estimate) => self.start_slices(job, estimate, Ok(())),
                // Its slot takes over the fault.
                Plan::Skip => self.start_slices(job, Estimate::UNKNOWN, Err(Error::Cancelled)),
                Plan::Wait => {
                    self.waiting.push_front(job);
                    return Ok(());
                }
            }
        }
        let is_full = self.recorder.ledger().is_some_and(|open| open.estimate >= AIM);
        if is_full || self.wanted > self.submitted {
            self.try_submit()?;
        }
        Ok(())
    }

    /// It makes room for a job that goes whole.
    fn plan(&mut self, job: &Job<R>) -> Result<Plan> {
        if let Some(Report { slot, .. }) = &job.report {
            // In this order, since a cause may end between the two.
            if slot.awaits_cause() {
                self.try_submit()?;
                self.recorder.hurry();
                return Ok(Plan::Wait);
            }
            if slot.has_failed_cause() {
                return Ok(Plan::Skip);
            }
        }
        let Some(cost) = &job.cost else { return Ok(Plan::Whole(Duration::ZERO)) };
        let estimate = cost.estimate();
        if estimate.time > LIMIT && cost.size > job.least {
            return Ok(Plan::Slices(estimate));
        }
        let time = estimate.time.min(AIM);
        let fits = |open: &Ledger| open.estimate.is_zero() || open.estimate + time <= AIM;
        let has_room = self.recorder.ledger().is_none_or(fits) || self.try_submit()?;
        Ok(if has_room { Plan::Whole(time) } else { Plan::Wait })
    }

    fn record(&mut self, job: Job<R>, estimate: Duration) -> Result<(), Box<(Job<R>, Error)>> {
        let error = match (job.record)(&mut self.recorder, 0..job.size()) {
            Ok(end) if end == job.size() => None,
            Ok(_) => Some(Error::internal("only a part of some work was recorded")),
            Err(error) => Some(error),
        };
        if let Some(error) = error {
            return Err(Box::new((job, error)));
        }
        self.started.0 += 1;
        let ledger = self.recorder.open_ledger();
        if let Some(cost) = job.cost {
            ledger.charge(cost, estimate);
        }
        ledger.end_job(self.started, job.report.map(|report| report.slot));
        Ok(())
    }

    /// Gives whether no batch is open any more.
    fn try_submit(&mut self) -> Result<bool> {
        if self.recorder.ledger().is_some() {
            if self.recorder.progress().running() >= MOST_RUNNING {
                return Ok(false);
            }
            self.recorder.submit()?;
        }
        self.submitted = self.started;
        Ok(true)
    }

    fn start_slices(&mut self, job: Job<R>, estimate: Estimate, result: Result<()>) {
        self.started.0 += 1;
        let slicer = Slicer::new(job.size(), job.least, estimate);
        self.sliced = Some(Sliced { job, slicer, done: 0, last: 0, result });
    }

    /// A slice runs alone, so that the time is its own. Gives whether none is left.
    fn advance_slices(&mut self) -> Result<bool> {
        if self.sliced.is_none() {
            return Ok(true);
        }
        let idle = self.try_submit()?.then(|| self.recorder.progress().idle()).flatten();
        let (Some(idle), Some(sliced)) = (idle, &mut self.sliced) else { return Ok(false) };
        let Sliced { job, slicer, done, last, result } = sliced;
        if *last > 0 {
            slicer.note(*last, idle.time);
        }
        let report = job.report.as_ref();
        if report.is_some_and(|report| report.cancellation.is_cancelled()) {
            *result = Err(Error::Cancelled);
        }
        // A map's later slices have only higher indices.
        let has_ended = idle.has_stopped && report.is_some_and(|it| it.reporter.wording.is_map);
        if *done < job.size() && result.is_ok() && !has_ended {
            let end = job.size().min(done.saturating_add(slicer.next_size()));
            match (job.record)(&mut self.recorder, *done..end) {
                Ok(end) => {
                    (*done, *last) = (end, end - *done);
                    self.recorder.submit()?;
                    self.recorder.hurry();
                    return Ok(false);
                }
                Err(error) => *result = Err(error),
            }
        }
        self.sliced.take().map_or(Ok(()), |sliced| self.end_slices(sliced)).and(Ok(true))
    }

    fn end_slices(
        &mut self,
        Sliced { mut job, slicer, done, result, .. }: Sliced<R>,
    ) -> Result<()> {
        let (progress, report) = (self.recorder.progress(), job.report.take());
        if let Some(cost) = job.cost.take().filter(|cost| cost.size == done) {
            cost.record(slicer.spent, Some(slicer.latency));
        }
        // Its memory is free by the time that anyone hears of its end.
        drop(job);
        match report {
            Some(Report { slot, reporter, .. }) => {
                progress.end_slices(self.started, Some((slot, &reporter, result)));
            }
            None => {
                result.map_err(|error| progress.give_up(error))?;
                progress.end_slices(self.started, None);
            }
        }
        Ok(())
    }
}
