//! A stable merge sort with the user's comparison.
//!
//! A merge is cut into parts by searching for how many elements of each side lie before a part. If
//! two searches contradict each other, the order is not total.

use crate::algorithms::{CHUNK, Check, tile::striped};
use crate::backend::Algorithm;
use crate::backend::cpu::operator::{Comparing, Loops};
use crate::buffer::{RegionMut, pieces};
use crate::kernel::Argument::{Read, Write};
use crate::kernel::stand_ins::{Value, input, precedes};
use crate::kernel::{Input, Uniforms};
use crate::reduction::Operator;
use crate::reduction::tiles::{RUN, group_size};
use crate::{AsBufferMut, Element, MapKernel, Result, Thread, gpu_kernel, parallel};
use round::Round;
use std::cmp::Ordering;

/// Sorts `values` as [`slice::sort_by`] does: those that `compare` finds equal keep their order.
///
/// If that is no total order, the values end in any order, or there is a fault on the caller's line.
///
/// # Errors
///
/// If the contexts differ, or the device has no room for a second copy.
#[track_caller]
pub fn sort_by<T: Element>(
    values: &mut impl AsBufferMut<T>,
    compare: &impl MapKernel<(T, T), Ordering>,
) -> Result<()> {
    let _algorithm = Algorithm::enter("sort_by");
    let context = Check::first("values", values.region())?.0.0.clone();
    sort_any(values.region_mut(), &Operator::of(compare, &context)?)
}

fn sort_any(mut values: RegionMut, compare: &Operator) -> Result<()> {
    let (context, len) = (&values.buffer.context.clone(), values.as_region().len());
    let mut spare = context.temporary(len, compare.size())?;
    if compare.has_loops_on(context) {
        return compare.queue(
            "sort_by",
            [],
            [values, spare.region_mut()],
            |loops, [], [values, spare]| {
                sort_on_host(loops, values, spare, false, parallel::threads().next_power_of_two())
            },
        );
    }
    if compare.is_bulky() {
        let round = Round { len, run: 1, keep: len };
        let has_moved = merge_tiles(round, compare, values.reborrow(), spare.region_mut())?;
        return if has_moved { values.copy_from(spare.region()) } else { Ok(()) };
    }
    let tile = sort_tiles_of(&Input::of(values.as_region()), len, compare, spare.region_mut())?;
    if !merge_tiles(
        Round { len, run: tile, keep: len },
        compare,
        spare.region_mut(),
        values.reborrow(),
    )? {
        values.copy_from(spare.region())?;
    }
    Ok(())
}

/// Gives the length of the runs that it made, of which `sorted` has the first `keep` each.
pub(super) fn sort_tiles_of(
    values: &Input,
    keep: usize,
    compare: &Operator,
    sorted: RegionMut,
) -> Result<usize> {
    let context = sorted.buffer.context.clone();
    let (tile, uniforms) = (tile_len(&context, compare), Uniforms::default());
    let uniforms = uniforms.with("len", values.len).with("keep", keep.max(1));
    let template = compare.template::<SortTiles>().with_input(values, RUN);
    let grid = values.len.div_ceil(tile).max(1) * tile / RUN;
    template.with_group(tile / RUN, 2 * tile).launch(&context, grid, &uniforms, [Write(sorted)])?;
    Ok(tile)
}

pub(super) fn tile_len(context: &crate::ComputeContext, compare: &Operator) -> usize {
    RUN * group_size(context, compare.size(), |threads| 2 * threads * RUN)
}

/// Merges the runs in `from` until one is left. Gives whether that is in `to`.
pub(super) fn merge_tiles(
    round: Round,
    compare: &Operator,
    from: RegionMut,
    mut to: RegionMut,
) -> Result<bool> {
    if round.run >= round.len {
        return Ok(false);
    }
    let (uniforms, buffers) =
        (Uniforms::default().with("round", round), [Read(from.as_region()), Write(to.reborrow())]);
    compare.template::<MergeRuns>().launch(
        &from.buffer.context,
        round.parts(),
        &uniforms,
        buffers,
    )?;
    Ok(!merge_tiles(Round { run: round.run.saturating_mul(2), ..round }, compare, to, from)?)
}

#[crate::gpu(crate = crate)]
pub(super) mod round {
    use super::{RUN, Value, precedes};

    /// Merges pairs of sorted runs, each of which stands for `run` of `len` elements. Only the first
    /// `keep` of a run are stored.
    #[derive(Clone, Copy)]
    pub struct Round {
        pub len: usize,
        pub run: usize,
        pub keep: usize,
    }

    impl Round {
        /// Each has up to `RUN` merged elements.
        pub fn parts(self) -> usize {
            self.len.div_ceil(2 * self.run) * self.merged_len().div_ceil(RUN)
        }

