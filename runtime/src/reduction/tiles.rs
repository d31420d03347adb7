//! The reduction on a GPU: each workgroup combines a tile, and then the totals are the input.
//!
//! No kernel here uses subgroups or waits for another workgroup, so they run on any device.

use super::Operator;
use crate::buffer::RegionMut;
use crate::kernel::stand_ins::{Value, combine, input};
use crate::kernel::{Argument::Write, Input, Template, Uniforms};
use crate::{ComputeContext, Result, Thread, gpu, gpu_kernel};
use twinkernel_middle::analysis::loop_rounds;

/// The values that one thread takes in a row.
#[gpu(crate = crate)]
pub(crate) const RUN: usize = 8;

const MOST_THREADS: usize = 1 << u8::BITS;
/// What every device has, less the words that a kernel with barriers needs for its faults.
const SHARED_BYTES: usize = (16 << 10) - 64;
/// With fewer items, a GPU needs a thread for each to be busy.
const PLENTY_OF_ITEMS: usize = 1 << 20;
/// An item with more rounds of loops is enough work for a thread.
const FEW_ROUNDS: u64 = 256;

/// The threads in a workgroup that has `shared_len(threads)` elements in shared memory.
pub(crate) fn group_size(
    context: &ComputeContext,
    element_size: usize,
    shared_len: impl Fn(usize) -> usize,
) -> usize {
    let most = MOST_THREADS.min(context.device().limits().local_threads as usize);
    let mut sizes = (1..=most.ilog2()).rev().map(|power| 1 << power);
    // An element of part of a word may take a whole one.
    sizes.find(|&threads| shared_len(threads) * element_size.max(4) <= SHARED_BYTES).unwrap_or(1)
}

/// The items that a workgroup combines.
pub(super) fn tile_len(context: &ComputeContext, input: &Input, operator: &Operator) -> usize {
    let (threads, run) = shape(context, input, operator);
    if operator.is_bulky() { 2 } else { threads * run }
}

/// Whether the input's map can be part of the first dispatch.
pub(super) fn can_fuse(
    context: &ComputeContext,
    input: &Input,
    operator: &Operator,
) -> Result<bool> {
    if operator.is_bulky() {
        return Ok(false);
    }
    let code = template(input, operator, shape(context, input, operator)).code()?;
    Ok(context.compiled(code).support().is_ok())
}

/// The input is not empty.
pub(super) fn reduce(
    input: &Input,
    initial: Option<&[u8]>,
    operator: &Operator,
    total: RegionMut<'_>,
) -> Result<()> {
    let context = total.buffer.context.clone();
    if operator.is_bulky() {
        return reduce_in_pairs(input, initial, operator, total);
    }
    let shape @ (threads, run) = shape(&context, input, operator);
    if input.len <= threads * run {
        return total_tiles(input, initial, operator, shape, total);
    }
    let mut totals = context.temporary(input.len.div_ceil(threads * run), operator.size())?;
    total_tiles(input, None, operator, shape, totals.region_mut())?;
    reduce(&Input::of(totals.region()), initial, operator, total)
}

/// One level of the tree for each dispatch. The input is no map.
fn reduce_in_pairs(
    input: &Input,
    initial: Option<&[u8]>,
    operator: &Operator,
    total: RegionMut<'_>,
) -> Result<()> {
    let (context, pairs) = (&total.buffer.context.clone(), input.len.div_ceil(2));
    let launch = |initial, totals| {
        let uniforms =
            Uniforms::default().with("len", input.len).with_initial(operator.element, initial);
        operator.template::<FoldPairs>().with_input(input, 2).launch(
            context,
            pairs,
            &uniforms,
            [Write(totals)],
        )
    };
    if pairs == 1 {
        return launch(initial, total);
    }
    let mut totals = context.temporary(pairs, operator.size())?;
    launch(None, totals.region_mut())?;
    reduce_in_pairs(&Input::of(totals.region()), initial, operator, total)
}

