//! Reductions and scans with a user's operator.

use super::{Bench, Job, Result, numbers::scan_with_rayon, words};
use rayon::prelude::*;
use twinkernel::{algorithms, prelude::*};

const COLUMNS: usize = 256;

/// The corners of a rectangle.
#[gpu]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Bounds {
    low: [f32; 2],
    high: [f32; 2],
}

const EMPTY: Bounds = Bounds { low: [f32::MAX; 2], high: [f32::MIN; 2] };

#[gpu_kernel]
fn merge(a: Bounds, b: Bounds) -> Bounds {
    let low = [a.low[0].min(b.low[0]), a.low[1].min(b.low[1])];
    Bounds { low, high: [a.high[0].max(b.high[0]), a.high[1].max(b.high[1])] }
}

#[gpu_kernel]
fn around(word: u32) -> Bounds {
    let point = [(word >> 16) as f32, (word & 0xffff) as f32];
    Bounds { low: point, high: point }
}

#[gpu_kernel]
fn add(a: u32, b: u32) -> u32 {
    a.wrapping_add(b)
}

fn boxes(bench: &Bench) -> Vec<Bounds> {
    words(bench).into_iter().map(around).collect()
}

fn total(values: &[u32]) -> u32 {
    values.iter().copied().fold(0, add)
}

pub fn reduce(bench: &mut Bench) -> Result<()> {
    let rayon = |boxes: &[Bounds], all: &mut [Bounds]| {
        all[0] = boxes.par_iter().copied().reduce(|| EMPTY, merge)
    };
    Job::new(&boxes(bench), 1).run(bench, rayon, |context| {
        let merge = Merge::new(context);
        Ok(Box::new(move |boxes, all| algorithms::reduce(boxes, EMPTY, &merge, all)))
    })
}

pub fn map_reduce(bench: &mut Bench) -> Result<()> {
    let rayon = |words: &[u32], all: &mut [Bounds]| {
        all[0] = words.par_iter().copied().map(around).reduce(|| EMPTY, merge);
    };
    Job::new(&words(bench), 1).run(bench, rayon, |context| {
        let (around, merge) = (Around::new(context), Merge::new(context));
        Ok(Box::new(move |words, all| algorithms::map_reduce(&around, words, EMPTY, &merge, all)))
    })
}

#[gpu_kernel]
fn weight(word: u32) -> f32 {
    (word % 4) as f32
}

#[gpu_kernel]
fn add_floats(a: f32, b: f32) -> f32 {
    a + b
}

/// The sum is whole and small, and so exact in any order.
pub fn map_reduce_floats(bench: &mut Bench) -> Result<()> {
    let rayon =
        |words: &[u32], sum: &mut [f32]| sum[0] = words.par_iter().copied().map(weight).sum();
    let mut input = words(bench);
    input.truncate(super::LEN);
    Job::new(&input, 1).run(bench, rayon, |context| {
        let (weight, add) = (Weight::new(context), AddFloats::new(context));
        Ok(Box::new(move |words, sum| algorithms::map_reduce(&weight, words, 0.0, &add, sum)))
    })
}

pub fn scan(bench: &mut Bench) -> Result<()> {
    let rayon =
        |boxes: &[Bounds], results: &mut [Bounds]| scan_with_rayon(boxes, EMPTY, merge, results);
    let input = boxes(bench);
    Job::new(&input, input.len()).run(bench, rayon, |context| {
        let merge = Merge::new(context);
        Ok(Box::new(move |boxes, results| {
            algorithms::inclusive_scan_by(boxes, EMPTY, &merge, results)
        }))
    })
}

pub fn rows(bench: &mut Bench) -> Result<()> {
    let rayon = |values: &[u32], totals: &mut [u32]| {
        let rows = values.par_chunks(std::hint::black_box(COLUMNS));
        rows.zip(totals).for_each(|(row, slot)| *slot = total(row));
    };
    let input = words(bench);
    Job::new(&input, input.len() / COLUMNS).run(bench, rayon, |context| {
        let add = Add::new(context);
        Ok(Box::new(move |values, totals| {
            algorithms::reduce_rows(COLUMNS, values, 0, &add, totals)
        }))
    })
}

pub fn columns(bench: &mut Bench) -> Result<()> {
    let add_row = |mut totals: Vec<u32>, row: &[u32]| {
        totals.iter_mut().zip(row).for_each(|(total, &value)| *total = add(*total, value));
        totals
    };
    let rayon = |values: &[u32], totals: &mut [u32]| {
        let bands = values.par_chunks(COLUMNS).fold(|| vec![0; COLUMNS], add_row);
        totals.copy_from_slice(&bands.reduce(|| vec![0; COLUMNS], |a, b| add_row(a, &b)));
    };
    Job::new(&words(bench), COLUMNS).run(bench, rayon, |context| {
        let add = Add::new(context);
        Ok(Box::new(move |values, totals| {
            algorithms::reduce_columns(COLUMNS, values, 0, &add, totals)
        }))
    })
}

/// They have 16 values on average.
pub fn segments(bench: &mut Bench) -> Result<()> {
    let input = words(bench);
    let offsets = &Vec::from_iter(
        (0..input.len() as u32).filter(|&at| input[at as usize].is_multiple_of(16)),
    );
    let rayon = |values: &[u32], totals: &mut [u32]| {
        let segments =
            offsets.par_windows(2).map(|ends| &values[ends[0] as usize..ends[1] as usize]);
        segments.zip(totals).for_each(|(segment, slot)| *slot = total(segment));
    };
    Job::new(&input, offsets.len() - 1).run(bench, rayon, |context| {
        let (offsets, add) = (context.upload(offsets)?, Add::new(context));
        Ok(Box::new(move |values, totals| {
            algorithms::reduce_segments(&offsets, values, 0, &add, totals)
        }))
    })
}

/// Runs have 16 rows on average.
pub fn by_key(bench: &mut Bench) -> Result<()> {
    let input = words(bench);
    let mut keys = Vec::from_iter(input.iter().map(|word| word % (input.len() / 16) as u32));
    keys.par_sort_unstable();
    let rows = Vec::from_iter(keys.iter().copied().zip(input.iter().copied()));
    let rayon = |_: &[u32], totals: &mut [u32]| {
        let total = |run: &[(u32, u32)]| (run[0].0, run.iter().map(|row| row.1).fold(0, add));
        let runs: Vec<_> = rows.par_chunk_by(|a, b| a.0 == b.0).map(total).collect();
        totals.par_iter_mut().zip(runs).for_each(|(slot, run)| *slot = run.1);
    };
    Job::new(&input, input.len() / 16).run(bench, rayon, |context| {
        let (keys, add) = (context.upload(&keys)?, Add::new(context));
        let (mut unique, mut count) = (context.zeros(input.len() / 16)?, context.zeros(1)?);
        Ok(Box::new(move |values, totals| {
            algorithms::reduce_by_key(&keys, values, &add, &mut unique, totals, &mut count)
        }))
    })
}
