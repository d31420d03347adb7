//! The algorithms that take no operator and do not sort.

use super::{Bench, Job, Result, Target, words};
use rayon::prelude::*;
use std::hint::black_box;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use twinkernel::algorithms;

pub fn sum(bench: &mut Bench) -> Result<()> {
    let rayon = |values: &[u32], total: &mut [u32]| {
        total[0] = values.par_iter().copied().reduce(|| 0, u32::wrapping_add);
    };
    // A copy moves twice the bytes, so this is 85% of its bandwidth.
    let (input, gpu_target) = (words(bench), Target::AtLeast(1.7));
    Job { gpu_target, ..Job::new(&input, 1) }.run(bench, rayon, |_| Ok(Box::new(algorithms::sum)))
}

pub fn scan(bench: &mut Bench) -> Result<()> {
    let rayon =
        |values: &[u32], sums: &mut [u32]| scan_with_rayon(values, 0, u32::wrapping_add, sums);
    let input = words(bench);
    let job = Job { gpu_target: Target::AtLeast(0.5), ..Job::new(&input, input.len()) };
    job.run(bench, rayon, |_| Ok(Box::new(algorithms::inclusive_scan)))
}

pub(super) fn scan_with_rayon<T: Copy + Send + Sync>(
    values: &[T],
    identity: T,
    op: impl Fn(T, T) -> T + Sync,
    results: &mut [T],
) {
    let (chunk, add) = (1 << 16, |total: T, value: &T| op(total, *value));
    let totals: Vec<_> = values.par_chunks(chunk).map(|it| it.iter().fold(identity, add)).collect();
    let parts = values.par_chunks(chunk).zip(results.par_chunks_mut(chunk));
    parts.enumerate().for_each(|(index, (values, results))| {
        let mut running = totals[..index].iter().fold(identity, add);
        for (value, result) in values.iter().zip(results) {
            running = add(running, value);
            *result = running;
        }
    });
}

pub fn argmin(bench: &mut Bench) -> Result<()> {
    let rayon = |values: &[u32], index: &mut [u32]| {
        let least = values.par_iter().enumerate().min_by_key(|(_, value)| **value);
        index[0] = least.map_or(0, |(index, _)| index as u32);
    };
    Job::new(&words(bench), 1).run(bench, rayon, |_| Ok(Box::new(algorithms::argmin)))
}

pub fn compact(bench: &mut Bench) -> Result<()> {
    let rayon = |values: &[u32], kept: &mut [u32]| {
        let odd: Vec<_> = values.par_iter().copied().filter(|value| value % 2 == 1).collect();
        kept[..odd.len()].copy_from_slice(&odd);
    };
    let input = words(bench);
    Job::new(&input, input.len()).run(bench, rayon, |context| {
        let flags = context.upload(&Vec::from_iter(input.iter().map(|value| value % 2 == 1)))?;
        let mut count = context.zeros(1)?;
        Ok(Box::new(move |values, kept| algorithms::compact(values, &flags, kept, &mut count)))
    })
}

/// Each position once, in no order.
fn permutation(input: &[u32]) -> Vec<u32> {
    let mut indices = Vec::from_iter(0..input.len() as u32);
    indices.par_sort_unstable_by_key(|&index| input[index as usize]);
    indices
}

pub fn gather(bench: &mut Bench) -> Result<()> {
    let (input, indices) = &(words(bench), permutation(&words(bench)));
    let rayon = |values: &[u32], gathered: &mut [u32]| {
        (gathered, indices)
            .into_par_iter()
            .for_each(|(slot, &index)| *slot = values[index as usize]);
    };
    Job::new(input, input.len()).run(bench, rayon, |context| {
        let indices = context.upload(indices)?;
        Ok(Box::new(move |values, gathered| algorithms::gather(values, &indices, gathered)))
    })
}

/// Rayon stores to atomics, which do not say who wins a tie.
pub fn scatter(bench: &mut Bench) -> Result<()> {
    let (input, indices) = &(words(bench), permutation(&words(bench)));
    let cells = Vec::from_iter(input.iter().map(|_| AtomicU32::new(0)));
    let rayon = |values: &[u32], first: &mut [u32]| {
        let store = |(&value, &index): (&u32, &u32)| cells[index as usize].store(value, Relaxed);
        (values, indices).into_par_iter().for_each(store);
        first.iter_mut().zip(&cells).for_each(|(slot, cell)| *slot = cell.load(Relaxed));
    };
    Job::new(input, 256).run(bench, rayon, |context| {
        let (indices, mut target) = (context.upload(indices)?, context.zeros(input.len())?);
        Ok(Box::new(move |values, first| {
            algorithms::scatter(values, &indices, &mut target)?;
            first.copy_from(&target.slice(..256))
        }))
    })
}

pub fn histogram(bench: &mut Bench) -> Result<()> {
    const WIDTH: u32 = u32::MAX / 999;
    let rayon = |values: &[u32], counts: &mut [u32]| {
        let width = black_box(WIDTH);
        let count = |part: &[u32]| {
            let mut own = [0; 1000];
            part.iter().for_each(|value| own[(value / width) as usize] += 1);
            own
        };
        let add = |a: [u32; 1000], b: [u32; 1000]| std::array::from_fn(|bin| a[bin] + b[bin]);
        counts.copy_from_slice(&values.par_chunks(1 << 18).map(count).reduce(|| [0; 1000], add));
    };
    Job::new(&words(bench), 1000).run(bench, rayon, |_| {
        Ok(Box::new(|values, counts| algorithms::histogram(values, 0, WIDTH, counts)))
    })
}
