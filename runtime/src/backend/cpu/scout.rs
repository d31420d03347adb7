//! Looks for a fault that the lanes may never get to.
//!
//! Lanes that have left a loop wait for the others. So if a later item never ends, an earlier one
//! never reaches its fault. While a vector takes long, scalar code gets a small share of the time to
//! go through its items in order.

use super::failure::{ABANDONED, Failure};
use std::cell::Cell;
use std::ops::Range;
use std::time::{Duration, Instant};

const FIRST_WAIT: Duration = Duration::from_millis(20);
/// Scalar code gets one part in so many of the time that the vector has taken.
const SHARES: u32 = 16;

#[derive(Clone, Copy)]
struct Progress {
    vector: u32,
    /// The items before this have their results, which in place have overwritten them.
    next: u32,
    started: Instant,
    /// How long after the start the next turn comes.
    wait: Duration,
}

#[derive(Default)]
pub(super) struct Scout(Cell<Option<Progress>>);

impl Scout {
    /// `run` takes some items through scalar code, and abandons them at a deadline.
    pub fn finds_fault(
        &self,
        vector: Range<u32>,
        run: impl Fn(Range<u32>, Instant) -> Option<Failure>,
    ) -> bool {
        let (now, first) = (Instant::now(), vector.start);
        let fresh = Progress { vector: first, next: first, started: now, wait: FIRST_WAIT };
        let mut progress = self.0.get().filter(|known| known.vector == first).unwrap_or(fresh);
        let (spent, mut failure) = (now - progress.started, None);
        if spent >= progress.wait {
            failure = run(progress.next..vector.end, now + spent / SHARES);
            progress.next = failure.as_ref().map_or(vector.end, |failure| failure.index);
            progress.wait = spent * 2;
        }
        self.0.set(Some(progress));
        failure.is_some_and(|failure| failure.site != ABANDONED)
    }

    /// The first item of a vector that has no result yet.
    pub fn first_left(&self, vector: u32) -> u32 {
        self.0.get().filter(|known| known.vector == vector).map_or(vector, |known| known.next)
    }
}