/// Gives `totals` an element for each tile of `threads * run` items.
pub(crate) fn total_tiles(
    input: &Input,
    initial: Option<&[u8]>,
    operator: &Operator,
    shape @ (threads, _): (usize, usize),
    totals: RegionMut<'_>,
) -> Result<()> {
    let uniforms =
        Uniforms::default().with("len", input.len).with_initial(operator.element, initial);
    let (context, grid) = (totals.buffer.context.clone(), totals.as_region().len() * threads);
    template(input, operator, shape).launch(&context, grid, &uniforms, [Write(totals)])
}

/// The threads in a workgroup, and the items that each takes.
fn shape(context: &ComputeContext, input: &Input, operator: &Operator) -> (usize, usize) {
    let is_light = |map: &crate::kernel::Part| {
        // The interpreter knows no other index for a fault than the thread's.
        let is_compiled = !context.backend().shares_memory();
        let is_busy = input.len >= PLENTY_OF_ITEMS || !context.device().is_gpu_accelerated();
        let rounds = map.code.optimised().ok().and_then(loop_rounds);
        is_compiled && is_busy && rounds.is_some_and(|rounds| rounds <= FEW_ROUNDS)
    };
    let run = if operator.is_small() && input.map.is_none_or(is_light) { RUN } else { 1 };
    (group_size(context, operator.size(), |threads| threads), run)
}

fn template<'a>(
    input: &'a Input,
    operator: &'a Operator,
    (threads, run): (usize, usize),
) -> Template<'a> {
    let template = match (operator.is_small(), run) {
        (true, RUN) => operator.template::<FoldTiles<RUN, RUN>>(),
        (true, _) => operator.template::<FoldTiles<1, RUN>>(),
        (false, _) => operator.template::<FoldTiles<1, 2>>(),
    };
    template.with_input(input, run).with_group(threads, threads)
}

/// Three levels of the tree, over from one to [`RUN`] values.
#[gpu(crate = crate)]
fn fold_pairwise(count: usize, value: impl Fn(usize) -> Value) -> Value {
    let mut values = [0; RUN];
    for (index, slot) in values.iter_mut().enumerate() {
        if index < count {
            *slot = value(index);
        }
    }
    let join = |left, right, start: usize| if start < count { combine(left, right) } else { left };
    let [a, b, c, d, e, f, g, h] = values;
    join(join(join(a, b, 1), join(c, d, 3), 2), join(join(e, f, 5), join(g, h, 7), 6), 4)
}

/// A thread takes `OWN` items, and then joins `FAN` parts between two barriers. `parts` has an element
/// for each thread.
#[gpu_kernel(crate = crate, __ir_only, instances(<RUN, RUN>, <1, RUN>, <1, 2>))]
fn fold_tiles<const OWN: usize, const FAN: usize>(
    t: Thread,
    len: usize,
    has_initial: bool,
    initial: Value,
    totals: &mut [Value],
    #[shared] parts: &mut [Value],
) {
    let (own, threads, first) = (t.local_index(), t.group_size().x, t.index() * OWN);
    if first < len {
        let item = |index: usize| input(first + index);
        parts[own % threads] = if OWN == 1 { item(0) } else { fold_pairwise(len - first, item) };
    }
    let busy = (len.div_ceil(OWN).saturating_sub(t.group_index() * threads)).min(threads);
    for level in 0..u8::BITS.div_ceil(FAN.ilog2()) {
        t.barrier();
        let shift = level * FAN.ilog2();
        let (stride, first) = (1 << shift, (own * FAN) << shift);
        if first + stride < busy {
            let (count, part) = (((busy - first - 1) >> shift) + 1, |index: usize| {
                parts[(first + index * stride) % threads]
            });
            parts[first % threads] =
                if FAN == 2 { combine(part(0), part(1)) } else { fold_pairwise(count, part) };
        }
    }
    if own == 0 && t.group_index() < totals.len() {
        totals[t.group_index()] = if has_initial { combine(initial, parts[0]) } else { parts[0] };
    }
}

#[gpu_kernel(crate = crate, __ir_only)]
fn fold_pairs(t: Thread, len: usize, has_initial: bool, initial: Value, totals: &mut [Value]) {
    let (first, mut total) = (2 * t.index(), input(2 * t.index()));
    if first + 1 < len {
        total = combine(total, input(first + 1));
    }
    totals[t.index()] = if has_initial { combine(initial, total) } else { total };
}
