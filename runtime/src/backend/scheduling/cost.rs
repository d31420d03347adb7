//! Estimates how long work will keep a device, from the times of earlier work.
//!
//! Every estimate errs on the long side. One that is too long costs a few more submissions, after
//! which there is a better one. One that is too short may cost the device.

use crate::backend::{Arguments, GridDispatch, MapDispatch, Source, View};
use crate::lock;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;
use twinkernel_ir::{Leaf, Literal, Program, Statement, walk};

const MOST_SAMPLES: usize = 32;
/// A zero may skip a loop, and a flag may choose one, so such a run says nothing about others.
const ZERO_DISTANCE: u8 = 32;

/// The orders of magnitude of the arguments that may decide how long one thread runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Magnitudes(Vec<u8>);

impl Magnitudes {
    fn add_integer(&mut self, value: u64) {
        let bits = value.checked_ilog2();
        self.0.push(bits.map_or(0, |bits| ZERO_DISTANCE + bits as u8));
    }

    /// For code whose types are not known: each word of its values, and each length.
    pub fn of_foreign(values: &[Vec<u8>], views: &[View]) -> Self {
        let mut all = Self::default();
        for word in values.iter().flat_map(|value| value.as_chunks().0) {
            all.add_integer(u32::from_le_bytes(*word).into());
        }
        views.iter().for_each(|view| all.add_integer(view.len as u64));
        all
    }

    fn add(&mut self, value: Literal) {
        self.add_integer(match value.scalar().is_float() {
            true => (value.float().abs() * f64::from(1 << 24)) as u64,
            false => value.integer().unsigned_abs() as u64,
        });
    }

    /// How many times as long a thread may take with `other`. An argument that grows may be the
    /// bound of two nested loops, and one that shrinks may be a step.
    fn growth_to(&self, other: &Self) -> f64 {
        let doublings = |(&from, &to): (&u8, &u8)| match i32::from(to) - i32::from(from) {
            more @ 0.. => 2 * more,
            fewer => -fewer,
        };
        2f64.powi(self.0.iter().zip(&other.0).map(doublings).max().unwrap_or(0))
    }
}

#[derive(Default)]
pub struct KernelCosts {
    model: Arc<CostModel>,
    /// Absent for a kernel with no loop, whose time for each thread no argument can change much.
    uniforms: OnceLock<Option<Vec<Leaf>>>,
}

impl KernelCosts {
    /// Its size counts items.
    pub fn of_map(&self, map: &MapDispatch) -> Cost {
        let len = map.output.len;
        let range_ends = map.sources.iter().map(|source| match source {
            Source::Range { start } => (*start as i64).unsigned_abs().saturating_add(len as u64),
            _ => 0,
        });
        self.of(&map.arguments, range_ends, (len, 1))
    }

    /// Its size counts workgroups.
    pub fn of_grid(&self, GridDispatch { arguments, grid }: &GridDispatch) -> Cost {
        let groups = grid.group_count().iter().product::<u32>() as usize;
        let seen = grid.size.into_iter().chain([grid.workgroup.dynamic_shared_len]).map(u64::from);
        self.of(arguments, seen, (groups, grid.workgroup.size.iter().product()))
    }

    /// `others` are the numbers that the kernel can see, besides its uniforms and lengths. `size`
    /// counts groups of `threads`.
    fn of(
        &self,
        call: &Arguments,
        others: impl Iterator<Item = u64>,
        (size, threads): (usize, u32),
    ) -> Cost {
        let (program, uniforms) = (call.code.program(), call.uniforms);
        let integers = call.memories.iter().map(|view| view.len as u64).chain(others);
        let mut arguments = Magnitudes::default();
        arguments.add_integer(threads.into());
        let leaves = || has_loop(program).then(|| program.uniforms_type().leaves());
        if let Some(leaves) = self.uniforms.get_or_init(leaves) {
            leaves.iter().for_each(|leaf| arguments.add(leaf.read(uniforms)));
            integers.for_each(|integer| arguments.add_integer(integer));
        }
        Cost { model: self.model.clone(), arguments, size }
    }
}

