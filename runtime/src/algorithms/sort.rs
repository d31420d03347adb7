//! A stable radix sort, from the lowest digit up.
//!
//! Each pass counts the digits in every tile, scans those counts, and moves the tiles. A tile is
//! first ordered in shared memory, so that it is stored in long runs.

use super::fold::{Order, WrappingSum};
use super::tile::{PER_THREAD, Staged, THREADS, TILE, Terms};
use super::tile::{blocked, scan_threads, spaced, striped, tile_count};
use super::{Check, Number, WordsMut, host, scan::scan, words_mut};
use crate::backend::Algorithm;
use crate::fallible;
use crate::{AsBufferMut, Result, Thread, gpu, gpu_kernel};
use rayon::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

#[gpu(crate = crate)]
const DIGITS: usize = 16;
/// Copies of each counter, so that neighbouring threads do not wait for each other.
#[gpu(crate = crate)]
const COPIES: usize = 32;

/// Sorts `keys` upwards. Floats are in the order of [`f32::total_cmp`].
///
/// # Errors
///
/// If the device has no room for a second copy.
pub fn sort<T: Number>(keys: &mut impl AsBufferMut<T>) -> Result<()> {
    let _algorithm = Algorithm::enter("sort");
    let (mut keys, order) = (words_mut(keys), T::__ORDER);
    let context = keys.context().clone();
    Check(&context).buffer("keys", &keys)?;
    if host::has_libraries(&context) {
        return host::queue("sort", [], [keys], move |[], [keys]| {
            keys.par_iter_mut().for_each(|bits| *bits = order.key(*bits));
            keys.par_sort_unstable();
            keys.par_iter_mut().for_each(|key| *key = order.bits(*key));
        });
    }
    radix_sort(order, keys.slice_mut(..), context.temporary(0)?.slice_mut(..))
}

/// Like [`sort`], and moves each value with its key. Values with equal keys keep their order.
///
/// To sort anything else, give its indices as the values.
///
/// # Errors
///
/// As for [`sort`], or if the lengths or the contexts differ.
pub fn sort_by_key<K: Number, V: Number>(
    keys: &mut impl AsBufferMut<K>,
    values: &mut impl AsBufferMut<V>,
) -> Result<()> {
    let _algorithm = Algorithm::enter("sort_by_key");
    let (keys, values, order) = (words_mut(keys), words_mut(values), K::__ORDER);
    let check = Check(keys.context());
    check.len("values", &values, check.buffer("keys", &keys)?)?;
    if host::has_libraries(keys.context()) {
        let mut rows = fallible::with_capacity(keys.len())?;
        return host::queue("sort", [], [keys, values], move |[], [keys, values]| {
            let row = |(at, (&bits, &value))| [order.key(bits), at as u32, value];
            keys.par_iter().zip(&*values).enumerate().map(row).collect_into_vec(&mut rows);
            // The position keeps the order of equals. A stable sort would allocate, and might abort.
            rows.par_sort_unstable_by_key(|&[key, at, _]| u64::from(key) << 32 | u64::from(at));
            keys.par_iter_mut().zip(values).zip(rows).for_each(|((bits, value), row)| {
                (*bits, *value) = (order.bits(row[0]), row[2]);
            });
        });
    }
    radix_sort(order, keys, values)
}

/// `values` may be empty.
fn radix_sort(order: Order, mut keys: WordsMut<'_>, mut values: WordsMut<'_>) -> Result<()> {
    let (context, tiles) = (&keys.context().clone(), tile_count(keys.len()));
    let (mut spare_keys, mut spare_values) =
        (context.temporary(keys.len())?, context.temporary(values.len())?);
    let (mut counts, mut starts) =
        (context.temporary(tiles * DIGITS)?, context.temporary(tiles * DIGITS)?);
    let mut from = [keys.slice_mut(..), values.slice_mut(..)];
    let mut to = [spare_keys.slice_mut(..), spare_values.slice_mut(..)];
    // The number of passes is even, so the last one ends in the caller's buffers.
    for shift in (0..u32::BITS).step_by(DIGITS.ilog2() as usize) {
        let (grid, [keys, values], [new_keys, new_values]) = (tiles * THREADS, &from, &mut to);
        CountDigits::new(context).launch(grid, order, shift, keys, &mut *counts)?;
        scan(WrappingSum, counts.slice(..), starts.slice_mut(..), false)?;
        let kernel = MoveTiles::new(context);
        kernel.launch(grid, order, shift, &*starts, keys, values, new_keys, new_values)?;
        std::mem::swap(&mut from, &mut to);
    }
    Ok(())
}

#[gpu(crate = crate)]
fn digit(key: u32, shift: u32) -> usize {
    (key >> shift) as usize % DIGITS
}

