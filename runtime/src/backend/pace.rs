//! Remembers how long a kernel's items take, to tell which jobs are too short to share out.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

/// A job that is shorter is done before another core could wake.
const SHORTEST_SHARED_NANOS: f64 = 25_000.0;

/// The time of one item or thread on one core, in the latest run.
pub(crate) struct Pace {
    /// An `f64`, which is infinite at first.
    nanos: AtomicU64,
}

impl Pace {
    pub const fn new() -> Self {
        Self { nanos: AtomicU64::new(f64::INFINITY.to_bits()) }
    }

    /// Runs `work` on this thread, and notes its time.
    pub fn measure<T>(&self, items: usize, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        self.record(items, started);
        result
    }

    pub fn record(&self, items: usize, started: Instant) {
        let nanos = started.elapsed().as_secs_f64() * 1e9 / items.max(1) as f64;
        self.nanos.store(nanos.to_bits(), Relaxed);
    }

    pub fn is_worth_sharing(&self, items: usize) -> bool {
        items as f64 * f64::from_bits(self.nanos.load(Relaxed)) > SHORTEST_SHARED_NANOS
    }
}