fn has_loop(program: &Program) -> bool {
    let mut found = false;
    for function in &program.functions {
        walk(&function.body, &mut |statement| {
            found |= matches!(statement, Statement::Loop { .. } | Statement::For { .. });
        });
    }
    found
}

/// What slicing has found of the time below which no slice gets, because its threads take that long.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Latency {
    pub time: Duration,
    /// The largest slice that took no longer, as the device ran all of it at once.
    pub width: usize,
}

/// The times of one kernel, or one kind of transfer, on one device. The latest come first.
#[derive(Default)]
pub struct CostModel(Mutex<VecDeque<Sample>>);

struct Sample {
    arguments: Magnitudes,
    size: usize,
    estimate: Estimate,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub time: Duration,
    pub latency: Latency,
}

impl Estimate {
    pub const UNKNOWN: Self =
        Self { time: Duration::MAX, latency: Latency { time: Duration::ZERO, width: 0 } };
}

/// All that the time of some work is taken to depend on.
#[derive(Clone)]
pub struct Cost {
    pub model: Arc<CostModel>,
    pub arguments: Magnitudes,
    /// In items, workgroups or bytes.
    pub size: usize,
}

impl Cost {
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model)
            && self.size == other.size
            && self.arguments == other.arguments
    }

    fn is_like(&self, sample: &Sample) -> bool {
        sample.size.leading_zeros() == self.size.leading_zeros()
            && sample.arguments == self.arguments
    }

    pub fn estimate(&self) -> Estimate {
        let scale = |sample: &Sample| {
            // Less work may take just as long, on a device that it does not fill.
            let growth = (self.size as f64 / sample.size as f64).max(1.0)
                * sample.arguments.growth_to(&self.arguments);
            let seconds = sample.estimate.time.as_secs_f64() * growth;
            let is_comparable = sample.arguments == self.arguments;
            Estimate {
                time: Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX),
                latency: if is_comparable { sample.estimate.latency } else { Latency::default() },
            }
        };
        let samples = lock(&self.model.0);
        let like = samples.iter().find(|sample| self.is_like(sample)).map(scale);
        like.or_else(|| samples.iter().map(scale).min_by_key(|estimate| estimate.time))
            .unwrap_or(Estimate::UNKNOWN)
    }

    /// With no `latency`, what was known of that stays.
    pub fn record(self, time: Duration, latency: Option<Latency>) {
        let mut samples = lock(&self.model.0);
        let like = samples.iter().position(|sample| self.is_like(sample));
        let old = like.and_then(|position| samples.remove(position));
        let latency = latency.or(old.map(|old| old.estimate.latency)).unwrap_or_default();
        // A clock that is too coarse must not make all work look free.
        let estimate = Estimate { time: time.max(Duration::from_nanos(100)), latency };
        samples.push_front(Sample { arguments: self.arguments, size: self.size, estimate });
        samples.truncate(MOST_SAMPLES);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_estimate_grows_with_the_work_and_with_the_distance_from_what_has_run() {
        let model = Arc::<CostModel>::default();
        let cost = |size, rounds| {
            let mut arguments = Magnitudes::default();
            arguments.add_integer(rounds);
            Cost { model: model.clone(), arguments, size }
        };
        let millis = |size, rounds| cost(size, rounds).estimate().time.as_secs_f64() * 1e3;
        assert_eq!(cost(1, 1).estimate().time, Duration::MAX);

        cost(1000, 16).record(Duration::from_millis(1), None);
        assert_eq!([millis(1000, 17), millis(10, 16), millis(8000, 16)], [1.0, 1.0, 8.0]);
        assert_eq!([millis(1000, 64), millis(1000, 4)], [16.0, 4.0]);
        assert!(millis(1000, 0) > 1e6);

        // A cheap run in between does not hide what a dear one took.
        cost(1000, 64).record(Duration::from_millis(500), None);
        cost(1000, 16).record(Duration::from_millis(1), None);
        assert_eq!(millis(1000, 64), 500.0);
    }
}
