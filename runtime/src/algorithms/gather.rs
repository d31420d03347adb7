//! Moves elements by their indices.

use super::{CHUNK, Check, carrier, takes_routines};
use crate::buffer::{Region, RegionMut};
use crate::kernel::Argument::{Read, Write};
use crate::kernel::{Template, Uniforms, stand_ins::Value};
use crate::{AsBuffer, AsBufferMut, Element, Error, Fault, Result, Thread, gpu_kernel};
use crate::{backend::Algorithm, bytes::with_known_size, parallel, routine};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The CPU picks a thread's own indices from so many at a time.
const BLOCK: usize = 1024;

/// Sets `gathered[i]` to `values[indices[i]]`. An index out of range is a fault on the caller's line.
///
/// # Errors
///
/// If `gathered` is not as long as `indices`, or the contexts differ.
#[track_caller]
pub fn gather<T: Element>(
    values: &impl AsBuffer<T>,
    indices: &impl AsBuffer<u32>,
    gathered: &mut impl AsBufferMut<T>,
) -> Result<()> {
    let _algorithm = Algorithm::enter("gather");
    let (check, _) = Check::first("values", values.region())?;
    check.len("gathered", gathered.region(), check.buffer("indices", indices.region())?)?;
    gather_any(values.region(), indices.region(), gathered.region_mut())
}

/// Sets `target[indices[i]]` to `values[i]`, and leaves the rest of `target` as it was. Of equal
/// indices the last wins, as in a loop. An index out of range is a fault on the caller's line.
///
/// # Errors
///
/// If `indices` is not as long as `values`, or the contexts differ.
#[track_caller]
pub fn scatter<T: Element>(
    values: &impl AsBuffer<T>,
    indices: &impl AsBuffer<u32>,
    target: &mut impl AsBufferMut<T>,
) -> Result<()> {
    let _algorithm = Algorithm::enter("scatter");
    scatter_any(values.region(), indices.region(), target.region_mut())
}

pub(super) fn gather_any(values: Region, indices: Region, gathered: RegionMut) -> Result<()> {
    let (context, size) = (&values.buffer.context, values.element_size());
    gathered.replace(|gathered| {
        if !takes_routines(context, size) {
            let (grid, buffers) =
                (indices.len().max(1), [Read(values), Read(indices), Write(gathered)]);
            let template = Template::new::<GatherValues>(&carrier(size));
            return template.launch(context, grid, &Uniforms::default(), buffers);
        }
        routine::queue(
            "gather",
            [values, indices],
            [gathered],
            move |[values, indices], [gathered]| {
                gather_on_host(size, values, bytemuck::cast_slice(indices), gathered)
            },
        )
    })
}

fn scatter_any(values: Region, indices: Region, target: RegionMut) -> Result<()> {
    let ((check, len), size) = (Check::first("values", values)?, values.element_size());
    check.len("indices", indices, len)?;
    let (context, room) = (check.0, check.buffer("target", target.as_region())?);
    if takes_routines(context, size) {
        return routine::queue(
            "scatter",
            [values, indices],
            [target],
            move |[values, indices], [target]| {
                scatter_on_host(size, values, bytemuck::cast_slice(indices), target)
            },
        );
    }
    let (mut last, none) = (context.temporary(room, 4)?, &Uniforms::default());
    last.region_mut().fill(&[0; 4])?;
    let buffers = [Read(indices), Write(last.region_mut())];
    Template::plain::<FindLast>().launch(context, len, none, buffers)?;
    let buffers = [Read(values), Read(indices), Read(last.region()), Write(target)];
    Template::new::<ScatterLast>(&carrier(size)).launch(context, len, none, buffers)
}

#[gpu_kernel(crate = crate, __ir_only)]
fn gather_values(t: Thread, values: &[Value], indices: &[u32], gathered: &mut [Value]) {
    if let Some(&index) = indices.get(t.index()) {
        gathered[t.index()] = values[index as usize];
    }
}

