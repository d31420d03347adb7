//! The loops of reductions and scans. All slices hold whole elements in device layout.

use super::{Bindings, Checked, Combine};
use std::mem::swap;

#[cfg_attr(not(feature = "algorithms"), allow(dead_code))]
pub(crate) enum Combining<'a> {
    /// Combines one or more values as a perfect binary tree, with any gaps on its right. `room` is
    /// for half of them, and for two more.
    Tree { values: &'a [u8], room: &'a mut [u8], total: &'a mut [u8] },
    /// Folds each segment from the left. Without `initial`, none is empty.
    Fold {
        initial: Option<&'a [u8]>,
        segments: Segments<'a>,
        values: &'a [u8],
        totals: &'a mut [u8],
    },
    /// Folds `rows` rows into `totals`, place by place. They are `stride` bytes apart.
    Columns { values: &'a [u8], rows: usize, stride: usize, totals: &'a mut [u8] },
    /// Each result is `initial` and the values up to its own. If they are `apart`, the values are
    /// combined first, so that small floats are not lost in a large start.
    Scan { initial: &'a [u8], are_apart: bool, values: &'a [u8], results: &'a mut [u8] },
}

/// The first starts where the values do.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "algorithms"), allow(dead_code))]
pub(crate) enum Segments<'a> {
    OfLength(usize),
    Between(&'a [u32]),
}

pub(super) fn run<O: Combine>(bindings: &Bindings<'_>, work: Combining<'_>) -> Checked {
    #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
    if let Some(level) = fearless_simd::Level::new().as_avx2() {
        return fearless_simd::Simd::vectorize(
            level,
            #[inline(always)]
            || run_here::<O>(bindings, work),
        );
    }
    run_here::<O>(bindings, work)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn run_here<O: Combine>(bindings: &Bindings<'_>, work: Combining<'_>) -> Checked {
    let args = &O::bind(bindings);
    match work {
        Combining::Tree { values, room, total } => tree::<O>(args, values, room, total),
        Combining::Fold { initial, segments, values, totals } => {
            fold::<O>(args, initial, segments, values, totals)
        }
        Combining::Columns { values, rows, stride, totals } => {
            for row in 0..rows {
                add_row::<O>(args, &values[row * stride..][..totals.len()], totals)?;
            }
            Ok(())
        }
        Combining::Scan { initial, are_apart, values, results } => {
            scan::<O>(args, O::load(initial), are_apart, values, results)
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn tree<O: Combine>(
    args: &O::Args<'_>,
    values: &[u8],
    room: &mut [u8],
    total: &mut [u8],
) -> Checked {
    let quarter = |bytes: usize| (bytes / O::SIZE).div_ceil(4) * O::SIZE;
    let (mut to, mut from) = room.split_at_mut(quarter(values.len()));
    let mut len = values.len();
    loop {
        let level = if len == values.len() { values } else { &from[..len] };
        len = quarter(len);
        join_fours::<O>(args, level, &mut to[..len])?;
        if len == O::SIZE {
            total.copy_from_slice(&to[..O::SIZE]);
            return Ok(());
        }
        swap(&mut to, &mut from);
    }
}

/// Two levels of the tree. No result waits for another, so rustc can vectorise them.
#[cfg_attr(not(debug_assertions), inline(always))]
fn join_fours<O: Combine>(args: &O::Args<'_>, values: &[u8], totals: &mut [u8]) -> Checked {
    let fours = values.chunks_exact(4 * O::SIZE);
    let rest = fours.remainder();
    for (four, total) in fours.zip(totals.chunks_exact_mut(O::SIZE)) {
        let left = O::combine(args, nth::<O>(four, 0), nth::<O>(four, 1))?;
        let right = O::combine(args, nth::<O>(four, 2), nth::<O>(four, 3))?;
        O::store(O::combine(args, left, right)?, total);
    }
    if !rest.is_empty() {
        let total = folded::<O>(args, nth::<O>(rest, 0), &rest[O::SIZE..])?;
        O::store(total, &mut totals[(values.len() - rest.len()) / 4..]);
    }
    Ok(())
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn fold<O: Combine>(
    args: &O::Args<'_>,
    initial: Option<&[u8]>,
    segments: Segments<'_>,
    mut values: &[u8],
    totals: &mut [u8],
) -> Checked {
    for (index, total) in totals.chunks_exact_mut(O::SIZE).enumerate() {
        let len = match segments {
            Segments::OfLength(len) => len,
            Segments::Between(offsets) => (offsets[index + 1] - offsets[index]) as usize,
        };
        let segment;
        (segment, values) = values.split_at(len * O::SIZE);
        let (first, rest) = match initial {
            Some(initial) => (initial, segment),
            None => segment.split_at(O::SIZE),
        };
        O::store(folded::<O>(args, O::load(first), rest)?, total);
    }
    Ok(())
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn folded<O: Combine>(args: &O::Args<'_>, mut total: O::Value, values: &[u8]) -> Checked<O::Value> {
    for value in values.chunks_exact(O::SIZE) {
        total = O::combine(args, total, O::load(value))?;
    }
    Ok(total)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn add_row<O: Combine>(args: &O::Args<'_>, row: &[u8], totals: &mut [u8]) -> Checked {
    for (total, value) in totals.chunks_exact_mut(O::SIZE).zip(row.chunks_exact(O::SIZE)) {
        O::store(O::combine(args, O::load(total), O::load(value))?, total);
    }
    Ok(())
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn scan<O: Combine>(
    args: &O::Args<'_>,
    initial: O::Value,
    are_apart: bool,
    values: &[u8],
    results: &mut [u8],
) -> Checked {
    let mut pairs = values.chunks_exact(O::SIZE).zip(results.chunks_exact_mut(O::SIZE));
    let mut running = initial;
    if are_apart && let Some((value, result)) = pairs.next() {
        running = O::load(value);
        O::store(running, result);
    }
    for (value, result) in pairs {
        running = O::combine(args, running, O::load(value))?;
        O::store(running, result);
    }
    if are_apart {
        for result in results.chunks_exact_mut(O::SIZE) {
            O::store(O::combine(args, initial, O::load(result))?, result);
        }
    }
    Ok(())
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn nth<O: Combine>(values: &[u8], index: usize) -> O::Value {
    O::load(&values[index * O::SIZE..][..O::SIZE])
}
