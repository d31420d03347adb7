//! One call's way through the stages.

use super::part::Part;
use std::cell::Cell;
use std::task::{Context, Poll, Waker, ready};
use std::time::{Duration, Instant};

/// How long one poll works before it passes on what it has and lets other tasks run.
const TURN: Duration = Duration::from_millis(2);
/// The most items between two looks at the clock.
const STRIDE: usize = 4096;

/// Makes a stage's state for one call.
pub(super) type Stage = Box<dyn Fn() -> Box<dyn Step> + Send + Sync>;

/// A stage within one call.
pub(super) trait Step: Send {
    /// The next part. `want` is how many items the caller has room for, so that nothing runs far
    /// ahead. A stage that has already made more may give more. After `None` it stays `None`.
    fn poll(&mut self, upstream: &mut Upstream<'_>, want: usize) -> Poll<Option<Part>>;

    /// Moves work that has begun along, and takes on none.
    fn advance(&mut self, _waker: &Waker) {}
}

pub(super) trait Source {
    /// As [`Step::poll`].
    fn poll(&mut self, turn: &Turn<'_>, want: usize) -> Poll<Option<Part>>;
}

/// One poll of a call. It can only end after some work, so every poll gets somewhere.
pub(super) struct Turn<'a> {
    pub waker: &'a Waker,
    end: Instant,
    is_over: Cell<bool>,
    /// How many of the first steps it has not reached.
    unreached: Cell<usize>,
}

impl<'a> Turn<'a> {
    pub fn new(waker: &'a Waker) -> Self {
        let end = Instant::now() + TURN;
        Self { waker, end, is_over: false.into(), unreached: usize::MAX.into() }
    }

    pub fn context(&self) -> Context<'a> {
        Context::from_waker(self.waker)
    }

    /// Looks at the clock after some work, and says whether there is time for more.
    pub fn has_time(&self) -> bool {
        self.is_over.set(Instant::now() >= self.end);
        !self.is_over.get()
    }

    /// Pending, and due again at once, if the time was up at the last look.
    pub fn proceed(&self) -> Poll<()> {
        if self.is_over.get() {
            self.waker.wake_by_ref();
            return Poll::Pending;
        }
        Poll::Ready(())
    }

    /// Shares `items` out in growing counts, for as long as the turn lasts. Slow items thus pass
    /// on one by one, and quick ones hardly pay for the clock.
    pub fn strides(&self, mut items: usize) -> impl Iterator<Item = usize> {
        let mut stride = 0;
        std::iter::from_fn(move || {
            if stride > 0 && !self.has_time() {
                return None;
            }
            stride = (stride * 2).clamp(1, STRIDE).min(items);
            items -= stride;
            (stride > 0).then_some(stride)
        })
    }
}

/// All that comes before a step.
pub(super) struct Upstream<'a> {
    steps: &'a mut [Box<dyn Step>],
    source: &'a mut dyn Source,
    pub turn: &'a Turn<'a>,
}

impl Upstream<'_> {
    pub fn poll(&mut self, want: usize) -> Poll<Option<Part>> {
        let turn = self.turn;
        ready!(turn.proceed());
        let part = match self.steps.split_last_mut() {
            Some((step, steps)) => {
                turn.unreached.set(turn.unreached.get().min(steps.len()));
                step.poll(&mut Upstream { steps, source: self.source, turn }, want)
            }
            None => self.source.poll(turn, want),
        };
        if part.is_ready() {
            turn.has_time();
        }
        part
    }
}

pub(super) struct Flow(Vec<Box<dyn Step>>);

impl Flow {
    pub fn start(stages: &[Stage]) -> Self {
        Self(stages.iter().map(|start| start()).collect())
    }

    pub fn poll(
        &mut self,
        source: &mut dyn Source,
        turn: &Turn<'_>,
        want: usize,
    ) -> Poll<Option<Part>> {
        let part = Upstream { steps: &mut self.0, source, turn }.poll(want);
        if part.is_pending() {
            // A full stage polls nothing before it, but may be waiting for a lock that is held there.
            let unreached = self.0.iter_mut().take(turn.unreached.get());
            unreached.for_each(|step| step.advance(turn.waker));
        }
        part
    }
}
