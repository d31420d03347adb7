//! A reduction of each run of equal keys. The runs become offsets, and the rest is that of segments.

use super::compact::compact_on_device;
use super::order::{HostWord, Order, Word};
use super::segments::{reduce_on_device, reduce_on_host};
use super::{CHUNK, Check, Number, vectorised};
use crate::backend::Algorithm;
use crate::backend::cpu::operator::Segments;
use crate::buffer::{Region, RegionMut};
use crate::kernel::Argument::{Read, Write};
use crate::kernel::{Input, Template, Uniforms};
use crate::reduction::Operator;
use crate::{AsBuffer, AsBufferMut, Element, Error, Fault, MapKernel, Result, Thread};
use crate::{bytes::AlignedBytes, gpu_kernel, parallel};

/// The CPU marks the starts of runs among so many keys in one word.
const BLOCK: usize = 32;

/// Reduces the values of each run of keys that are `==`. It puts each run's first key in `unique`,
/// its total in `totals`, and their number in the one element of `count`. The rest of `unique` and
/// `totals` stays as it was. After [`sort_by_key`](super::sort_by_key), this is a *group-by*.
///
/// If there are more runs than `unique` has room for, that is a fault on the caller's line.
///
/// # Errors
///
/// If `values` is not as long as `keys`, `totals` is not as long as `unique`, `count` does not have
/// one element, or the contexts differ.
#[track_caller]
pub fn reduce_by_key<K: Number, T: Element>(
    keys: &impl AsBuffer<K>,
    values: &impl AsBuffer<T>,
    op: &impl MapKernel<(T, T), T>,
    unique: &mut impl AsBufferMut<K>,
    totals: &mut impl AsBufferMut<T>,
    count: &mut impl AsBufferMut<u32>,
) -> Result<()> {
    let _algorithm = Algorithm::enter("reduce_by_key");
    let (check, len) = Check::first("keys", keys.region())?;
    check.len("values", values.region(), len)?;
    check.len("totals", totals.region(), check.buffer("unique", unique.region())?)?;
    check.len("count", count.region(), 1)?;
    let (op, inputs) = (Operator::of(op, check.0)?, [keys.region(), values.region()]);
    let queue = if op.has_loops_on(check.0) { queue_on_host } else { queue_on_device };
    let (unique, totals) = (unique.region_mut(), totals.region_mut());
    count.region_mut().replace(|count| queue(K::__ORDER, inputs, &op, unique, totals, count))
}

fn queue_on_device(
    order: Order,
    [keys, values]: [Region; 2],
    op: &Operator,
    unique: RegionMut,
    totals: RegionMut,
    mut count: RegionMut,
) -> Result<()> {
    let (context, len, room) = (&keys.buffer.context, keys.len(), unique.as_region().len());
    let (mut are_starts, mut offsets) =
        (context.temporary(len, 1)?, context.temporary(len + 1, 4)?);
    let (find_starts, take_keys) = with_word!(W of keys.element_size() => {
        (Template::plain::<FindStarts<W>>(), Template::plain::<TakeKeys<W>>())
    });
    let uniforms = Uniforms::default().with("order", order);
    find_starts.launch(
        context,
        len.max(1),
        &uniforms,
        [Read(keys), Write(are_starts.region_mut())],
    )?;
    // The segments after the last run are empty, so the host need not know how many there are.
    offsets.region_mut().fill(&(len as u32).to_le_bytes())?;
    let starts = offsets.region_mut().slice(0..len);
    compact_on_device(&Input::positions(len), are_starts.region(), starts, count.reborrow())?;
    let buffers = [Read(keys), Write(offsets.region_mut()), Write(unique), Write(count)];
    take_keys.launch(context, len.min(room).max(1), &Uniforms::default(), buffers)?;
    reduce_on_device(offsets.region().slice(0..len.min(room) + 1), values, None, op, totals)
}

#[gpu_kernel(crate = crate, __ir_only, instances(<u32>, <u64>))]
fn find_starts<W: Word>(t: Thread, order: Order, keys: &[W], are_starts: &mut [bool]) {
    if let Some(&key) = keys.get(t.index()) {
        are_starts[t.index()] = t.index() == 0 || !key.equals(keys[t.index() - 1], order);
    }
}

/// It may write `offsets` and `count` only so that its fault reaches all results.
#[gpu_kernel(crate = crate, __ir_only, instances(<u32>, <u64>))]
fn take_keys<W: Word>(
    t: Thread,
    keys: &[W],
    offsets: &mut [u32],
    unique: &mut [W],
    count: &mut [u32],
) {
    assert!(count[0] as usize <= unique.len(), "`unique` has no room for all runs of keys");
    if t.index() < count[0] as usize {
        unique[t.index()] = keys[offsets[t.index()] as usize];
    }
}

