//! Running sums. Tiles are summed, those sums are scanned, and then each tile goes on from its own.

use super::fold::{FloatSum, Fold, WrappingSum};
use super::reduce::{FoldTiles, fold_slice};
use super::tile::{PER_THREAD, Staged, THREADS, TILE, Terms};
use super::tile::{blocked, scan_threads, spaced, striped, tile_count};
use super::{Check, Number, Words, WordsMut, host, replace, words, words_mut};
use crate::backend::Algorithm;
use crate::{AsBuffer, AsBufferMut, Element, KernelInstance, Result, Thread, gpu_kernel};
use rayon::prelude::*;

/// Sets `sums[i]` to the sum of `values[..=i]`.
///
/// Integers wrap. Floats are added in groups, which are the same in every run on one device.
///
/// # Errors
///
/// If the lengths or the contexts differ.
pub fn inclusive_scan<T: Number>(
    values: &impl AsBuffer<T>,
    sums: &mut impl AsBufferMut<T>,
) -> Result<()> {
    let _algorithm = Algorithm::enter("inclusive_scan");
    scan_numbers::<T>(words(values), words_mut(sums), true)
}

/// Sets `sums[i]` to the sum of `values[..i]`, and is otherwise like [`inclusive_scan`].
///
/// # Errors
///
/// If the lengths or the contexts differ.
pub fn exclusive_scan<T: Number>(
    values: &impl AsBuffer<T>,
    sums: &mut impl AsBufferMut<T>,
) -> Result<()> {
    let _algorithm = Algorithm::enter("exclusive_scan");
    scan_numbers::<T>(words(values), words_mut(sums), false)
}

fn scan_numbers<T: Number>(values: Words<'_>, sums: WordsMut<'_>, inclusive: bool) -> Result<()> {
    let check = Check(values.context());
    check.len("sums", &sums, check.buffer("values", &values)?)?;
    replace(sums, |sums| match T::__ORDER.is_float() {
        true => scan(FloatSum, values, sums, inclusive),
        false => scan(WrappingSum, values, sums, inclusive),
    })
}

pub(super) fn scan<F>(
    sum: F,
    values: Words<'_>,
    mut sums: WordsMut<'_>,
    inclusive: bool,
) -> Result<()>
where
    F: Fold + Element,
    FoldTiles<F>: KernelInstance,
    ScanTiles<F>: KernelInstance,
{
    let (context, tiles) = (values.context(), tile_count(values.len()));
    if host::has_libraries(context) {
        return host::queue("scan", [values.region()], [sums], move |[values], [sums]| {
            scan_slice(sum, host::numbers(values), sums, inclusive);
        });
    }
    let mut starts = context.temporary(if tiles > 1 { tiles } else { 0 })?;
    if tiles > 1 {
        let mut totals = context.temporary(tiles)?;
        FoldTiles::<F>::new(context).launch(tiles * THREADS, sum, &values, &mut *totals)?;
        scan(sum, totals.slice(..), starts.slice_mut(..), false)?;
    }
    ScanTiles::<F>::new(context).launch(tiles * THREADS, inclusive, &*starts, &values, &mut sums)
}

#[gpu_kernel(crate = crate, workgroup_size(THREADS), instances(<WrappingSum>, <FloatSum>))]
pub(super) fn scan_tiles<F: Fold>(
    t: Thread,
    inclusive: bool,
    starts: &[u32],
    values: &[u32],
    sums: &mut [u32],
    #[shared] tile: &mut Staged,
    #[shared] terms: &mut Terms,
) {
    let first = t.group_index() * TILE;
    for position in (0..PER_THREAD).map(|round| striped(t, round)) {
        tile[spaced(position)] = values.get(first + position).copied().unwrap_or(F::IDENTITY);
    }
    t.barrier();
    let own: [u32; PER_THREAD] = std::array::from_fn(|round| tile[spaced(blocked(t, round))]);
    let (before, _) = scan_threads::<F>(t, own.into_iter().fold(F::IDENTITY, F::combine), terms);
    let start = starts.get(t.group_index()).copied().unwrap_or(F::IDENTITY);
    let mut running = F::combine(start, before);
    for (round, value) in own.into_iter().enumerate() {
        let next = F::combine(running, value);
        tile[spaced(blocked(t, round))] = if inclusive { next } else { running };
        running = next;
    }
    t.barrier();
    for position in (0..PER_THREAD).map(|round| striped(t, round)) {
        if let Some(sum) = sums.get_mut(first + position) {
            *sum = tile[spaced(position)];
        }
    }
}

fn scan_slice<F: Fold + Sync>(sum: F, values: &[u32], sums: &mut [u32], inclusive: bool) {
    let chunks = values.par_chunks(host::CHUNK);
    let mut starts: Vec<_> = chunks.clone().map(|chunk| fold_slice(sum, chunk)).collect();
    let mut running = F::IDENTITY;
    for start in &mut starts {
        (*start, running) = (running, F::combine(running, *start));
    }
    let parts = chunks.zip(sums.par_chunks_mut(host::CHUNK)).zip(starts);
    parts.for_each(|((values, sums), start)| {
        let skipped = usize::from(!inclusive);
        sums[0] = start;
        // Small floats would be lost in a sum that began at `start`.
        let (base, mut running) =
            if F::IS_EXACT { (F::IDENTITY, start) } else { (start, F::IDENTITY) };
        for (&value, sum) in values.iter().zip(&mut sums[skipped..]) {
            running = F::combine(running, value);
            *sum = F::combine(base, running);
        }
    });
}
