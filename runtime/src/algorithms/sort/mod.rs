//! Sorting: numbers by their digits, and all else by merging.

mod buckets;
mod merge;
mod radix;
mod top;

pub use merge::sort_by;
pub use top::top_k;

use super::gather::gather_any;
use super::order::{Order, Word};
use super::{Check, Number, takes_routines};
use crate::buffer::{Region, RegionMut};
use crate::kernel::Argument::{Read, Write};
use crate::kernel::{Template, Uniforms};
use crate::{AsBuffer, AsBufferMut, Element, Result, Thread, backend::Algorithm, gpu_kernel};

/// Sorts `keys` upwards. Floats are in the order of [`f32::total_cmp`].
///
/// # Errors
///
/// If the device has no room for more copies.
pub fn sort<T: Number>(keys: &mut impl AsBufferMut<T>) -> Result<()> {
    let _algorithm = Algorithm::enter("sort");
    Check::first("keys", keys.region())?;
    sort_rows(T::__ORDER, keys.region_mut(), None)
}

/// Like [`sort`], and moves each value with its key. Values with equal keys keep their order.
///
/// # Errors
///
/// As for [`sort`], or if the lengths or the contexts differ.
pub fn sort_by_key<K: Number, V: Element>(
    keys: &mut impl AsBufferMut<K>,
    values: &mut impl AsBufferMut<V>,
) -> Result<()> {
    let _algorithm = Algorithm::enter("sort_by_key");
    let (check, len) = Check::first("keys", keys.region())?;
    check.len("values", values.region(), len)?;
    sort_rows(K::__ORDER, keys.region_mut(), Some(values.region_mut()))
}

/// Sets `indices` to the positions of `keys` in the order of [`sort`]. Equal keys keep their order.
///
/// # Errors
///
/// As for [`sort_by_key`].
pub fn argsort<K: Number>(
    keys: &impl AsBuffer<K>,
    indices: &mut impl AsBufferMut<u32>,
) -> Result<()> {
    let _algorithm = Algorithm::enter("argsort");
    let (check, len) = Check::first("keys", keys.region())?;
    check.len("indices", indices.region(), len)?;
    indices.region_mut().replace(|indices| sort_positions(K::__ORDER, keys.region(), indices))
}

/// Small rows are sorted as they are. Others follow their sorted positions.
fn sort_rows(order: Order, mut keys: RegionMut, mut values: Option<RegionMut>) -> Result<()> {
    let (context, len) = (&keys.buffer.context.clone(), keys.as_region().len());
    let key_size = keys.as_region().element_size();
    let value_size = values.as_ref().map(|values| values.as_region().element_size());
    let is_on_host = takes_routines(context, key_size);
    match (is_on_host, key_size, value_size) {
        (true, _, None | Some(4 | 8)) => return buckets::sort(order, keys, values),
        (false, 4, None | Some(4)) => return radix::sort(order, keys, values),
        _ => {}
    }
    let mut indices = context.temporary(len, 4)?;
    sort_positions(order, keys.as_region(), indices.region_mut())?;
    // Nothing of the user's changes until all the memory is there.
    let mut sorted = Vec::new();
    for column in
        [Some(keys.reborrow()), values.as_mut().map(RegionMut::reborrow)].into_iter().flatten()
    {
        let mut copy = context.temporary(len, column.as_region().element_size())?;
        gather_any(column.as_region(), indices.region(), copy.region_mut())?;
        sorted.push((column, copy));
    }
    sorted.into_iter().try_for_each(|(column, copy)| column.copy_from(copy.region()))
}

fn sort_positions(order: Order, keys: Region, mut indices: RegionMut) -> Result<()> {
    let (context, key_size) = (&keys.buffer.context, keys.element_size());
    if takes_routines(context, key_size) {
        return buckets::sort_positions(order, keys, indices);
    }
    let mut words = context.temporary(keys.len(), 4)?;
    let take_words = with_word!(W of key_size => Template::plain::<TakeWords<W>>());
    for shift in (0..8 * key_size as u32).step_by(32) {
        let uniforms = Uniforms::default().with("order", order).with("shift", shift);
        let buffers = [Read(keys), Write(indices.reborrow()), Write(words.region_mut())];
        take_words.launch(context, keys.len().max(1), &uniforms, buffers)?;
        radix::sort(Order::UNSIGNED, words.region_mut(), Some(indices.reborrow()))?;
    }
    Ok(())
}

/// Takes one word of each key, in the order of `indices`, which the lowest word starts.
#[gpu_kernel(crate = crate, __ir_only, instances(<u32>, <u64>))]
fn take_words<W: Word>(
    t: Thread,
    order: Order,
    shift: u32,
    keys: &[W],
    indices: &mut [u32],
    words: &mut [u32],
) {
    let Some(index) = indices.get_mut(t.index()) else { return };
    if shift == 0 {
        *index = t.index() as u32;
    }
    words[t.index()] = keys[*index as usize].key(order).part(shift);
}