/// `counts` has a row of all tiles for each digit.
#[gpu_kernel(crate = crate, workgroup_size(THREADS))]
fn count_digits(
    t: Thread,
    order: Order,
    shift: u32,
    keys: &[u32],
    counts: &mut [u32],
    #[shared] counters: &[AtomicU32; DIGITS * COPIES],
) {
    let own = t.local_index();
    for round in 0..PER_THREAD {
        if let Some(&bits) = keys.get(t.group_index() * TILE + striped(t, round)) {
            counters[digit(order.key(bits), shift) * COPIES + own % COPIES].fetch_add(1, Relaxed);
        }
    }
    t.barrier();
    if own < DIGITS {
        let copy = |index: usize| counters[own * COPIES + (index + own) % COPIES].load(Relaxed);
        counts[own * t.group_count().x + t.group_index()] = (0..COPIES).map(copy).sum();
    }
}

/// Where a thread's count of a digit is, and its shift there. Two digits share each word.
#[gpu(crate = crate)]
fn counter(digit: usize, thread: usize) -> (usize, u32) {
    (spaced(digit % PER_THREAD * THREADS + thread), (digit / PER_THREAD * 16) as u32)
}

#[gpu(crate = crate)]
fn read_counter(tile: &Staged, digit: usize, thread: usize) -> usize {
    let (position, half) = counter(digit, thread);
    ((tile[position] >> half) & 0xffff) as usize
}

/// Each key's position in the tile once that is ordered by one digit. It leaves in each counter
/// the position of that thread's first key with that digit.
#[gpu(crate = crate)]
fn rank(
    t: Thread,
    digits: [usize; PER_THREAD],
    tile: &mut Staged,
    terms: &mut Terms,
) -> [usize; PER_THREAD] {
    let own = t.local_index();
    (0..PER_THREAD).for_each(|round| tile[spaced(striped(t, round))] = 0);
    let earlier = digits.map(|digit| {
        let (count, (position, half)) = (read_counter(tile, digit, own), counter(digit, own));
        tile[position] += 1 << half;
        count
    });
    t.barrier();
    let counts: [u32; PER_THREAD] = std::array::from_fn(|round| tile[spaced(blocked(t, round))]);
    let (before, all) = scan_threads::<WrappingSum>(t, counts.iter().sum(), terms);
    // The upper digits come after all of the lower ones.
    let mut running = before + ((all & 0xffff) << 16);
    for (round, count) in counts.into_iter().enumerate() {
        tile[spaced(blocked(t, round))] = running;
        running += count;
    }
    t.barrier();
    std::array::from_fn(|round| read_counter(tile, digits[round], own) + earlier[round])
}

#[gpu_kernel(crate = crate, workgroup_size(THREADS))]
#[expect(clippy::too_many_arguments)]
fn move_tiles(
    t: Thread,
    order: Order,
    shift: u32,
    starts: &[u32],
    keys: &[u32],
    values: &[u32],
    new_keys: &mut [u32],
    new_values: &mut [u32],
    #[shared] tile: &mut Staged,
    #[shared] terms: &mut Terms,
    #[shared] offsets: &mut [u32; DIGITS],
) {
    let (own, first) = (t.local_index(), t.group_index() * TILE);
    // What is past the end has the highest key, and so stays there.
    for position in (0..PER_THREAD).map(|round| striped(t, round)) {
        tile[spaced(position)] =
            keys.get(first + position).map_or(u32::MAX, |&bits| order.key(bits));
    }
    t.barrier();
    let own_keys: [u32; PER_THREAD] = std::array::from_fn(|round| tile[spaced(blocked(t, round))]);
    t.barrier();
    let ranks = rank(t, own_keys.map(|key| digit(key, shift)), tile, terms);
    if own < DIGITS {
        let start = starts[own * t.group_count().x + t.group_index()];
        offsets[own] = start.wrapping_sub(read_counter(tile, own, 0) as u32);
    }
    t.barrier();
    (0..PER_THREAD).for_each(|round| tile[spaced(ranks[round])] = own_keys[round]);
    t.barrier();
    let targets: [usize; PER_THREAD] = std::array::from_fn(|round| {
        let (position, key) = (striped(t, round), tile[spaced(striped(t, round))]);
        let target = offsets[digit(key, shift)].wrapping_add(position as u32) as usize;
        if first + position < keys.len() {
            new_keys[target] = order.bits(key);
        }
        target
    });
    if values.is_empty() {
        return;
    }
    t.barrier();
    for (round, rank) in ranks.into_iter().enumerate() {
        tile[spaced(rank)] = values.get(first + blocked(t, round)).copied().unwrap_or(0);
    }
    t.barrier();
    for (round, target) in targets.into_iter().enumerate() {
        if first + striped(t, round) < keys.len() {
            new_values[target] = tile[spaced(striped(t, round))];
        }
    }
}
