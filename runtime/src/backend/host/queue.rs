//! Runs jobs one after another, on a thread of its own or on one that waits for them.

use crate::{Error, Result, backend::Ticket, lock, task};
use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Waker};
use std::time::Duration;

/// How long the queue's thread outlives its last job.
const LINGER: Duration = Duration::from_secs(1);

type Job = Box<dyn FnOnce() + Send>;

#[derive(Default)]
pub(super) struct JobQueue(Arc<Shared>);

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    has_work: Condvar,
}

#[derive(Default)]
struct State {
    jobs: VecDeque<Job>,
    queued: u64,
    done: u64,
    /// Some thread is inside a job.
    running: bool,
    worker: Worker,
    closed: bool,
    wakers: Vec<(Ticket, Waker)>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Worker {
    #[default]
    Absent,
    Asleep,
    Awake,
}

impl JobQueue {
    pub fn push(&self, job: impl FnOnce() + Send + 'static) -> Result<()> {
        let mut state = lock(&self.0.state);
        if state.closed {
            return Err(Error::DeviceLost);
        }
        if state.worker == Worker::Absent {
            let shared = Arc::clone(&self.0);
            task::spawn("twinkernel-queue", move || shared.work())?;
            state.worker = Worker::Awake;
        }
        state.jobs.push_back(Box::new(job));
        state.queued += 1;
        self.0.rouse(&mut state);
        Ok(())
    }

    pub fn is_idle(&self) -> bool {
        let state = lock(&self.0.state);
        state.done == state.queued
    }

    pub fn end(&self) -> Ticket {
        Ticket(lock(&self.0.state).queued)
    }

    pub fn poll(&self, ticket: Ticket, waker: &Waker) -> Poll<()> {
        let mut state = lock(&self.0.state);
        if state.done >= ticket.0 || state.closed {
            return Poll::Ready(());
        }
        if !state.wakers.iter().any(|known| known.0 == ticket && known.1.will_wake(waker)) {
            state.wakers.push((ticket, waker.clone()));
        }
        Poll::Pending
    }

    pub fn wait(&self, ticket: Ticket) {
        let mut state = lock(&self.0.state);
        while state.done < ticket.0 && state.can_run() {
            state = self.0.run_next(state);
        }
        self.0.rouse(&mut state);
        drop(state);
        pollster::block_on(std::future::poll_fn(|context| self.poll(ticket, context.waker())));
    }

    /// Drops the jobs that have not started, and ends all waits.
    pub fn close(&self) {
        let mut state = lock(&self.0.state);
        state.closed = true;
        let (jobs, wakers) = (std::mem::take(&mut state.jobs), std::mem::take(&mut state.wakers));
        self.0.has_work.notify_one();
        drop((state, jobs));
        wakers.into_iter().for_each(|(_, waker)| waker.wake());
    }
}

impl Drop for JobQueue {
    /// Buffers and tasks keep their context alive, so nobody wants what is still queued.
    fn drop(&mut self) {
        self.close();
    }
}

impl State {
    fn can_run(&self) -> bool {
        !self.running && !self.jobs.is_empty()
    }
}

impl Shared {
    fn rouse(&self, state: &mut State) {
        if state.worker == Worker::Asleep && state.can_run() {
            state.worker = Worker::Awake;
            self.has_work.notify_one();
        }
    }

    fn work(&self) {
        let mut state = lock(&self.state);
        while !state.closed {
            if state.can_run() {
                state = self.run_next(state);
                continue;
            }
            state.worker = Worker::Asleep;
            let woken = self.has_work.wait_timeout(state, LINGER);
            let (guard, sleep) = woken.unwrap_or_else(PoisonError::into_inner);
            state = guard;
            if sleep.timed_out() && state.jobs.is_empty() {
                break;
            }
            state.worker = Worker::Awake;
        }
        state.worker = Worker::Absent;
    }

    fn run_next<'a>(&'a self, mut state: MutexGuard<'a, State>) -> MutexGuard<'a, State> {
        let Some(job) = state.jobs.pop_front() else { return state };
        state.running = true;
        drop(state);
        job();
        let mut state = lock(&self.state);
        state.running = false;
        state.done += 1;
        let done = Ticket(state.done);
        let ready: Vec<_> = state.wakers.extract_if(.., |(ticket, _)| *ticket <= done).collect();
        if ready.is_empty() {
            return state;
        }
        // A waker may poll its task on the spot.
        drop(state);
        ready.into_iter().for_each(|(_, waker)| waker.wake());
        lock(&self.state)
    }
}
