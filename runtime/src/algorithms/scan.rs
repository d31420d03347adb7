//! Running results. Tiles are reduced, those totals are scanned, and then each tile goes on from its own.

use super::axes::fold_runs_once;
use super::tile::{blocked, spaced, striped};
use super::{CHUNK, Check, Number, identity_bytes};
use crate::backend::Algorithm;
use crate::backend::cpu::operator::{Combining, Loops};
use crate::buffer::{Region, RegionMut, pieces};
use crate::kernel::Argument::{Read, Write};
use crate::kernel::stand_ins::{Value, combine};
use crate::kernel::{Input, Uniforms};
use crate::reduction::Operator;
use crate::reduction::host::{Leaves, Tree};
use crate::reduction::tiles::{RUN, group_size, total_tiles};
use crate::{AsBuffer, AsBufferMut, Element, MapKernel, Result, Thread};
use crate::{bytes::AlignedBytes, gpu, gpu_kernel, parallel};

/// The threads' totals are scanned in rows of so many, of which a workgroup has no more.
#[gpu(crate = crate)]
const ROW: usize = 16;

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
    scan_numbers::<T>(values.region(), sums.region_mut(), Ends::Inclusive)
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
    scan_numbers::<T>(values.region(), sums.region_mut(), Ends::Exclusive)
}

/// Sets `results[i]` to `values[..=i].iter().fold(identity, op)`, in groups that are the same in
/// every run on one device.
///
/// # Errors
///
/// If the lengths or the contexts differ.
pub fn inclusive_scan_by<T: Element>(
    values: &impl AsBuffer<T>,
    identity: T,
    op: &impl MapKernel<(T, T), T>,
    results: &mut impl AsBufferMut<T>,
) -> Result<()> {
    let _algorithm = Algorithm::enter("inclusive_scan_by");
    scan_elements(values.region(), identity, op, results.region_mut(), Ends::Inclusive)
}

