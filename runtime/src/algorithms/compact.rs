//! Keeps some elements and closes the gaps.

use super::fold::WrappingSum;
use super::tile::{PER_THREAD, THREADS, TILE, Terms, blocked, scan_threads, tile_count};
use super::{Check, Number, Words, WordsMut, host, replace, scan::scan, words, words_mut};
use crate::backend::Algorithm;
use crate::{AsBuffer, AsBufferMut, Result, Thread, gpu, gpu_kernel};
use rayon::prelude::*;

/// Copies the values whose flag is set to the start of `kept`, in order, and puts their number in
/// the one element of `count`. The rest of `kept` stays as it was.
///
/// # Errors
///
/// If `flags` or `kept` is not as long as `values`, `count` does not have one element, or the
/// contexts differ.
pub fn compact<T: Number>(
    values: &impl AsBuffer<T>,
    flags: &impl AsBuffer<bool>,
    kept: &mut impl AsBufferMut<T>,
    count: &mut impl AsBufferMut<u32>,
) -> Result<()> {
    let _algorithm = Algorithm::enter("compact");
    let (values, kept, count) = (words(values), words_mut(kept), words_mut(count));
    let check = Check(values.context());
    check.len("flags", flags, check.buffer("values", &values)?)?;
    check.len("kept", &kept, values.len())?;
    check.len("count", &count, 1)?;
    replace(count, |count| queue_compaction(values, flags, kept, count))
}

fn queue_compaction(
    values: Words<'_>,
    flags: &impl AsBuffer<bool>,
    mut kept: WordsMut<'_>,
    mut count: WordsMut<'_>,
) -> Result<()> {
    let (context, tiles) = (values.context(), tile_count(values.len()));
    if host::has_libraries(context) {
        let inputs = [values.region(), flags.region()];
        return host::queue("compact", inputs, [kept, count], |[values, flags], [kept, count]| {
            count[0] = compact_slice(host::numbers(values), flags, kept) as u32;
        });
    }
    let (mut counts, mut starts) = (context.temporary(tiles)?, context.temporary(tiles)?);
    CountKept::new(context).launch(tiles * THREADS, flags, &mut *counts)?;
    scan(WrappingSum, counts.slice(..), starts.slice_mut(..), false)?;
    MoveKept::new(context).launch(tiles * THREADS, &values, flags, &*starts, &mut kept, &mut count)
}

/// The thread's positions whose flag is set.
#[gpu(crate = crate)]
fn flagged(t: Thread, flags: &[bool]) -> impl Iterator<Item = usize> {
    let positions = (0..PER_THREAD).map(move |round| t.group_index() * TILE + blocked(t, round));
    positions.filter(|&position| flags.get(position) == Some(&true))
}

#[gpu_kernel(crate = crate, workgroup_size(THREADS))]
fn count_kept(t: Thread, flags: &[bool], counts: &mut [u32], #[shared] terms: &mut Terms) {
    let (_, all) = scan_threads::<WrappingSum>(t, flagged(t, flags).count() as u32, terms);
    if t.local_index() == 0 {
        counts[t.group_index()] = all;
    }
}

#[gpu_kernel(crate = crate, workgroup_size(THREADS))]
fn move_kept(
    t: Thread,
    values: &[u32],
    flags: &[bool],
    starts: &[u32],
    kept: &mut [u32],
    count: &mut [u32],
    #[shared] terms: &mut Terms,
) {
    let (before, all) = scan_threads::<WrappingSum>(t, flagged(t, flags).count() as u32, terms);
    let start = starts[t.group_index()];
    for (to, from) in ((start + before) as usize..).zip(flagged(t, flags)) {
        kept[to] = values[from];
    }
    if t.index() + 1 == t.global_size().x {
        count[0] = start + all;
    }
}

fn compact_slice(values: &[u32], flags: &[u8], mut kept: &mut [u32]) -> usize {
    let flags = flags.par_chunks(host::CHUNK);
    let count = |flags: &[u8]| flags.iter().map(|&flag| u32::from(flag != 0)).sum::<u32>() as usize;
    let counts: Vec<_> = flags.clone().map(count).collect();
    let targets: Vec<_> = counts.iter().filter_map(|&len| kept.split_off_mut(..len)).collect();
    values.par_chunks(host::CHUNK).zip(flags).zip(targets).for_each(|((values, flags), target)| {
        // Storing every value needs no branch that depends on the flag.
        let mut next = 0;
        for (&value, &flag) in values.iter().zip(flags) {
            let Some(slot) = target.get_mut(next) else { break };
            *slot = value;
            next += usize::from(flag != 0);
        }
    });
    counts.iter().sum()
}
