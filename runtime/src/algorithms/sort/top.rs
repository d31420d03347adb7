//! The greatest few of many. A GPU sorts positions, but keeps only the best of each merge.

use super::merge::{merge_tiles, round::Round, sort_tiles_of, tile_len};
use super::sort_positions;
use crate::algorithms::gather::gather_any;
use crate::algorithms::order::{HostWord, Order, Word};
use crate::algorithms::{CHUNK, Check, Number, takes_routines, vectorised};
use crate::buffer::{Region, RegionMut};
use crate::{AsBuffer, AsBufferMut, BufferSlice, Error, Result, gpu_kernel};
use crate::{backend::Algorithm, fallible, kernel::Input, parallel, reduction::Operator, routine};
use std::cmp::Ordering;

/// The CPU sorts all values if more than this part of them is wanted.
const MOST_SHARE: usize = 16;
/// It passes over so many values at once if none is good enough.
const BLOCK: usize = 64;

/// Puts the `best.len()` greatest of `values` in `best`, the greatest first, and their positions in
/// `indices`. The order is that of [`sort`](super::sort) backwards, but the first of equals comes first.
///
/// # Errors
///
/// If `best` is longer than `values`, `indices` is not as long as `best`, or the contexts differ.
pub fn top_k<T: Number>(
    values: &impl AsBuffer<T>,
    best: &mut impl AsBufferMut<T>,
    indices: &mut impl AsBufferMut<u32>,
) -> Result<()> {
    let (_algorithm, values) = (Algorithm::enter("top_k"), values.region());
    let (check, len) = Check::first("values", values)?;
    let wanted = check.buffer("best", best.region())?;
    if wanted > len {
        let reason = format!("`best` has {wanted} elements, but `values` has only {len}");
        return Err(Error::InvalidArgument(reason));
    }
    check.len("indices", indices.region(), wanted)?;
    if wanted > 0 {
        indices
            .region_mut()
            .replace(|indices| find_first(T::__ORDER.reversed(), values, indices))?;
    }
    gather_any(values, indices.region(), best.region_mut())
}

/// Fills `indices` with the positions of the first values in this order.
fn find_first(order: Order, values: Region, indices: RegionMut) -> Result<()> {
    let (context, size) = (&values.buffer.context, values.element_size());
    let (len, keep) = (values.len(), indices.as_region().len());
    if keep > len / MOST_SHARE {
        let mut all = context.temporary(len, 4)?;
        sort_positions(order, values, all.region_mut())?;
        return indices.copy_from(all.region().slice(0..keep));
    }
    if takes_routines(context, size) {
        return routine::queue("top_k", [values], [indices], move |[values], [indices]| {
            let indices = bytemuck::cast_slice_mut(indices);
            with_word!(W of size => select::<W>(order, bytemuck::cast_slice(values), indices))
        });
    }
    with_word!(W of size => {
        let compare = CompareAt::<W>::new(context, order, BufferSlice::of(values));
        merge_best(len, &Operator::of(&compare, context)?, indices)
    })
}

fn merge_best(len: usize, compare: &Operator, indices: RegionMut) -> Result<()> {
    let (context, keep) = (&indices.buffer.context.clone(), indices.as_region().len());
    let room = len.min(len.div_ceil(tile_len(context, compare)).saturating_mul(keep));
    let (mut from, mut to) = (context.temporary(room, 4)?, context.temporary(room, 4)?);
    let run = sort_tiles_of(&Input::positions(len), keep, compare, from.region_mut())?;
    let has_moved =
        merge_tiles(Round { len, run, keep }, compare, from.region_mut(), to.region_mut())?;
    indices.copy_from(if has_moved { &to } else { &from }.region().slice(0..keep))
}

#[gpu_kernel(crate = crate, __ir_only, instances(<u32>, <u64>))]
fn compare_at<W: Word>(left: u32, right: u32, #[uniform] order: Order, values: &[W]) -> Ordering {
    let key = |at: u32| values.get(at as usize).map_or(W::HIGHEST, |value| value.key(order));
    if key(left) < key(right) { Ordering::Less } else { Ordering::Greater }
}

fn select<W: HostWord>(order: Order, values: &[W], indices: &mut [u32]) -> Result<()> {
    let (keep, share) = (indices.len(), values.len().div_ceil(parallel::threads()).max(CHUNK));
    let candidates = parallel::map(values.chunks(share).enumerate(), |(part, values)| {
        vectorised(
            #[inline(always)]
            || candidates(order, values, part * share, keep),
        )
    })?;
    let mut all = Vec::new();
    for own in candidates {
        let own = own?;
        fallible::reserve(&mut all, own.len())?;
        all.extend(own);
    }
    all.select_nth_unstable(keep - 1);
    all[..keep].sort_unstable();
    indices.iter_mut().zip(all).for_each(|(index, (_, position))| *index = position);
    Ok(())
}

/// Keys and positions, among which are the first `keep`.
#[inline(always)]
fn candidates<W: HostWord>(
    order: Order,
    values: &[W],
    first: usize,
    keep: usize,
) -> Result<Vec<(W, u32)>> {
    let most = 2 * keep + 4 * BLOCK;
    let (mut found, mut limit) = (fallible::with_capacity(most + BLOCK)?, None);
    for (block, start) in values.chunks(BLOCK).zip((first..).step_by(BLOCK)) {
        // A later value must be better than the last of the best, and not only as good.
        let is_candidate = move |key: W| limit.is_none_or(|limit| key < limit);
        if !is_candidate(block.iter().fold(W::HIGHEST, |least, bits| least.min(bits.key(order)))) {
            continue;
        }
        let rows =
            block.iter().zip(start..).map(|(bits, position)| (bits.key(order), position as u32));
        found.extend(rows.filter(|row| is_candidate(row.0)));
        if found.len() >= most {
            limit = Some(found.select_nth_unstable(keep - 1).1.0);
            found.truncate(keep);
        }
    }
    Ok(found)
}
