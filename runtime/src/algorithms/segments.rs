//! A reduction of each of many stretches, be they empty or huge.
//!
//! A GPU first builds a *pyramid*: the total of every 8 values, of every 8 of those, and so on, where
//! they lie within one segment. A thread then covers its segment with the few largest that fit.

use super::tile::fold_run;
use super::{CHUNK, Check, identity_bytes};
use crate::backend::Algorithm;
use crate::backend::cpu::operator::{Combining, Loops, Segments};
use crate::buffer::{Region, RegionMut};
use crate::kernel::Argument::{Read, Write};
use crate::kernel::Uniforms;
use crate::kernel::stand_ins::{Value, combine};
use crate::reduction::Operator;
use crate::reduction::host::{self, Leaves, Tree};
use crate::reduction::tiles::RUN;
use crate::{AsBuffer, AsBufferMut, Element, Error, Fault, MapKernel, Result, Thread};
use crate::{gpu, gpu_kernel, kernel::Template, parallel};

/// From this length on, the CPU is faster with a tree than with a loop.
const LONG: usize = 256;
/// Of the pyramid over 2³² values, counting those.
#[gpu(crate = crate)]
const LEVELS: usize = 11;

/// Reduces `values[offsets[i]..offsets[i + 1]]` into `totals[i]`, as [`reduce`](super::reduce)
/// does, in groups that are the same in every run on one device.
///
/// An offset that is past the values, or less than the one before it, is a fault on the caller's line.
///
/// # Errors
///
/// If `offsets` is not one longer than `totals`, or the contexts differ.
#[track_caller]
pub fn reduce_segments<T: Element>(
    offsets: &impl AsBuffer<u32>,
    values: &impl AsBuffer<T>,
    identity: T,
    op: &impl MapKernel<(T, T), T>,
    totals: &mut impl AsBufferMut<T>,
) -> Result<()> {
    let _algorithm = Algorithm::enter("reduce_segments");
    let (offsets, values) = (offsets.region(), values.region());
    let (check, len) = Check::first("values", values)?;
    check.len("totals", totals.region(), check.buffer("offsets", offsets)?.saturating_sub(1))?;
    let (identity, op) = (identity_bytes(identity)?, Operator::of(op, check.0)?);
    totals.region_mut().replace(|totals| {
        if !op.has_loops_on(check.0) {
            return reduce_on_device(offsets, values, Some(&identity), &op, totals);
        }
        op.queue(
            "reduce_segments",
            [offsets, values],
            [totals],
            move |loops, [offsets, values], [totals]| {
                let offsets = bytemuck::cast_slice(offsets);
                check_on_host(offsets, len)?;
                reduce_on_host(loops, Segments::Between(offsets), values, Some(&identity), totals)
            },
        )
    })
}

/// Without `initial`, the total of an empty segment stays as it was.
pub(super) fn reduce_on_device(
    offsets: Region,
    values: Region,
    initial: Option<&[u8]>,
    op: &Operator,
    totals: RegionMut,
) -> Result<()> {
    let (context, len) = (&values.buffer.context, values.len());
    let mut pyramid = context.temporary(level_start(len, LEVELS as u32), op.size())?;
    // It takes the pyramid only to pass a fault on to all that follows.
    let (uniforms, buffers) =
        (Uniforms::default().with("len", len), [Read(offsets), Write(pyramid.region_mut())]);
    Template::new::<CheckOffsets>(op.element).launch(context, offsets.len(), &uniforms, buffers)?;
    for level in (1..LEVELS as u32).filter(|level| len >> (3 * level) > 0) {
        let uniforms = Uniforms::default().with("level", level);
        let buffers = [Read(offsets), Read(values), Write(pyramid.region_mut())];
        op.template::<BuildLevel>().launch(context, len >> (3 * level), &uniforms, buffers)?;
    }
    let (grid, uniforms) =
        (offsets.len().max(1), Uniforms::default().with_initial(op.element, initial));
    let buffers = [Read(offsets), Read(values), Read(pyramid.region()), Write(totals)];
    op.template::<FoldSegments>().launch(context, grid, &uniforms, buffers)
}

/// Where a level starts in the pyramid over `len` values, which are level 0 and not in it.
#[gpu(crate = crate)]
fn level_start(len: usize, level: u32) -> usize {
    // The sum of `len >> 3`, `len >> 6` and so on, for which this leaves room.
    (len - (len >> (3 * (level - 1)))).div_ceil(RUN - 1) + level as usize
}

#[gpu_kernel(crate = crate, __ir_only)]
fn check_offsets(t: Thread, len: usize, offsets: &[u32], _pyramid: &mut [Value]) {
    let offset = offsets[t.index()];
    assert!(offset as usize <= len, "an offset is past the end of `values`");
    assert!(offsets[t.index().max(1) - 1] <= offset, "an offset is less than the one before it");
}

