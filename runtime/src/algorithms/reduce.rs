//! One number from many.

use super::fold::{FloatSum, Fold, Least, WrappingSum};
use super::tile::{PER_THREAD, THREADS, TILE, Terms, scan_threads, striped, tile_count};
use super::{Check, Number, Words, WordsMut, host, replace, words, words_mut};
use crate::backend::Algorithm;
use crate::{AsBuffer, AsBufferMut, Element, Error, KernelInstance, Result, Thread, gpu_kernel};
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

/// Adds `values` into the one element of `total`.
///
/// Integers wrap. Floats are added as a tree, which is the same in every run on one device.
///
/// # Errors
///
/// If `total` does not have one element, or the buffers are of different contexts.
pub fn sum<T: Number>(values: &impl AsBuffer<T>, total: &mut impl AsBufferMut<T>) -> Result<()> {
    let _algorithm = Algorithm::enter("sum");
    match T::__ORDER.is_float() {
        true => reduce(FloatSum, words(values), "total", words_mut(total)),
        false => reduce(WrappingSum, words(values), "total", words_mut(total)),
    }
}

/// Puts the least of `values` in the one element of `least`. As with [`f32::min`], that is NaN
/// only if all of them are.
///
/// # Errors
///
/// As for [`sum`], or if there are no values.
pub fn min<T: Number>(values: &impl AsBuffer<T>, least: &mut impl AsBufferMut<T>) -> Result<()> {
    let _algorithm = Algorithm::enter("min");
    reduce(Least(T::__ORDER), some(words(values))?, "least", words_mut(least))
}

/// Puts the greatest of `values` in the one element of `greatest`. As with [`f32::max`], that is
/// NaN only if all of them are.
///
/// # Errors
///
/// As for [`min`].
pub fn max<T: Number>(values: &impl AsBuffer<T>, greatest: &mut impl AsBufferMut<T>) -> Result<()> {
    let _algorithm = Algorithm::enter("max");
    reduce(Least(T::__ORDER.reversed()), some(words(values))?, "greatest", words_mut(greatest))
}

fn some(values: Words<'_>) -> Result<Words<'_>> {
    match Check(values.context()).buffer("values", &values)? {
        0 => Err(Error::InvalidArgument("`values` is empty, so none is least or greatest".into())),
        _ => Ok(values),
    }
}

fn reduce<F>(fold: F, values: Words<'_>, name: &str, result: WordsMut<'_>) -> Result<()>
where
    F: Fold + Element,
    FoldTiles<F>: KernelInstance,
{
    let check = Check(values.context());
    check.buffer("values", &values)?;
    check.len(name, &result, 1)?;
    replace(result, |result| queue_fold(fold, values, result))
}

fn queue_fold<F>(fold: F, values: Words<'_>, mut result: WordsMut<'_>) -> Result<()>
where
    F: Fold + Element,
    FoldTiles<F>: KernelInstance,
{
    let (context, tiles) = (values.context(), tile_count(values.len()));
    if host::has_libraries(context) {
        return host::queue("reduce", [values.region()], [result], move |[values], [result]| {
            let chunks = host::numbers(values).par_chunks(host::CHUNK);
            let partial: Vec<_> = chunks.map(|chunk| fold_slice(fold, chunk)).collect();
            result[0] = fold_slice(fold, &partial);
        });
    }
    let kernel = FoldTiles::<F>::new(context);
    if tiles == 1 {
        return kernel.launch(THREADS, fold, &values, &mut result);
    }
    let mut partial = context.temporary(tiles)?;
    kernel.launch(tiles * THREADS, fold, &values, &mut *partial)?;
    queue_fold(fold, partial.slice(..), result)
}

#[gpu_kernel(crate = crate, workgroup_size(THREADS), instances(<WrappingSum>, <FloatSum>, <Least>))]
pub(super) fn fold_tiles<F: Fold>(
    t: Thread,
    fold: F,
    values: &[u32],
    results: &mut [u32],
    #[shared] terms: &mut Terms,
) {
    let mut own = F::IDENTITY;
    for round in 0..PER_THREAD {
        let value = values.get(t.group_index() * TILE + striped(t, round));
        own = F::combine(own, value.map_or(F::IDENTITY, |&bits| fold.term(bits)));
    }
    let (_, all) = scan_threads::<F>(t, own, terms);
    if t.local_index() == 0 {
        results[t.group_index()] = fold.bits(all);
    }
}

/// Uses the widest vectors that the processor has. The result does not depend on them.
pub(super) fn fold_slice<F: Fold>(fold: F, values: &[u32]) -> u32 {
    dispatch!(Level::new(), _ => fold_inline(fold, values))
}

#[inline(always)]
fn fold_inline<F: Fold>(fold: F, values: &[u32]) -> u32 {
    if F::IS_EXACT {
        return fold.bits(values.iter().map(|&bits| fold.term(bits)).fold(F::IDENTITY, F::combine));
    }
    // rustc does not regroup floats, so it takes several running sums to fill a vector.
    let mut running = [F::IDENTITY; 32];
    for row in values.chunks(running.len()) {
        for (running, &bits) in running.iter_mut().zip(row) {
            *running = F::combine(*running, fold.term(bits));
        }
    }
    fold.bits(running.into_iter().fold(F::IDENTITY, F::combine))
}
