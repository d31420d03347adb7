//! A thread that sees each submission to its end, whether or not anyone waits for it.
//!
//! That wakes tasks, frees what finished work held, and keeps the busy time true. It also submits
//! the work that nobody has asked for yet. Where a driver would block a submission behind the one
//! that runs, it holds batches back until their turn.

use super::{failure::PollType, handover::Handover};
use crate::backend::scheduling::{Backlog, Clock, Failure, LINGER_TICKS, TICK, exit};
use crate::{Error, Result, lock};
use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub struct Poller {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

struct Shared {
    device: wgpu::Device,
    /// Dropping the last handle to a queue waits for its work, which only this thread may do.
    queue: wgpu::Queue,
    failure: Arc<Failure>,
    clock: Arc<Clock>,
    takes_turns: bool,
    state: Mutex<State>,
    has_work: Condvar,
}

#[derive(Default)]
struct State {
    backlogs: Vec<Weak<dyn Backlog>>,
    held: VecDeque<Handover>,
    /// By wgpu's index.
    submitted: VecDeque<u64>,
    /// Those in `submitted`, the one that is waited for, and those on their way to the driver.
    unfinished: usize,
    idle_ticks: u32,
    is_closed: bool,
}

impl Poller {
    pub fn start(
        device: wgpu::Device,
        queue: wgpu::Queue,
        failure: Arc<Failure>,
        takes_turns: bool,
    ) -> Result<Self> {
        let (clock, state, has_work) = Default::default();
        let shared =
            Arc::new(Shared { device, queue, failure, clock, takes_turns, state, has_work });
        let (own, weak) = (shared.clone(), Arc::downgrade(&shared));
        let delay = exit::Delay::ended_by(move || weak.upgrade().iter().for_each(|s| s.close()));
        let thread = thread::Builder::new().name("twinkernel-gpu".into()).spawn(move || {
            own.work();
            drop((own, delay));
        });
        let thread = thread.map_err(|error| Error::Backend(error.to_string()))?;
        Ok(Self { shared, thread: Some(thread) })
    }

    /// It never waits for the device.
    pub fn submit(&self, batch: Handover) {
        let mut state = lock(&self.shared.state);
        let must_wait = self.shared.takes_turns && state.unfinished + state.held.len() > 0;
        if must_wait && !state.is_closed {
            state.held.push_back(batch);
            self.hurry();
        } else {
            drop(self.shared.submit(state, batch));
        }
    }

    /// Has `tick` called until it says that nothing is left.
    pub fn watch(&self, backlog: Weak<dyn Backlog>) {
        let mut state = lock(&self.shared.state);
        state.backlogs.push(backlog);
        if std::mem::take(&mut state.idle_ticks) > LINGER_TICKS {
            self.hurry();
        }
    }

    /// For a task that waits to be woken.
    pub fn hurry(&self) {
        self.shared.has_work.notify_one();
    }

    /// With an idle device this waits for the thread, so that the driver is not still being closed
    /// when the process exits.
    pub fn stop(&mut self) {
        self.shared.close();
        let is_idle = self.shared.failure.poll(&self.shared.device, PollType::Poll);
        let is_other = |thread: &JoinHandle<()>| thread.thread().id() != thread::current().id();
        if let Some(thread) = self.thread.take().filter(|thread| is_idle && is_other(thread)) {
            drop(thread.join());
        }
    }
}

impl Shared {
    /// The thread ends once the work that the driver has is done.
    fn close(&self) {
        lock(&self.state).is_closed = true;
        self.has_work.notify_one();
    }

    fn submit<'a>(
        &'a self,
        mut state: MutexGuard<'a, State>,
        batch: Handover,
    ) -> MutexGuard<'a, State> {
        state.unfinished += 1;
        let timer = self.clock.start(state.unfinished as u32, Instant::now());
        drop(state);
        let index = batch.submit(&self.device, &self.queue, &self.failure, timer);
        let mut state = lock(&self.state);
        state.unfinished -= usize::from(index.is_none());
        state.submitted.extend(index);
        if std::mem::take(&mut state.idle_ticks) > LINGER_TICKS || self.takes_turns {
            self.has_work.notify_one();
        }
        state
    }

    fn work(&self) {
        let mut state = lock(&self.state);
        loop {
            if !state.is_closed && !state.backlogs.is_empty() {
                let mut backlogs = std::mem::take(&mut state.backlogs);
                drop(state);
                backlogs.retain(|backlog| backlog.upgrade().is_some_and(|backlog| backlog.tick()));
                state = lock(&self.state);
                state.backlogs.append(&mut backlogs);
                state.idle_ticks = 0;
            }
            if let submission_index @ Some(_) = state.submitted.pop_front() {
                drop(state);
                self.failure.poll(&self.device, PollType::Wait { submission_index, timeout: None });
                state = lock(&self.state);
                state.unfinished -= 1;
            } else if state.is_closed {
                return;
            } else if state.unfinished == 0
                && let Some(batch) = state.held.pop_front()
            {
                state = self.submit(state, batch);
            } else {
                state.idle_ticks = state.idle_ticks.saturating_add(1);
                let sleep = if state.idle_ticks > LINGER_TICKS { Duration::MAX } else { TICK };
                let woken = self.has_work.wait_timeout(state, sleep);
                state = woken.unwrap_or_else(PoisonError::into_inner).0;
            }
        }
    }
}