fn check_on_host(offsets: &[u32], len: usize) -> Result<()> {
    let is_wrong = |at: usize| offsets[at] as usize > len || offsets[at.max(1) - 1] > offsets[at];
    let is_sorted = |chunk: &[u32]| chunk.is_sorted() && chunk[chunk.len() - 1] as usize <= len;
    let overlapping =
        (0..offsets.len()).step_by(CHUNK).map(|at| &offsets[at..offsets.len().min(at + CHUNK + 1)]);
    if !parallel::map(overlapping, is_sorted)?.contains(&false) {
        return Ok(());
    }
    let index = (0..offsets.len()).position(is_wrong).unwrap_or(0);
    let message = match offsets[index] as usize > len {
        true => "an offset is past the end of `values`",
        false => "an offset is less than the one before it",
    };
    Err(Error::Fault(Fault::new(message, "", 0, index)))
}

#[gpu_kernel(crate = crate, __ir_only)]
fn build_level(t: Thread, level: u32, offsets: &[u32], values: &[Value], pyramid: &mut [Value]) {
    let (start, end) = (t.index() << (3 * level), (t.index() + 1) << (3 * level));
    let mut before = 0;
    for bit in (0..=offsets.len().max(1).ilog2()).rev() {
        let further = before + (1 << bit);
        if offsets.get(further - 1).is_some_and(|&offset| offset as usize <= start) {
            before = further;
        }
    }
    if before > 0 && offsets.get(before).is_some_and(|&next| end <= next as usize) {
        let below = if level > 1 { level_start(values.len(), level - 1) } else { 0 };
        let child = |index: usize| match level {
            1 => values[start + index],
            _ => pyramid[below + t.index() * RUN + index],
        };
        pyramid[level_start(values.len(), level) + t.index()] = fold_run(RUN, child);
    }
}

#[gpu_kernel(crate = crate, __ir_only)]
fn fold_segments(
    t: Thread,
    has_initial: bool,
    initial: Value,
    offsets: &[u32],
    values: &[Value],
    pyramid: &[Value],
    totals: &mut [Value],
) {
    let Some(&end) = offsets.get(t.index() + 1) else { return };
    let (mut at, mut total, mut has_total) = (offsets[t.index()], initial, has_initial);
    for _ in 0..2 * RUN * LEVELS {
        if at >= end {
            break;
        }
        let level = at.trailing_zeros().min((end - at).ilog2()) / 3;
        let next = match level {
            0 => values[at as usize],
            _ => pyramid[level_start(values.len(), level) + (at >> (3 * level)) as usize],
        };
        total = if has_total { combine(total, next) } else { next };
        (at, has_total) = (at + (1 << (3 * level)), true);
    }
    if has_total {
        totals[t.index()] = total;
    }
}

/// The segments are in order and within the values. Without `initial`, none is empty.
pub(super) fn reduce_on_host(
    loops: &Loops,
    segments: Segments,
    values: &[u8],
    initial: Option<&[u8]>,
    totals: &mut [u8],
) -> Result<()> {
    let (size, count) = (loops.size(), totals.len() / loops.size());
    let start = |segment: usize| match segments {
        Segments::OfLength(len) => segment * len,
        Segments::Between(offsets) => offsets[segment] as usize,
    };
    let (mut first, mut rest) = (0, totals);
    let batches = std::iter::from_fn(|| {
        let weight = |end: usize| start(end) - start(first) + end - first;
        let mut len = (count - first).min(CHUNK);
        while len > 1 && weight(first + len) > CHUNK {
            len /= 2;
        }
        first += len;
        Some((first - len..first, rest.split_off_mut(..len * size).filter(|_| len > 0)?))
    });
    parallel::try_for_each_watched(batches, |(batch, totals), is_unwanted| {
        let (first, len) = (start(batch.start), start(batch.end) - start(batch.start));
        let values = &values[first * size..][..len * size];
        if len > CHUNK {
            return host::reduce(loops, Leaves::Stored(values), len, initial, totals);
        }
        let fold = |first: usize, values, totals: &mut [u8]| {
            let segments = match segments {
                Segments::Between(offsets) => Segments::Between(&offsets[first..]),
                even => even,
            };
            loops.combine(Combining::Fold { initial, segments, values, totals }, is_unwanted)
        };
        if len < LONG * batch.len() || loops.is_exact() {
            return fold(batch.start, values, totals);
        }
        let mut tree = Tree::new(loops, len, is_unwanted)?;
        batch.zip(totals.chunks_exact_mut(size)).try_for_each(|(segment, total)| {
            match start(segment) - first..start(segment + 1) - first {
                items if items.is_empty() => fold(segment, &[], total),
                items => tree.reduce(Leaves::Stored(values), items, initial, total),
            }
        })
    })
}
