//! Estimates a run's time from the runs so far.

use crate::lock;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

/// The share of a new run in its size's average.
const WEIGHT: f64 = 0.4;
/// Guesses for before any run.
const FIXED_SECONDS: f64 = 50e-6;
const ITEM_SECONDS: f64 = 2e-9;

/// A moving average for each power of two of items, since caches make the cost per item vary.
#[derive(Default)]
pub(crate) struct Timings(Mutex<BTreeMap<u32, Run>>);

#[derive(Clone, Copy)]
struct Run {
    items: f64,
    seconds: f64,
}

impl Timings {
    pub fn record(&self, items: usize, time: Duration) {
        let Some(class) = items.checked_ilog2() else { return };
        let run = Run { items: items as f64, seconds: time.as_secs_f64() };
        let mut runs = lock(&self.0);
        let average = runs.entry(class).or_insert(run);
        average.items += (run.items - average.items) * WEIGHT;
        average.seconds += (run.seconds - average.seconds) * WEIGHT;
    }

    /// Interpolates between the nearest sizes that have run.
    pub fn estimate(&self, items: usize) -> Duration {
        let items = items as f64;
        let runs = lock(&self.0);
        let below = runs.values().rev().find(|run| run.items <= items).copied();
        let above = runs.values().find(|run| run.items > items).copied();
        let idle = |run: Run| Run { items: 0.0, seconds: FIXED_SECONDS.min(run.seconds / 2.0) };
        let (from, to) = match (below, above) {
            (Some(below), Some(above)) => (below, above),
            (Some(run), None) | (None, Some(run)) => (idle(run), run),
            (None, None) => (
                Run { items: 0.0, seconds: FIXED_SECONDS },
                Run { items: 1.0, seconds: FIXED_SECONDS + ITEM_SECONDS },
            ),
        };
        let slope = (to.seconds - from.seconds) / (to.items - from.items);
        Duration::try_from_secs_f64(from.seconds + slope * (items - from.items))
            .unwrap_or(Duration::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn estimates_follow_the_recorded_runs() {
        let timings = Timings::default();
        let true_time = |items: usize| Duration::from_nanos(80_000 + 10 * items as u64);
        for items in [1_000, 1_000_000] {
            timings.record(items, true_time(items));
        }
        for items in [500, 1_000, 30_000, 1_000_000, 50_000_000] {
            let ratio = timings.estimate(items).div_duration_f64(true_time(items));
            assert!((0.7..1.1).contains(&ratio), "{items} items: {ratio}");
        }
        assert!(timings.estimate(usize::MAX) > timings.estimate(1 << 40));
    }
}