#[gpu_kernel(crate = crate, __ir_only)]
fn find_last(t: Thread, indices: &[u32], last: &[AtomicU32]) {
    last[indices[t.index()] as usize].fetch_max(t.index() as u32, Relaxed);
}

#[gpu_kernel(crate = crate, __ir_only)]
fn scatter_last(t: Thread, values: &[Value], indices: &[u32], last: &[u32], target: &mut [Value]) {
    let index = indices[t.index()] as usize;
    if last[index] as usize == t.index() {
        target[index] = values[t.index()];
    }
}

/// The fault of the first of `indices` that is not below `len`.
#[cold]
fn out_of_range(indices: &[u32], len: usize) -> Error {
    let position = indices.iter().position(|&index| index as usize >= len).unwrap_or(0);
    let details =
        format!("index out of bounds: the len is {len} but the index is {}", indices[position]);
    Fault::new("index out of bounds", "", 0, position).with_details(Some(details)).into()
}

fn gather_on_host(size: usize, values: &[u8], all: &[u32], gathered: &mut [u8]) -> Result<()> {
    let parts = all.chunks(CHUNK).zip(gathered.chunks_mut(CHUNK * size));
    parallel::try_for_each(parts, |(indices, gathered)| {
        let copied = match size {
            4 => gather_sized::<4>(values, indices, gathered),
            8 => gather_sized::<8>(values, indices, gathered),
            _ => with_known_size(
                size,
                #[inline(always)]
                |size| {
                    indices.iter().zip(gathered.chunks_exact_mut(size)).try_for_each(
                        |(&index, slot)| {
                            slot.copy_from_slice(values.chunks_exact(size).nth(index as usize)?);
                            Some(())
                        },
                    )
                },
            ),
        };
        copied.ok_or_else(|| out_of_range(all, values.len() / size))
    })
}

/// The fewer instructions an element takes, the more cache misses overlap.
fn gather_sized<const N: usize>(values: &[u8], indices: &[u32], gathered: &mut [u8]) -> Option<()> {
    let values = values.as_chunks::<N>().0;
    for (slot, &index) in gathered.as_chunks_mut().0.iter_mut().zip(indices) {
        *slot = *values.get(index as usize)?;
    }
    Some(())
}

/// Each thread owns a part of the target, and goes through all indices in order.
fn scatter_on_host(size: usize, values: &[u8], indices: &[u32], target: &mut [u8]) -> Result<()> {
    let room = target.len() / size;
    let highest = |chunk: &[u32]| {
        super::vectorised(
            #[inline(always)]
            || chunk.iter().fold(0, |a, &b| b.max(a)),
        )
    };
    if parallel::map(indices.chunks(CHUNK), highest)?.iter().any(|&index| index as usize >= room) {
        return Err(out_of_range(indices, room));
    }
    let share = room.div_ceil(parallel::threads().min(indices.len() / CHUNK).max(1)).max(1);
    parallel::try_for_each(target.chunks_mut(share * size).enumerate(), |(part, target)| {
        let (first, len) = ((part * share) as u32, (target.len() / size) as u32);
        let mut own = [0u16; BLOCK];
        for (indices, values) in indices.chunks(BLOCK).zip(values.chunks(BLOCK * size)) {
            // Noting every position needs no branch that depends on the index.
            let mut count = 0;
            for (position, index) in (0..).zip(indices) {
                own[count % BLOCK] = position;
                count += usize::from(index.wrapping_sub(first) < len);
            }
            with_known_size(
                size,
                #[inline(always)]
                |size| {
                    for position in own[..count].iter().copied().map(usize::from) {
                        let slot =
                            &mut target[(indices[position] - first) as usize * size..][..size];
                        slot.copy_from_slice(&values[position * size..][..size]);
                    }
                },
            );
        }
        Ok(())
    })
}
