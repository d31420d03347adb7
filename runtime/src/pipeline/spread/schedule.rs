//! Decides which kernel runs which items, and puts the outputs back in order.

use crate::{Error, Result, fallible};
use std::collections::BTreeMap;
use std::mem;
use std::ops::Range;
use std::time::Duration;

/// Batches that are left to us start at no more items, and double while they take less time.
const FIRST_ITEMS: usize = 4096;
const MAX_ITEMS: usize = 1 << 20;
const BATCH_TIME: Duration = Duration::from_millis(10);
/// Even a short input is cut into so many batches for each worker.
const FIRST_BATCHES: usize = 4;

pub(super) struct Schedule<Out> {
    kernels: Vec<Runner>,
    is_growing: bool,
    /// The items that no kernel has, by their start: the rest, and the batches of lost devices.
    unclaimed: BTreeMap<usize, usize>,
    outputs: Vec<Out>,
    /// Finished batches that wait for earlier ones.
    early: BTreeMap<usize, Vec<Out>>,
    /// The error of the earliest batch, with that batch's start.
    failure: Option<(usize, Error)>,
}

#[derive(Clone)]
struct Runner {
    batch_size: usize,
    in_flight: usize,
    /// Seconds for each item in its last batch.
    pace: Option<f64>,
    is_lost: bool,
}

pub(super) struct Batch {
    pub kernel: usize,
    pub items: Range<usize>,
}

impl<Out> Schedule<Out> {
    pub fn new(
        kernels: usize,
        items: usize,
        batch_size: Option<usize>,
        workers: usize,
    ) -> Result<Self> {
        let first_size = (items / (workers * FIRST_BATCHES)).clamp(1, FIRST_ITEMS);
        let runner = Runner {
            batch_size: batch_size.unwrap_or(first_size),
            in_flight: 0,
            pace: None,
            is_lost: false,
        };
        Ok(Self {
            kernels: vec![runner; kernels],
            is_growing: batch_size.is_none(),
            unclaimed: (items > 0).then_some((0, items)).into_iter().collect(),
            outputs: fallible::with_capacity(items)?,
            early: BTreeMap::new(),
            failure: None,
        })
    }

    /// `None` if there is nothing to do. A batch that is lost later is claimed by its own worker.
    pub fn claim(&mut self) -> Option<Batch> {
        let (&start, &end) = self.unclaimed.first_key_value()?;
        if self.failure.as_ref().is_some_and(|(failed, _)| *failed < start) {
            return None;
        }
        let kernel = self.choose()?;
        let runner = &mut self.kernels[kernel];
        runner.in_flight += 1;
        let cut = end.min(start.saturating_add(runner.batch_size));
        self.unclaimed.remove(&start);
        self.unclaimed.extend((cut < end).then_some((cut, end)));
        Some(Batch { kernel, items: start..cut })
    }

    /// The least busy kernel, so each gets batches as fast as it finishes them. But one that would
    /// take longer over a batch than the fastest over all that is left would only delay the end.
    fn choose(&self) -> Option<usize> {
        let live = self.kernels.iter().enumerate().filter(|(_, runner)| !runner.is_lost);
        let fastest = live.clone().filter_map(|(_, runner)| runner.pace).fold(f64::MAX, f64::min);
        let left: usize = self.unclaimed.iter().map(|(start, end)| end - start).sum();
        let time =
            |runner: &Runner| runner.pace.unwrap_or(0.0) * runner.batch_size.min(left) as f64;
        let rank = |runner: &Runner| (runner.in_flight, runner.pace.unwrap_or(0.0).to_bits());
        let helpful = live.filter(|(_, runner)| time(runner) <= fastest * left as f64);
        helpful.min_by_key(|(_, runner)| rank(runner)).map(|(kernel, _)| kernel)
    }

    pub fn settle(&mut self, batch: Batch, result: Result<(Vec<Out>, Duration)>) {
        let (runner, Range { start, end }) = (&mut self.kernels[batch.kernel], batch.items);
        runner.in_flight -= 1;
        match result {
            Ok((outputs, time)) => {
                runner.pace = Some(time.as_secs_f64() / outputs.len() as f64);
                if self.is_growing && time < BATCH_TIME {
                    runner.batch_size = runner.batch_size.max(MAX_ITEMS.min(2 * outputs.len()));
                }
                self.early.insert(start, outputs);
                while let Some(mut next) = self.early.remove(&self.outputs.len()) {
                    self.outputs.append(&mut next);
                }
            }
            Err(Error::DeviceLost) => {
                runner.is_lost = true;
                self.unclaimed.insert(start, end);
            }
            Err(error) => {
                if self.failure.as_ref().is_none_or(|(failed, _)| start < *failed) {
                    self.failure = Some((start, error));
                }
            }
        }
    }

    /// For when no worker can claim any more.
    pub fn finish(&mut self) -> Result<Vec<Out>> {
        match (self.failure.take(), self.unclaimed.first_key_value()) {
            (Some((failed, _)), Some((&lost, _))) if lost < failed => Err(Error::DeviceLost),
            (Some((_, error)), _) => Err(error),
            (None, Some(_)) => Err(Error::DeviceLost),
            (None, None) => Ok(mem::take(&mut self.outputs)),
        }
    }
}