fn queue_on_host(
    order: Order,
    inputs @ [keys, _]: [Region; 2],
    op: &Operator,
    unique: RegionMut,
    totals: RegionMut,
    count: RegionMut,
) -> Result<()> {
    let (key_size, room) = (keys.element_size(), keys.len().min(unique.as_region().len()));
    let mut offsets = keys.buffer.context.temporary(room + 1, 4)?;
    let outputs = [unique, totals, count, offsets.region_mut()];
    op.queue("reduce_by_key", inputs, outputs, move |loops, [keys, values], outputs| {
        let [unique, totals, count, offsets] = outputs;
        let offsets = bytemuck::cast_slice_mut(offsets);
        let runs = with_word!(W of key_size => {
            find_runs::<W>(order, bytemuck::cast_slice(keys), bytemuck::cast_slice_mut(unique), offsets)?
        });
        count.copy_from_slice(&(runs as u32).to_le_bytes());
        reduce_on_host(loops, Segments::Between(offsets), values, None, &mut totals[..runs * loops.size()])
    })
}

/// Gives how many there are.
fn find_runs<W: HostWord>(
    order: Order,
    keys: &[W],
    mut unique: &mut [W],
    mut offsets: &mut [u32],
) -> Result<usize> {
    let mut marks = AlignedBytes::zeroed(keys.len().div_ceil(BLOCK) * size_of::<u32>())?;
    let marks: &mut [u32] = bytemuck::cast_slice_mut(&mut marks);
    let counts = parallel::map(marks.chunks_mut(CHUNK / BLOCK).enumerate(), |(chunk, marks)| {
        vectorised(
            #[inline(always)]
            || match order.is_float() {
                true => mark_starts(Order::FLOAT, keys, chunk * CHUNK, marks),
                false => mark_starts(Order::UNSIGNED, keys, chunk * CHUNK, marks),
            },
        )
    })?;
    let runs = counts.iter().sum();
    if runs > unique.len() {
        let fault = Fault::new("`unique` has no room for all runs of keys", "", 0, 0);
        return Err(Error::Fault(fault));
    }
    offsets[runs] = keys.len() as u32;
    let parts =
        marks.chunks(CHUNK / BLOCK).zip(counts).enumerate().filter_map(|(chunk, (marks, len))| {
            Some((
                chunk * CHUNK,
                marks,
                unique.split_off_mut(..len)?,
                offsets.split_off_mut(..len)?,
            ))
        });
    parallel::try_for_each(parts, |(first, marks, unique, offsets)| {
        vectorised(
            #[inline(always)]
            || list_starts(first as u32, marks, offsets),
        );
        unique.iter_mut().zip(offsets).for_each(|(key, start)| *key = keys[*start as usize]);
        Ok(())
    })?;
    Ok(runs)
}

/// Sets a bit for each key from `first` on that starts a run, and counts them.
#[inline(always)]
fn mark_starts<W: HostWord>(order: Order, keys: &[W], first: usize, marks: &mut [u32]) -> usize {
    for (mark, start) in marks.iter_mut().zip((first..).step_by(BLOCK)) {
        let window =
            keys.get(start.wrapping_sub(1)..).and_then(<[W]>::first_chunk::<{ BLOCK + 1 }>);
        let bit = |at: usize, is_start: bool| u32::from(is_start) << at;
        *mark = match window {
            Some(keys) => {
                (0..BLOCK).fold(0, |all, at| all | bit(at, !keys[at + 1].equals(keys[at], order)))
            }
            None => (start..keys.len().min(start + BLOCK))
                .map(|at| bit(at - start, at == 0 || !keys[at].equals(keys[at - 1], order)))
                .sum(),
        };
    }
    marks.iter().map(|mark| mark.count_ones() as usize).sum()
}

#[inline(always)]
fn list_starts(first: u32, marks: &[u32], offsets: &mut [u32]) {
    let mut next = 0;
    for (block, &mark) in (0u32..).zip(marks) {
        let (start, end, mut bits) =
            (first + block * BLOCK as u32, next + mark.count_ones() as usize, mark);
        // Four at a time, the loop's length seldom varies. The next block overwrites the extra ones.
        for place in (next..end).step_by(4) {
            for place in place..place + 4 {
                if let Some(offset) = offsets.get_mut(place) {
                    *offset = start.wrapping_add(bits.trailing_zeros());
                }
                bits &= bits.wrapping_sub(1);
            }
        }
        next = end;
    }
}
