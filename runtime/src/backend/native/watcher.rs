//! A thread that sees a context's batches to their end, whether or not anyone waits for them.
//!
//! It also submits the work that nobody has asked for yet, and ends when there has been none for a
//! while. What a batch uses is held here, so dropping the context waits for nothing.

use super::device::{Device, loss};
use super::{driver::Driver, streams::Run};
use crate::backend::scheduling::{
    Backlog, Clock, Dependent, LINGER_TICKS, Progress, TICK, Timer, exit,
};
use crate::{Result, lock, task};
use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Instant;

/// What must outlive a batch's commands.
pub type Held = Vec<Arc<dyn Send + Sync>>;

pub struct Watcher<D: Driver> {
    device: Arc<Device<D>>,
    progress: Arc<Progress>,
    clock: Arc<Clock>,
    state: Mutex<State<D>>,
    has_work: Condvar,
}

struct State<D: Driver> {
    running: VecDeque<Running<D>>,
    backlog: Option<Weak<dyn Backlog>>,
    has_thread: bool,
    /// The process is exiting.
    is_closed: bool,
}

type Runs<D> = Arc<[Arc<Run<D>>]>;

struct Running<D: Driver> {
    /// Among the context's submissions.
    number: u64,
    runs: Runs<D>,
    held: Held,
    timer: Timer,
}

impl<D: Driver> Watcher<D> {
    pub fn new(device: &Arc<Device<D>>, progress: &Arc<Progress>) -> Arc<Self> {
        let state =
            State { running: VecDeque::new(), backlog: None, has_thread: false, is_closed: false };
        let (device, progress, clock) = (device.clone(), progress.clone(), Arc::default());
        Arc::new(Self { device, progress, clock, state: state.into(), has_work: Condvar::new() })
    }

    /// The device has had the batch's first command since `opened`.
    pub fn follow(
        self: &Arc<Self>,
        number: u64,
        opened: Instant,
        runs: Vec<Arc<Run<D>>>,
        held: Held,
    ) {
        let mut state = lock(&self.state);
        let timer = self.clock.start(state.running.len() as u32 + 1, opened);
        state.running.push_back(Running { number, runs: runs.into(), held, timer });
        self.start_thread(state);
    }

    pub fn watch(self: &Arc<Self>, backlog: Weak<dyn Backlog>) {
        let mut state = lock(&self.state);
        state.backlog = Some(backlog);
        self.start_thread(state);
    }

    pub fn hurry(&self) {
        self.has_work.notify_one();
    }

    /// Ends the batches that have run, on this thread.
    pub fn poll(&self) {
        while let Some((number, runs)) = self.oldest() {
            let mut events = runs.iter().filter_map(|run| run.end.get());
            // The watcher deals with an error, once all the batch's commands have stopped.
            if !events.all(|event| matches!(self.device.driver.has_ended(event), Ok(true))) {
                return;
            }
            self.end(number, Ok(()));
        }
    }

    fn oldest(&self) -> Option<(u64, Runs<D>)> {
        lock(&self.state).running.front().map(|first| (first.number, first.runs.clone()))
    }

    fn end(&self, number: u64, result: Result<()>) {
        if let Err(error) = result.and(self.device.failure.check()) {
            self.device.failure.set(loss(error));
        }
        let mut state = lock(&self.state);
        if state.running.front().is_some_and(|first| first.number == number)
            && let Some(Running { held, timer, .. }) = state.running.pop_front()
        {
            drop((state, held));
            self.progress.note_ending(number, Some(timer.end()));
        }
    }

    fn start_thread(self: &Arc<Self>, mut state: MutexGuard<'_, State<D>>) {
        if std::mem::replace(&mut state.has_thread, true) {
            return;
        }
        drop(state);
        let (own, weak) = (self.clone(), Arc::downgrade(self));
        let close = |watcher: Arc<Self>| lock(&watcher.state).is_closed = true;
        let delay = exit::Delay::ended_by(move || weak.upgrade().into_iter().for_each(close));
        let work = move || {
            own.work();
            drop((own, delay));
        };
        if let Err(error) = task::spawn("twinkernel-stream", work) {
            self.progress.fail(error);
            // Nothing will tell when the device is done with what the batches hold.
            std::mem::forget(self.clone());
        }
    }

    fn work(&self) {
        let mut idle_ticks = 0;
        loop {
            let mut state = lock(&self.state);
            if let Some(backlog) = state.backlog.take().filter(|_| !state.is_closed) {
                drop(state);
                let is_left = backlog.upgrade().is_some_and(|backlog| backlog.tick());
                state = lock(&self.state);
                state.backlog = state.backlog.take().or(is_left.then_some(backlog));
                idle_ticks = 0;
            }
            if let Some(Running { number, runs, .. }) = state.running.front() {
                let (number, runs) = (*number, runs.clone());
                drop(state);
                let events = runs.iter().filter_map(|run| run.end.get());
                self.end(
                    number,
                    events.map(|event| self.device.driver.wait(event)).fold(Ok(()), Result::and),
                );
                idle_ticks = 0;
            } else if state.is_closed || idle_ticks > LINGER_TICKS {
                state.has_thread = false;
                return;
            } else {
                drop(
                    self.has_work.wait_timeout(state, TICK).unwrap_or_else(PoisonError::into_inner),
                );
                idle_ticks += 1;
                // The error may have come up under a lock, where nothing could be woken.
                self.device.failure.check().unwrap_or_else(|error| self.device.failure.set(error));
            }
        }
    }
}
