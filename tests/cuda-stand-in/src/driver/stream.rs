//! Streams, each of which is a thread, and events.

use super::context::{Context, Handle};
use super::lock;
use super::order::{Clock, HOST, Stamp};
use crate::Status;
use crate::status::{Result, refusal, require};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

/// A point in a stream, which it reaches even if the context fails, so that no wait hangs.
pub struct Mark {
    stamp: Stamp,
    pub reached: OnceLock<Instant>,
}

impl Mark {
    /// Notes that the host knows the work before it to be complete.
    pub fn observe(&self, context: &Context) {
        lock(&context.seen).join(&self.stamp.clock);
    }
}

pub struct Event {
    pub timed: bool,
    pub mark: Mutex<Option<Arc<Mark>>>,
}

impl Event {
    pub fn latest(&self) -> Option<Arc<Mark>> {
        lock(&self.mark).clone()
    }
}

type Work = Box<dyn FnOnce(&Context) -> Result + Send>;

pub struct Stream {
    context: Arc<Context>,
    timeline: usize,
    /// Held while a step is queued, so that stamps are in the order of the queue.
    clock: Mutex<Clock>,
    queue: Sender<(Work, Arc<Mark>)>,
}

impl Stream {
    pub fn new(context: &Arc<Context>) -> Result<Self> {
        let (queue, steps) = channel::<(Work, Arc<Mark>)>();
        let owner = context.clone();
        let thread = std::thread::Builder::new().name("cuda stand-in".into());
        let spawned = thread.spawn(move || {
            for (work, end) in steps {
                perform(work, &owner);
                _ = end.reached.set(Instant::now());
            }
        });
        spawned.map_err(|_| Status::OutOfMemory)?;
        let timeline = HOST + 1 + context.streams_created.fetch_add(1, Relaxed);
        Ok(Self { context: context.clone(), timeline, clock: Mutex::default(), queue })
    }

    /// A stream of the current context, and that context.
    pub fn current(handle: Handle) -> Result<(Arc<Self>, Arc<Context>)> {
        let context = Context::current()?;
        require!(handle > 2, NotSupported, "the stand-in has no default stream");
        Ok((context.get(handle)?, context))
    }

    /// Queues the work that `prepare` makes, unless it finds a race, and marks the work's end.
    pub fn enqueue<W>(&self, prepare: impl FnOnce(Stamp) -> Result<W>) -> Result<Arc<Mark>>
    where
        W: FnOnce(&Context) -> Result + Send + 'static,
    {
        let mut clock = lock(&self.clock);
        clock.join(&lock(&self.context.seen));
        let stamp = clock.step(self.timeline);
        let work = Box::new(prepare(stamp.clone())?);
        let end = Arc::new(Mark { stamp, reached: OnceLock::new() });
        self.queue.send((work, end.clone())).map_err(|_| Status::Unknown)?;
        lock(&self.context.last_marks).insert(self.timeline, end.clone());
        Ok(end)
    }

    pub fn wait_for(&self, mark: Arc<Mark>, owner: &Arc<Context>) -> Result {
        // Timelines are numbered within a context, and contexts share no memory.
        if Arc::ptr_eq(owner, &self.context) {
            lock(&self.clock).join(&mark.stamp.clock);
        }
        self.enqueue(|_| {
            Ok(move |_: &Context| {
                mark.reached.wait();
                Ok(())
            })
        })
        .map(drop)
    }
}

fn perform(work: Work, context: &Context) {
    if context.failure.get().is_none() {
        let outcome = catch_unwind(AssertUnwindSafe(|| work(context)));
        if let Err(error) = outcome.unwrap_or_else(|_| Err(refusal!(Unknown, "it panicked"))) {
            _ = context.failure.set(error.report("queued work"));
        }
    }
}
