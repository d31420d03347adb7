//! The one reduction, behind `map_sum` and the algorithms.
//!
//! It combines neighbours, then neighbouring pairs, and so on. That tree depends on the number of
//! values alone, so each device cuts it up in its own way, and all give the same result in every
//! run. No padding ever reaches the operator.

pub(crate) mod host;
mod map_sum;
mod operator;
pub(crate) mod tiles;

pub(crate) use operator::Operator;

use crate::backend::{Algorithm, MOST_MAP_ITEMS};
use crate::buffer::{History, RegionMut, pieces};
use crate::kernel::{Input, Kernel, RawSource, check_lengths};
use crate::{ComputeContext, Error, Result};
use twinkernel_middle::analysis::Effects;

/// What a reduction holds at a time, be it of a map's results or of the totals of their tiles.
const PIECE_BYTES: usize = 16 << 20;

/// Sets the one element of `total` to what folding the input from `initial` would give.
pub(crate) fn reduce(
    input: &Input,
    initial: &[u8],
    operator: &Operator,
    total: RegionMut<'_>,
) -> Result<()> {
    let context = &total.buffer.context.clone();
    total.replace(|mut total| {
        if input.len == 0 {
            let tables = input.map.into_iter().chain([&operator.part]).flat_map(|it| &it.tables);
            let mut history = History::default();
            input.buffers().chain(tables.copied()).for_each(|it| history.join(&it.buffer.history));
            total.reborrow().fill(initial)?;
            total.overwritten(&history);
            return Ok(());
        }
        if operator.has_loops_on(context) {
            return host::queue_reduction(input, Some(initial), operator, total);
        }
        let widest = input.buffers().map(|buffer| buffer.element_size()).fold(1, usize::max);
        let bindable = context.device().limits().slice_bytes / widest;
        let held = PIECE_BYTES / operator.size().max(1) * tiles::tile_len(context, input, operator);
        in_pieces(input, bindable.min(held), initial, operator, total, |piece, initial, total| {
            tiles::reduce(piece, initial, operator, total)
        })
    })
}

/// The same over a map's results.
pub(crate) fn map_reduce(
    kernel: &Kernel,
    sources: &[RawSource],
    initial: &[u8],
    operator: &Operator,
    total: RegionMut<'_>,
) -> Result<()> {
    let context = &kernel.context;
    let len = total.as_region().view_on(context, "total")?.len;
    if len != 1 {
        let reason = format!("`total` must have one element, but it has {len}");
        return Err(Error::InvalidArgument(reason));
    }
    let items = &kernel.users_code()?.interface().items;
    let len = check_lengths(context, items, sources, None)?;
    let sizes = sources.iter().zip(items).map(|(source, item)| source.element_size(item));
    let map = &kernel.part(context, sizes.chain([operator.size()]))?;
    let input = &Input { map: Some(map), sources: sources.to_vec(), len, first_item: 0 };
    if len == 0 || can_fuse(context, input, operator)? {
        return reduce(input, initial, operator, total);
    }
    let most = PIECE_BYTES / operator.size().max(1);
    total.replace(|total| {
        in_pieces(input, most, initial, operator, total, |piece, initial, total| {
            let mut results = context.temporary(piece.len, operator.size())?;
            let users_own = Algorithm::pause();
            kernel.map_from(piece.first_item, &piece.sources, results.region_mut())?;
            drop(users_own);
            reduce_some(&Input::of(results.region()), initial, operator, total)
        })
    })
}

/// Only a dispatch of the map by itself prints in the order of its items, is checked by
/// `TWINKERNEL_DEBUG`, and finds a fault on a GPU while a later item never ends.
fn can_fuse(context: &ComputeContext, input: &Input, operator: &Operator) -> Result<bool> {
    let Some(map) = input.map else { return Ok(true) };
    if map.code.prints() || context.queue().is_verifying() {
        return Ok(false);
    }
    if operator.has_loops_on(context) {
        return Ok(true);
    }
    let Effects { faults, may_not_end, .. } = Effects::of_entry(map.code.optimised()?);
    Ok(!(faults && may_not_end) && tiles::can_fuse(context, input, operator)?)
}

/// The input is not empty, and one dispatch can take it.
fn reduce_some(
    input: &Input,
    initial: Option<&[u8]>,
    operator: &Operator,
    total: RegionMut<'_>,
) -> Result<()> {
    match operator.has_loops_on(&total.buffer.context) {
        true => host::queue_reduction(input, initial, operator, total),
        false => tiles::reduce(input, initial, operator, total),
    }
}

/// Pieces of a power of two are whole branches of the tree.
fn in_pieces(
    input: &Input,
    most: usize,
    initial: &[u8],
    operator: &Operator,
    total: RegionMut<'_>,
    reduce_piece: impl Fn(&Input, Option<&[u8]>, RegionMut<'_>) -> Result<()>,
) -> Result<()> {
    let len = 1 << most.clamp(2, MOST_MAP_ITEMS).ilog2();
    if input.len <= len {
        return reduce_piece(input, Some(initial), total);
    }
    let context = total.buffer.context.clone();
    let mut totals = context.temporary(input.len.div_ceil(len), operator.size())?;
    for (index, items) in pieces(0..input.len, len).enumerate() {
        reduce_piece(&input.slice(items), None, totals.region_mut().slice(index..index + 1))?;
    }
    reduce(&Input::of(totals.region()), initial, operator, total)
}
