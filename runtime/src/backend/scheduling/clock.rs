//! Times a queue's submissions by when they are seen to end.

use crate::lock;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Clock {
    last_end: Mutex<Option<Instant>>,
}

pub struct Timer {
    clock: Arc<Clock>,
    submitted: Instant,
    place: u32,
}

impl Clock {
    /// `place` is 1 for a submission with none ahead of it.
    pub fn start(self: &Arc<Self>, place: u32, submitted: Instant) -> Timer {
        Timer { clock: self.clone(), submitted, place }
    }
}

impl Timer {
    pub fn end(self) -> Duration {
        let now = Instant::now();
        let last_end = lock(&self.clock.last_end).replace(now);
        let started = last_end.map_or(self.submitted, |end| end.max(self.submitted));
        // The end of the one before may have been seen late, even together with this one's.
        (now - started).max((now - self.submitted) / self.place)
    }
}
