//! Keeps some elements and closes the gaps.

use super::scan::{Ends, scan_numbers};
use super::tile::{Counts, THREADS, TILE, blocked, scan_threads, tile_count};
use super::{CHUNK, Check, carrier, takes_routines};
use crate::buffer::{Region, RegionMut};
use crate::kernel::Argument::{Read, Write};
use crate::kernel::stand_ins::{Value, input};
use crate::kernel::{Input, Template, Uniforms};
use crate::{AsBuffer, AsBufferMut, Element, Result, Thread, gpu, gpu_kernel};
use crate::{backend::Algorithm, bytes::with_known_size, parallel, reduction::tiles::RUN, routine};

/// Copies the values whose flag is set to the start of `kept`, in order, and puts their number in
/// the one element of `count`. The rest of `kept` stays as it was.
///
/// # Errors
///
/// If `flags` or `kept` is not as long as `values`, `count` does not have one element, or the
/// contexts differ.
pub fn compact<T: Element>(
    values: &impl AsBuffer<T>,
    flags: &impl AsBuffer<bool>,
    kept: &mut impl AsBufferMut<T>,
    count: &mut impl AsBufferMut<u32>,
) -> Result<()> {
    let _algorithm = Algorithm::enter("compact");
    compact_any(values.region(), flags.region(), kept.region_mut(), count.region_mut())
}

fn compact_any(values: Region, flags: Region, kept: RegionMut, count: RegionMut) -> Result<()> {
    let ((check, len), size) = (Check::first("values", values)?, values.element_size());
    check.len("flags", flags, len)?;
    check.len("kept", kept.as_region(), len)?;
    check.len("count", count.as_region(), 1)?;
    count.replace(|count| {
        if !takes_routines(check.0, size) {
            return compact_on_device(&Input::of(values), flags, kept, count);
        }
        routine::queue(
            "compact",
            [values, flags],
            [kept, count],
            move |[values, flags], [kept, count]| {
                count.copy_from_slice(
                    &(compact_on_host(size, values, flags, kept)? as u32).to_le_bytes(),
                );
                Ok(())
            },
        )
    })
}

pub(super) fn compact_on_device(
    values: &Input,
    flags: Region,
    kept: RegionMut,
    count: RegionMut,
) -> Result<()> {
    let (context, tiles, none) =
        (&flags.buffer.context, tile_count(values.len), &Uniforms::default());
    let (mut counts, mut starts) = (context.temporary(tiles, 4)?, context.temporary(tiles, 4)?);
    let buffers = [Read(flags), Write(counts.region_mut())];
    Template::plain::<CountKept>().launch(context, tiles * THREADS, none, buffers)?;
    scan_numbers::<u32>(counts.region(), starts.region_mut(), Ends::Exclusive)?;
    let move_kept = Template::new::<MoveKept>(&carrier(kept.as_region().element_size()));
    let buffers = [Read(flags), Read(starts.region()), Write(kept), Write(count)];
    move_kept.with_input(values, RUN).launch(context, tiles * THREADS, none, buffers)
}

/// The thread's positions whose flag is set.
#[gpu(crate = crate)]
fn flagged(t: Thread, flags: &[bool]) -> impl Iterator<Item = usize> {
    let positions = (0..RUN).map(move |round| t.group_index() * TILE + blocked(t, round));
    positions.filter(|&position| flags.get(position) == Some(&true))
}

#[gpu_kernel(crate = crate, __ir_only, workgroup_size(THREADS))]
fn count_kept(t: Thread, flags: &[bool], counts: &mut [u32], #[shared] shared: &mut Counts) {
    let (_, all) = scan_threads(t, flagged(t, flags).count() as u32, shared);
    if t.local_index() == 0 {
        counts[t.group_index()] = all;
    }
}

#[gpu_kernel(crate = crate, __ir_only, workgroup_size(THREADS))]
fn move_kept(
    t: Thread,
    flags: &[bool],
    starts: &[u32],
    kept: &mut [Value],
    count: &mut [u32],
    #[shared] shared: &mut Counts,
) {
    let (before, all) = scan_threads(t, flagged(t, flags).count() as u32, shared);
    let start = starts[t.group_index()];
    for (to, from) in ((start + before) as usize..).zip(flagged(t, flags)) {
        kept[to] = input(from);
    }
    if t.index() + 1 == t.global_size().x {
        count[0] = start + all;
    }
}

fn compact_on_host(size: usize, values: &[u8], flags: &[u8], mut kept: &mut [u8]) -> Result<usize> {
    let count = |flags: &[u8]| flags.iter().map(|&flag| u32::from(flag != 0)).sum::<u32>() as usize;
    let counts = parallel::map(flags.chunks(CHUNK), count)?;
    let targets = counts.iter().filter_map(|&len| kept.split_off_mut(..len * size));
    let parts = values.chunks(CHUNK * size).zip(flags.chunks(CHUNK)).zip(targets);
    parallel::try_for_each(parts, |((values, flags), target)| {
        with_known_size(
            size,
            #[inline(always)]
            |size| {
                // Storing every value needs no branch that depends on the flag.
                let mut next = 0;
                for (value, &flag) in values.chunks_exact(size).zip(flags) {
                    let Some(slot) = target.get_mut(next..next + size) else { break };
                    slot.copy_from_slice(value);
                    next += size * usize::from(flag != 0);
                }
            },
        );
        Ok(())
    })?;
    Ok(counts.iter().sum())
}