/// The same as [`inclusive_scan_by`] over `values[..i]`.
///
/// # Errors
///
/// If the lengths or the contexts differ.
pub fn exclusive_scan_by<T: Element>(
    values: &impl AsBuffer<T>,
    identity: T,
    op: &impl MapKernel<(T, T), T>,
    results: &mut impl AsBufferMut<T>,
) -> Result<()> {
    let _algorithm = Algorithm::enter("exclusive_scan_by");
    scan_elements(values.region(), identity, op, results.region_mut(), Ends::Exclusive)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ends {
    Inclusive,
    Exclusive,
}

pub(super) fn scan_numbers<T: Number>(values: Region, sums: RegionMut, ends: Ends) -> Result<()> {
    let (check, len) = Check::first("values", values)?;
    check.len("sums", sums.as_region(), len)?;
    let (initial, op) = (identity_bytes(T::default())?, Operator::sum::<T>(&T::device_type())?);
    let scan = Scan { initial, ends, is_sum_of_floats: T::__ORDER.is_float() };
    sums.replace(|sums| scan.queue(values, &op, sums))
}

fn scan_elements<T: Element>(
    values: Region,
    identity: T,
    op: &impl MapKernel<(T, T), T>,
    results: RegionMut,
    ends: Ends,
) -> Result<()> {
    let (check, len) = Check::first("values", values)?;
    check.len("results", results.as_region(), len)?;
    let (initial, op) = (identity_bytes(identity)?, Operator::of(op, check.0)?);
    results.replace(|results| {
        Scan { initial, ends, is_sum_of_floats: false }.queue(values, &op, results)
    })
}

#[derive(Clone)]
struct Scan {
    initial: Vec<u8>,
    ends: Ends,
    is_sum_of_floats: bool,
}

impl Scan {
    fn queue(self, values: Region, op: &Operator, results: RegionMut) -> Result<()> {
        let context = &values.buffer.context;
        if op.has_loops_on(context) {
            return op.queue("scan", [values], [results], move |loops, [values], [results]| {
                self.run(loops, values, results)
            });
        }
        let shared_len = |threads: usize| spaced(threads * RUN) + spaced(threads);
        // A large operator gets tiles of one thread's run, and no shared memory.
        let threads = if op.is_small() { group_size(context, op.size(), shared_len) } else { 1 };
        let tiles = values.len().div_ceil(threads * RUN).max(1);
        let mut starts = context.temporary(if tiles > 1 { tiles } else { 0 }, op.size())?;
        if tiles > 1 {
            let mut totals = context.temporary(tiles, op.size())?;
            match threads {
                1 => fold_runs_once([1, values.len(), 1], values, None, op, totals.region_mut())?,
                _ => {
                    total_tiles(&Input::of(values), None, op, (threads, RUN), totals.region_mut())?
                }
            }
            let of_totals = Self { ends: Ends::Exclusive, ..self.clone() };
            of_totals.queue(totals.region(), op, starts.region_mut())?;
        }
        let uniforms = Uniforms::default().with("is_inclusive", self.ends == Ends::Inclusive);
        let template = match threads {
            1 => op.template::<ScanRuns>(),
            _ => op.template::<ScanTiles>().with_group(threads, shared_len(threads)),
        };
        template.launch(
            context,
            tiles * threads,
            &uniforms.with_value(op.element, &self.initial),
            [Read(starts.region()), Read(values), Write(results)],
        )
    }

    fn run(&self, loops: &Loops, values: &[u8], results: &mut [u8]) -> Result<()> {
        let size = loops.size();
        // The last chunk's total starts nothing.
        let earlier = (values.len() / size).saturating_sub(1) / CHUNK;
        let [totals, starts] = [earlier, earlier + 1].map(|len| AlignedBytes::zeroed(len * size));
        let (mut totals, mut starts) = (totals?, starts?);
        let chunks = pieces(0..earlier * CHUNK, CHUNK).zip(totals.chunks_exact_mut(size));
        parallel::try_for_each_watched(chunks, |(chunk, total), is_unwanted| {
            Tree::new(loops, CHUNK, is_unwanted)?.reduce(Leaves::Stored(values), chunk, None, total)
        })?;
        let (initial, later) = starts.split_at_mut(size);
        initial.copy_from_slice(&self.initial);
        let work = Combining::Scan { initial, are_apart: false, values: &totals, results: later };
        loops.combine(work, &|| false)?;

        let chunks = values.chunks(CHUNK * size).zip(results.chunks_mut(CHUNK * size));
        let parts = chunks.zip(starts.chunks_exact(size));
        parallel::try_for_each_watched(parts, |((values, results), initial), is_unwanted| {
            let skipped = if self.ends == Ends::Exclusive { size } else { 0 };
            results[..size].copy_from_slice(initial);
            let (results, are_apart) = (&mut results[skipped..], self.is_sum_of_floats);
            loops.combine(Combining::Scan { initial, are_apart, values, results }, is_unwanted)
        })
    }
}

/// `starts` has an element for each tile, or none if there is one tile. `shared` holds the tile, and
/// then a total for each thread.
#[gpu_kernel(crate = crate, __ir_only)]
fn scan_tiles(
    t: Thread,
    is_inclusive: bool,
    initial: Value,
    starts: &[Value],
    values: &[Value],
    results: &mut [Value],
    #[shared] shared: &mut [Value],
) {
    let (own, threads) = (t.local_index(), t.group_size().x);
    let first = t.group_index() * threads * RUN;
    let len = values.len().saturating_sub(first).min(threads * RUN);
    let total_at = |thread: usize| spaced(threads * RUN) + spaced(thread % threads);
    for position in (0..RUN).map(|round| striped(t, round)) {
        if let Some(&value) = values.get(first + position) {
            shared[spaced(position)] = value;
        }
    }
    t.barrier();
    let mut total = shared[spaced(blocked(t, 0))];
    for position in (1..RUN).map(|round| blocked(t, round)) {
        if position < len {
            total = combine(total, shared[spaced(position)]);
        }
    }
    shared[total_at(own)] = total;
    t.barrier();
    if own * ROW * RUN < len {
        let mut running = shared[total_at(own * ROW)];
        for thread in (1..ROW).map(|column| own * ROW + column) {
            if thread * RUN < len {
                running = combine(running, shared[total_at(thread)]);
                shared[total_at(thread)] = running;
            }
        }
    }
    t.barrier();
    if own * RUN < len {
        let mut running = starts.get(t.group_index()).copied().unwrap_or(initial);
        for row in 0..ROW {
            if row * ROW < own {
                running = combine(running, shared[total_at((row * ROW + ROW).min(own) - 1)]);
            }
        }
        for position in (0..RUN).map(|round| blocked(t, round)) {
            if position < len {
                let next = combine(running, shared[spaced(position)]);
                shared[spaced(position)] = if is_inclusive { next } else { running };
                running = next;
            }
        }
    }
    t.barrier();
    for position in (0..RUN).map(|round| striped(t, round)) {
        if let Some(result) = results.get_mut(first + position) {
            *result = shared[spaced(position)];
        }
    }
}

#[gpu_kernel(crate = crate, __ir_only)]
fn scan_runs(
    t: Thread,
    is_inclusive: bool,
    initial: Value,
    starts: &[Value],
    values: &[Value],
    results: &mut [Value],
) {
    let mut running = starts.get(t.index()).copied().unwrap_or(initial);
    for position in t.index() * RUN..values.len().min((t.index() + 1) * RUN) {
        let next = combine(running, values[position]);
        results[position] = if is_inclusive { next } else { running };
        running = next;
    }
}
