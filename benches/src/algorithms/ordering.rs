//! The sorts. Each run starts by copying the unsorted input.

use super::{Bench, Job, Result, words};
use rayon::prelude::*;
use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use twinkernel::{algorithms, prelude::*};

pub fn sort(bench: &mut Bench) -> Result<()> {
    let spread = |word: u32| u64::from(word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let input = Vec::from_iter(words(bench).into_iter().map(spread));
    let rayon = |keys: &[u64], sorted: &mut [u64]| {
        sorted.copy_from_slice(keys);
        sorted.par_sort_unstable();
    };
    Job::new(&input, input.len()).run(bench, rayon, |_| {
        Ok(Box::new(|keys, sorted| sorted.copy_from(keys).and_then(|()| algorithms::sort(sorted))))
    })
}

fn positions_in_order(keys: &[u32], positions: &mut [u32]) {
    let mut pairs: Vec<_> = keys.par_iter().copied().zip(0..keys.len() as u32).collect();
    pairs.par_sort_by_key(|pair| pair.0);
    positions.par_iter_mut().zip(pairs).for_each(|(position, pair)| *position = pair.1);
}

pub fn sort_by_key(bench: &mut Bench) -> Result<()> {
    let input = words(bench);
    Job::new(&input, input.len()).run(bench, positions_in_order, |context| {
        let unsorted = context.upload(&Vec::from_iter(0..input.len() as u32))?;
        let mut keys = context.zeros(unsorted.len())?;
        Ok(Box::new(move |input, positions| {
            keys.copy_from(input)?;
            positions.copy_from(&unsorted)?;
            algorithms::sort_by_key(&mut keys, positions)
        }))
    })
}

pub fn argsort(bench: &mut Bench) -> Result<()> {
    let input = words(bench);
    Job::new(&input, input.len())
        .run(bench, positions_in_order, |_| Ok(Box::new(algorithms::argsort)))
}

/// The highest score first, and then by name.
#[gpu_kernel]
fn by_score(a: (f32, u32), b: (f32, u32)) -> Ordering {
    b.0.total_cmp(&a.0).then(a.1.cmp(&b.1))
}

pub fn sort_by(bench: &mut Bench) -> Result<()> {
    let input =
        Vec::from_iter(words(bench).into_iter().map(|word| ((word % 100_000) as f32, word)));
    let rayon = |rows: &[(f32, u32)], sorted: &mut [(f32, u32)]| {
        sorted.copy_from_slice(rows);
        sorted.par_sort_by(|a, b| by_score(*a, *b));
    };
    Job::new(&input, input.len()).run(bench, rayon, |context| {
        let by_score = ByScore::new(context);
        Ok(Box::new(move |rows, sorted| {
            sorted.copy_from(rows).and_then(|()| algorithms::sort_by(sorted, &by_score))
        }))
    })
}

pub fn top_k(bench: &mut Bench) -> Result<()> {
    let rayon = |values: &[u32], best: &mut [u32]| {
        let best_of = |part: &[u32]| {
            let mut heap =
                BinaryHeap::from_iter(part.iter().copied().take(best.len()).map(Reverse));
            for &value in part.iter().skip(best.len()) {
                if let Some(mut worst) = heap.peek_mut().filter(|worst| value > worst.0) {
                    *worst = Reverse(value);
                }
            }
            heap.into_vec()
        };
        let mut all: Vec<_> = values.par_chunks(1 << 18).flat_map_iter(best_of).collect();
        all.sort_unstable();
        best.iter_mut().zip(all).for_each(|(slot, value)| *slot = value.0);
    };
    Job::new(&words(bench), 10).run(bench, rayon, |context| {
        let mut indices = context.zeros(10)?;
        Ok(Box::new(move |values, best| algorithms::top_k(values, best, &mut indices)))
    })
}
