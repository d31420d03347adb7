//! A GPU's stable radix sort of words, from the lowest digit up.
//!
//! Each pass counts the digits in every tile, scans those counts, and moves the tiles. A tile is
//! first ordered in shared memory, so that it is stored in long runs.

use crate::algorithms::order::{Order, Word};
use crate::algorithms::scan::{Ends, scan_numbers};
use crate::algorithms::tile::{
    Counts, THREADS, TILE, blocked, scan_threads, spaced, striped, tile_count,
};
use crate::kernel::Argument::{Read, Write};
use crate::kernel::{Template, Uniforms};
use crate::{Result, Thread, buffer::RegionMut, gpu, gpu_kernel, reduction::tiles::RUN};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

#[gpu(crate = crate)]
const DIGITS: usize = 16;
/// Copies of each counter, so that neighbouring threads do not wait for each other.
#[gpu(crate = crate)]
const COPIES: usize = 32;

/// A tile in shared memory, with room for `spaced` positions.
#[gpu(crate = crate)]
type Staged = [u32; TILE + TILE / 32];

/// The keys and the values have 4 bytes.
pub(super) fn sort(order: Order, keys: RegionMut, values: Option<RegionMut>) -> Result<()> {
    let (context, len) = (&keys.buffer.context.clone(), keys.as_region().len());
    let (tiles, value_count) = (tile_count(len), if values.is_some() { len } else { 0 });
    let lens = [len, value_count, 0, tiles * DIGITS, tiles * DIGITS];
    let [spare_keys, spare_values, none, counts, starts] =
        lens.map(|len| context.temporary(len, 4));
    let (mut spare_keys, mut spare_values, mut none) = (spare_keys?, spare_values?, none?);
    let (mut counts, mut starts) = (counts?, starts?);
    let (mut keys, mut values) = (keys, values);
    let mut from =
        [keys.reborrow(), values.as_mut().map_or(none.region_mut(), RegionMut::reborrow)];
    let mut to = [spare_keys.region_mut(), spare_values.region_mut()];
    // The number of passes is even, so the last one ends in the caller's buffers.
    for shift in (0..u32::BITS).step_by(DIGITS.ilog2() as usize) {
        let uniforms = &Uniforms::default().with("order", order).with("shift", shift);
        let [keys, values] = from.each_ref().map(RegionMut::as_region);
        let buffers = [Read(keys), Write(counts.region_mut())];
        Template::plain::<CountDigits>().launch(context, tiles * THREADS, uniforms, buffers)?;
        scan_numbers::<u32>(counts.region(), starts.region_mut(), Ends::Exclusive)?;
        let [new_keys, new_values] = to.each_mut().map(|region| Write(region.reborrow()));
        let buffers = [Read(starts.region()), Read(keys), Read(values), new_keys, new_values];
        Template::plain::<MoveTiles>().launch(context, tiles * THREADS, uniforms, buffers)?;
        std::mem::swap(&mut from, &mut to);
    }
    Ok(())
}

#[gpu(crate = crate)]
fn digit(key: u32, shift: u32) -> usize {
    (key >> shift) as usize % DIGITS
}

/// `counts` has a row of all tiles for each digit.
#[gpu_kernel(crate = crate, __ir_only, workgroup_size(THREADS))]
fn count_digits(
    t: Thread,
    order: Order,
    shift: u32,
    keys: &[u32],
    counts: &mut [u32],
    #[shared] counters: &[AtomicU32; DIGITS * COPIES],
) {
    let own = t.local_index();
    for round in 0..RUN {
        if let Some(&bits) = keys.get(t.group_index() * TILE + striped(t, round)) {
            counters[digit(Word::key(bits, order), shift) * COPIES + own % COPIES]
                .fetch_add(1, Relaxed);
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
    (spaced(digit % RUN * THREADS + thread), (digit / RUN * 16) as u32)
}

#[gpu(crate = crate)]
fn read_counter(tile: &Staged, digit: usize, thread: usize) -> usize {
    let (position, half) = counter(digit, thread);
    ((tile[position] >> half) & 0xffff) as usize
}

/// Each key's position in the tile once that is ordered by one digit. It leaves in each counter
/// the position of that thread's first key with that digit.
#[gpu(crate = crate)]
fn rank(t: Thread, digits: [usize; RUN], tile: &mut Staged, totals: &mut Counts) -> [usize; RUN] {
    let own = t.local_index();
    (0..RUN).for_each(|round| tile[spaced(striped(t, round))] = 0);
    let earlier = digits.map(|digit| {
        let (count, (position, half)) = (read_counter(tile, digit, own), counter(digit, own));
        tile[position] += 1 << half;
        count
    });
    t.barrier();
    let counts: [u32; RUN] = std::array::from_fn(|round| tile[spaced(blocked(t, round))]);
    let (before, all) = scan_threads(t, counts.iter().sum(), totals);
    // The upper digits come after all of the lower ones.
    let mut running = before + ((all & 0xffff) << 16);
    for (round, count) in counts.into_iter().enumerate() {
        tile[spaced(blocked(t, round))] = running;
        running += count;
    }
    t.barrier();
    std::array::from_fn(|round| read_counter(tile, digits[round], own) + earlier[round])
}

#[gpu_kernel(crate = crate, __ir_only, workgroup_size(THREADS))]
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
    #[shared] totals: &mut Counts,
    #[shared] offsets: &mut [u32; DIGITS],
) {
    let (own, first) = (t.local_index(), t.group_index() * TILE);
    // What is past the end has the highest key, and so stays there.
    for position in (0..RUN).map(|round| striped(t, round)) {
        tile[spaced(position)] =
            keys.get(first + position).map_or(u32::MAX, |&bits| Word::key(bits, order));
    }
    t.barrier();
    let own_keys: [u32; RUN] = std::array::from_fn(|round| tile[spaced(blocked(t, round))]);
    t.barrier();
    let ranks = rank(t, own_keys.map(|key| digit(key, shift)), tile, totals);
    if own < DIGITS {
        let start = starts[own * t.group_count().x + t.group_index()];
        offsets[own] = start.wrapping_sub(read_counter(tile, own, 0) as u32);
    }
    t.barrier();
    (0..RUN).for_each(|round| tile[spaced(ranks[round])] = own_keys[round]);
    t.barrier();
    let targets: [usize; RUN] = std::array::from_fn(|round| {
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