        fn merged_len(self) -> usize {
            (2 * self.run).min(self.keep)
        }

        pub fn merge(self, part: usize, from: &[Value], to: &mut [Value]) {
            let (stored, parts) = (self.run.min(self.keep), self.merged_len().div_ceil(RUN));
            let (pair, start) = (part / parts, part % parts * RUN);
            let len = |run: usize| self.len.saturating_sub(run * self.run).min(stored);
            let (left_len, right_len) = (len(2 * pair), len(2 * pair + 1));
            let end = (start + RUN).min(left_len + right_len).min(self.keep);
            if start >= end {
                return;
            }
            let left = |index: usize| from[2 * pair * stored + index];
            let right = |index: usize| from[(2 * pair + 1) * stored + index];
            let from_left = |count: usize| {
                let (mut least, mut most) = (count.saturating_sub(right_len), count.min(left_len));
                for _ in 0..usize::BITS - stored.leading_zeros() {
                    let middle = (least + most) / 2;
                    if least < most && precedes(right(count - 1 - middle), left(middle)) {
                        most = middle;
                    } else if least < most {
                        least = middle + 1;
                    }
                }
                least
            };
            let (mut taken, left_end) = (from_left(start), from_left(end));
            let is_total = taken <= left_end && left_end - taken <= end - start;
            assert!(is_total, "the comparison is not a total order");
            for place in start..end {
                let (has_left, has_right) = (taken < left_end, place - taken < end - left_end);
                let mut next = if has_left { left(taken) } else { right(place - taken) };
                if has_left && has_right && precedes(right(place - taken), next) {
                    next = right(place - taken);
                } else if has_left {
                    taken += 1;
                }
                to[pair * self.merged_len() + place] = next;
            }
        }
    }
}

/// `shared` has room for two tiles.
#[gpu_kernel(crate = crate, __ir_only)]
fn sort_tiles(
    t: Thread,
    len: usize,
    keep: usize,
    sorted: &mut [Value],
    #[shared] shared: &mut [Value],
) {
    let (threads, tile) = (t.group_size().x, t.group_size().x * RUN);
    let first = t.group_index() * tile;
    let len = len.saturating_sub(first).min(tile);
    let (mut from, mut to) = shared.split_at_mut(tile);
    for position in (0..RUN).map(|round| striped(t, round)) {
        if position < len {
            from[position] = input(first + position);
        }
    }
    for level in 0..tile.ilog2() {
        t.barrier();
        let round = Round { len, run: 1 << level, keep };
        for turn in 0..round.parts().div_ceil(threads) {
            round.merge(striped(t, turn), from, to);
        }
        (from, to) = (to, from);
    }
    t.barrier();
    for position in (0..RUN).map(|round| striped(t, round)) {
        if position < len.min(keep) {
            sorted[t.group_index() * tile.min(keep) + position] = from[position];
        }
    }
}

#[gpu_kernel(crate = crate, __ir_only)]
fn merge_runs(t: Thread, round: Round, from: &[Value], to: &mut [Value]) {
    round.merge(t.index(), from, to);
}

/// It cuts the work into `shares`.
fn sort_on_host(
    loops: &Loops,
    values: &mut [u8],
    spare: &mut [u8],
    ends_in_spare: bool,
    shares: usize,
) -> Result<()> {
    let (size, len) = (loops.size(), values.len() / loops.size());
    if shares == 1 || len <= CHUNK / 8 {
        return loops.compare(Comparing::Sort { values, spare, ends_in_spare }, &|| false);
    }
    let half = len.div_ceil(2) * size;
    parallel::try_for_each(
        values.chunks_mut(half).zip(spare.chunks_mut(half)),
        |(values, spare)| sort_on_host(loops, values, spare, !ends_in_spare, shares / 2),
    )?;
    let (from, mut to) = if ends_in_spare { (values, spare) } else { (spare, values) };
    let (mut left, mut right) = from.split_at(half);
    let mut parts = Vec::new();
    for len in pieces(0..len, len.div_ceil(shares)).map(|part| part.len()) {
        // Each search is within what is left, so none can contradict another.
        let mut taken = 0;
        loops.compare(Comparing::Split { left, right, len, from_left: &mut taken }, &|| false)?;
        let sides = left.split_off(..taken * size).zip(right.split_off(..(len - taken) * size));
        parts.extend(sides.zip(to.split_off_mut(..len * size)));
    }
    parallel::try_for_each_watched(parts.into_iter(), |((left, right), merged), is_unwanted| {
        loops.compare(Comparing::Merge { left, right, merged }, is_unwanted)
    })
}
