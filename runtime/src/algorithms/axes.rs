//! Reductions along one axis of a matrix that is stored row by row.

use super::segments::reduce_on_host;
use super::tile::fold_run;
use super::{CHUNK, Check, identity_bytes};
use crate::backend::Algorithm;
use crate::backend::cpu::operator::{Combining, Loops, Segments};
use crate::buffer::{Region, RegionMut};
use crate::kernel::Argument::{Read, Write};
use crate::kernel::Uniforms;
use crate::kernel::stand_ins::{Value, combine};
use crate::reduction::Operator;
use crate::reduction::tiles::RUN;
use crate::{AsBuffer, AsBufferMut, Element, Error, MapKernel, Result, Thread};
use crate::{bytes::AlignedBytes, gpu_kernel, parallel};

/// The CPU keeps so many running totals of columns in its cache.
const STRIP_BYTES: usize = 16 << 10;
/// With fewer rows in a band, its totals would take much memory.
const LEAST_BAND_ROWS: usize = 128;

/// Reduces each row of `columns` values into its element of `totals`, as [`reduce`](super::reduce)
/// does, in groups that are the same in every run on one device.
///
/// # Errors
///
/// If `values` does not have a row for each of `totals`, or the contexts differ.
pub fn reduce_rows<T: Element>(
    columns: usize,
    values: &impl AsBuffer<T>,
    identity: T,
    op: &impl MapKernel<(T, T), T>,
    totals: &mut impl AsBufferMut<T>,
) -> Result<()> {
    let (_algorithm, values) = (Algorithm::enter("reduce_rows"), values.region());
    let (check, len) = Check::first("values", values)?;
    let rows = whole_rows(len, columns)?.unwrap_or(totals.region().len());
    check.len("totals", totals.region(), rows)?;
    let (identity, op) = (identity_bytes(identity)?, Operator::of(op, check.0)?);
    totals.region_mut().replace(|totals| {
        if !op.has_loops_on(check.0) {
            return fold_axis([rows, columns, 1], values, Some(&identity), &op, totals);
        }
        op.queue("reduce_rows", [values], [totals], move |loops, [values], [totals]| {
            reduce_on_host(loops, Segments::OfLength(columns), values, Some(&identity), totals)
        })
    })
}

/// The same as [`reduce_rows`] for each column, from the top down.
///
/// # Errors
///
/// If `values` ends within a row, `totals` does not have `columns` elements, or the contexts differ.
pub fn reduce_columns<T: Element>(
    columns: usize,
    values: &impl AsBuffer<T>,
    identity: T,
    op: &impl MapKernel<(T, T), T>,
    totals: &mut impl AsBufferMut<T>,
) -> Result<()> {
    let (_algorithm, values) = (Algorithm::enter("reduce_columns"), values.region());
    let (check, len) = Check::first("values", values)?;
    let rows = whole_rows(len, columns)?.unwrap_or(0);
    check.len("totals", totals.region(), columns)?;
    let (identity, op) = (identity_bytes(identity)?, Operator::of(op, check.0)?);
    totals.region_mut().replace(|totals| {
        if !op.has_loops_on(check.0) {
            return fold_axis([1, rows, columns], values, Some(&identity), &op, totals);
        }
        op.queue("reduce_columns", [values], [totals], move |loops, [values], [totals]| {
            fold_columns(loops, values, &identity, totals)
        })
    })
}

/// `None` if any number of rows is empty.
fn whole_rows(len: usize, columns: usize) -> Result<Option<usize>> {
    if len.is_multiple_of(columns) {
        return Ok(len.checked_div(columns));
    }
    let reason = format!("`values` has {len} elements, which make no whole rows of {columns}");
    Err(Error::InvalidArgument(reason))
}

/// Reduces the middle axis of `values` away. It is empty only if there is an `initial` value.
pub(super) fn fold_axis(
    [outer, len, inner]: [usize; 3],
    values: Region,
    initial: Option<&[u8]>,
    op: &Operator,
    totals: RegionMut,
) -> Result<()> {
    let runs = len.div_ceil(RUN);
    if runs <= 1 {
        return fold_runs_once([outer, len, inner], values, initial, op, totals);
    }
    let mut partial = values.buffer.context.temporary(outer * runs * inner, op.size())?;
    fold_runs_once([outer, len, inner], values, None, op, partial.region_mut())?;
    fold_axis([outer, runs, inner], partial.region(), initial, op, totals)
}

/// Leaves one of each [`RUN`] values along the middle axis, and at least one.
pub(super) fn fold_runs_once(
    [outer, len, inner]: [usize; 3],
    values: Region,
    initial: Option<&[u8]>,
    op: &Operator,
    totals: RegionMut,
) -> Result<()> {
    let (context, runs) = (&values.buffer.context, len.div_ceil(RUN).max(1));
    let uniforms = Uniforms::default().with("shape", [len, runs, inner]);
    let (uniforms, grid) = (uniforms.with_initial(op.element, initial), outer * runs * inner);
    op.template::<FoldRuns>().launch(context, grid, &uniforms, [Read(values), Write(totals)])
}

#[gpu_kernel(crate = crate, __ir_only)]
fn fold_runs(
    t: Thread,
    shape: [usize; 3],
    has_initial: bool,
    initial: Value,
    values: &[Value],
    totals: &mut [Value],
) {
    let [len, runs, inner] = shape;
    let (line, place) = (t.index() / inner, t.index() % inner);
    let (outer, start) = (line / runs, line % runs * RUN);
    let mut total = initial;
    if start < len {
        total = fold_run(len - start, |step| values[(outer * len + start + step) * inner + place]);
        total = if has_initial { combine(initial, total) } else { total };
    }
    totals[t.index()] = total;
}

/// Reduces bands of rows to a row each, until one band is left.
fn fold_columns(loops: &Loops, values: &[u8], initial: &[u8], totals: &mut [u8]) -> Result<()> {
    let (size, stride) = (loops.size(), totals.len());
    let Some(rows) = values.len().checked_div(stride) else { return Ok(()) };
    let (band_rows, strip) =
        ((CHUNK * size / stride).max(LEAST_BAND_ROWS), STRIP_BYTES.div_ceil(size) * size);
    if rows <= band_rows {
        totals.chunks_exact_mut(size).for_each(|total| total.copy_from_slice(initial));
        let strips = totals.chunks_mut(strip).enumerate();
        return parallel::try_for_each_watched(strips, |(index, totals), is_unwanted| {
            let values = values.get(index * strip..).unwrap_or_default();
            loops.combine(Combining::Columns { values, rows, stride, totals }, is_unwanted)
        });
    }
    let mut partial = AlignedBytes::zeroed(rows.div_ceil(band_rows) * stride)?;
    let bands = values.chunks(band_rows * stride).zip(partial.chunks_exact_mut(stride));
    let strips = bands.flat_map(|(band, totals)| {
        totals
            .chunks_mut(strip)
            .enumerate()
            .map(move |(index, totals)| (band, index * strip, totals))
    });
    parallel::try_for_each_watched(strips, |(band, start, totals), is_unwanted| {
        totals.copy_from_slice(&band[start..][..totals.len()]);
        let (values, rows) =
            (band.get(start + stride..).unwrap_or_default(), band.len() / stride - 1);
        loops.combine(Combining::Columns { values, rows, stride, totals }, is_unwanted)
    })?;
    fold_columns(loops, &partial, initial, totals)
}
