//! Work that can be awaited on any executor, or waited for.

use crate::{Error, Result};
use std::future::{Future, poll_fn};
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};
use std::{fmt, mem, thread};

type Boxed<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + Send + 'a>>;

/// Work on a device: `.await` it on any executor, which it never blocks, or [`wait`](Self::wait).
///
/// It starts when first polled, and dropping it cancels it.
#[must_use = "a task does nothing until you `.wait()` for it or `.await` it"]
pub struct Task<'a, T> {
    state: State<'a, T>,
    is_one_by_one: bool,
}

enum State<'a, T> {
    Unstarted(Box<dyn FnOnce(WaitMode) -> Boxed<'a, T> + Send + 'a>),
    Running(Boxed<'a, T>),
    Finished,
}

impl<'a, T> Task<'a, T> {
    /// Makes a task of any future, for hand-written kernels.
    pub fn new(future: impl Future<Output = Result<T>> + Send + 'a) -> Self {
        Self::of(State::Running(Box::pin(future)))
    }

    fn of(state: State<'a, T>) -> Self {
        Self { state, is_one_by_one: false }
    }

    /// Marks a batch that only executes its items in turn, so gathering them gains nothing.
    pub(crate) fn one_by_one(self) -> Self {
        Self { is_one_by_one: true, ..self }
    }

    pub(crate) fn is_one_by_one(&self) -> bool {
        self.is_one_by_one
    }

    /// A task that is told, when it starts, whether it may block.
    pub(crate) fn driven<F>(start: impl FnOnce(WaitMode) -> F + Send + 'a) -> Self
    where
        F: Future<Output = Result<T>> + Send + 'a,
    {
        Self::of(State::Unstarted(Box::new(|mode| Box::pin(start(mode)))))
    }

    /// A task of work that blocks.
    pub(crate) fn offloaded(work: impl FnOnce() -> Result<T> + Send + 'static) -> Self
    where
        T: Send + 'static,
    {
        Self::driven(|mode| mode.offload(work))
    }

    /// Blocks this thread until the work is done.
    pub fn wait(self) -> Result<T> {
        pollster::block_on(self.run(WaitMode::Blocking))
    }

    /// Ends the task with [`Error::Cancelled`] if `signal` is ready first.
    pub fn cancel_on(mut self, signal: impl Future + Send + 'a) -> Self
    where
        T: 'a,
    {
        Self::new(async move {
            let mut signal = pin!(signal);
            poll_fn(move |context| match signal.as_mut().poll(context) {
                Poll::Ready(_) => Poll::Ready(Err(Error::Cancelled)),
                Poll::Pending => Pin::new(&mut self).poll(context),
            })
            .await
        })
    }

    /// Runs this as a part of another task.
    pub(crate) fn run(self, mode: WaitMode) -> Self {
        match self.state {
            State::Unstarted(start) => Self::of(State::Running(start(mode))),
            state => Self::of(state),
        }
    }
}

impl<T> Future for Task<'_, T> {
    type Output = Result<T>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<T>> {
        let mut future = match mem::replace(&mut self.state, State::Finished) {
            State::Unstarted(start) => start(WaitMode::Executor),
            State::Running(future) => future,
            State::Finished => {
                let reason = "this task has already given its result";
                return Poll::Ready(Err(Error::InvalidArgument(reason.into())));
            }
        };
        let poll = future.as_mut().poll(context);
        if poll.is_pending() {
            self.state = State::Running(future);
        }
        poll
    }
}

impl<T> fmt::Debug for Task<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Whoever prints a task usually meant to print its result.
        f.write_str("Task(`.wait()` or `.await` gives its result)")
    }
}

/// How a task waits. One body serves both, and with `Blocking` it is never pending.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WaitMode {
    /// A thread that waits anyway. The task cannot be forgotten halfway, so it may lend what it
    /// borrows to other threads for as long as it runs.
    Blocking,
    /// An executor, which has other things to do: each poll does a short piece of work.
    Executor,
}

impl WaitMode {
    /// Gives an executor's other tasks a turn.
    pub async fn pause(self) {
        let mut paused = self == Self::Blocking;
        poll_fn(|context| {
            if mem::replace(&mut paused, true) {
                return Poll::Ready(());
            }
            context.waker().wake_by_ref();
            Poll::Pending
        })
        .await;
    }

    /// Runs `work`, which blocks, on a thread that may.
    pub async fn offload<T: Send + 'static>(
        self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        if self == Self::Blocking {
            return work();
        }
        let (sender, receiver) = futures_channel::oneshot::channel();
        spawn("twinkernel-work", move || drop(sender.send(work())))?;
        receiver.await.map_err(|_| Error::internal("a worker thread panicked"))?
    }
}

/// Finishes a future that was given [`WaitMode::Blocking`], at no more cost than a call.
pub(crate) fn block<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    match future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => value,
        Poll::Pending => pollster::block_on(future),
    }
}

pub(crate) fn thread_builder(name: &str) -> thread::Builder {
    // Kernels keep their arrays on the stack, and shader compilers recurse deeply.
    thread::Builder::new().name(name.into()).stack_size(8 << 20)
}

/// Starts a detached thread.
pub(crate) fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<()> {
    let started = thread_builder(name).spawn(work);
    started.map(drop).map_err(|error| Error::Backend(format!("cannot start a thread: {error}")))
}
