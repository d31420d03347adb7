//! The least and the greatest number, and where they are.

use super::order::{HostWord, Order, Word};
use super::{CHUNK, Check, Number, identity_bytes, takes_routines, vectorised};
use crate::buffer::{Region, RegionMut};
use crate::kernel::Input;
use crate::reduction::{Operator, reduce};
use crate::{AsBuffer, AsBufferMut, BufferSlice, Error, Result};
use crate::{backend::Algorithm, gpu_kernel, parallel, routine};

/// Puts the least of `values` in the one element of `least`. As with [`f32::min`], that is NaN
/// only if all of them are.
///
/// # Errors
///
/// If there are no values, `least` does not have one element, or the contexts differ.
pub fn min<T: Number>(values: &impl AsBuffer<T>, least: &mut impl AsBufferMut<T>) -> Result<()> {
    let _algorithm = Algorithm::enter("min");
    find(T::__ORDER, values.region(), Wanted::Value, "least", least.region_mut())
}

/// Puts the greatest of `values` in the one element of `greatest`. As with [`f32::max`], that is
/// NaN only if all of them are.
///
/// # Errors
///
/// As for [`min`].
pub fn max<T: Number>(values: &impl AsBuffer<T>, greatest: &mut impl AsBufferMut<T>) -> Result<()> {
    let _algorithm = Algorithm::enter("max");
    find(T::__ORDER.reversed(), values.region(), Wanted::Value, "greatest", greatest.region_mut())
}

/// Puts the first position of what [`min`] finds in the one element of `index`.
///
/// # Errors
///
/// As for [`min`].
pub fn argmin<T: Number>(
    values: &impl AsBuffer<T>,
    index: &mut impl AsBufferMut<u32>,
) -> Result<()> {
    let _algorithm = Algorithm::enter("argmin");
    find(T::__ORDER, values.region(), Wanted::Position, "index", index.region_mut())
}

/// Puts the first position of what [`max`] finds in the one element of `index`.
///
/// # Errors
///
/// As for [`min`].
pub fn argmax<T: Number>(
    values: &impl AsBuffer<T>,
    index: &mut impl AsBufferMut<u32>,
) -> Result<()> {
    let _algorithm = Algorithm::enter("argmax");
    find(T::__ORDER.reversed(), values.region(), Wanted::Position, "index", index.region_mut())
}

#[derive(Clone, Copy)]
enum Wanted {
    Value,
    Position,
}

fn find(order: Order, values: Region, wanted: Wanted, name: &str, found: RegionMut) -> Result<()> {
    let (Check(context), len @ 1..) = Check::first("values", values)? else {
        let reason = "`values` is empty, so none is least or greatest";
        return Err(Error::InvalidArgument(reason.into()));
    };
    Check(context).len(name, found.as_region(), 1)?;
    with_word!(W of values.element_size() => match wanted {
        _ if takes_routines(context, size_of::<W>()) => found.replace(|found| {
            routine::queue("extreme", [values], [found], move |[values], [found]| {
                let values: &[W] = bytemuck::cast_slice(values);
                let position = first_position(order, values)?;
                match wanted {
                    Wanted::Value => found.copy_from_slice(&values[position].to_le_bytes()),
                    Wanted::Position => found.copy_from_slice(&(position as u32).to_le_bytes()),
                }
                Ok(())
            })
        }),
        Wanted::Value => {
            // All ones rank last, be they a NaN or the highest of an order with nothing flipped.
            let last = if order.is_float() { W::MAX } else { W::MAX.key(order) };
            let lesser = Lesser::<W>::new(context, order);
            reduce(&Input::of(values), &identity_bytes(last)?, &Operator::of(&lesser, context)?, found)
        }
        Wanted::Position => {
            let lesser = LesserAt::<W>::new(context, order, BufferSlice::of(values));
            reduce(&Input::positions(len), &[0; 4], &Operator::of(&lesser, context)?, found)
        }
    })
}

#[gpu_kernel(crate = crate, __ir_only, instances(<u32>, <u64>))]
fn lesser<W: Word>(left: W, right: W, #[uniform] order: Order) -> W {
    if right.rank(order) < left.rank(order) { right } else { left }
}

#[gpu_kernel(crate = crate, __ir_only, instances(<u32>, <u64>))]
fn lesser_at<W: Word>(left: u32, right: u32, #[uniform] order: Order, values: &[W]) -> u32 {
    let rank = |at: u32| values.get(at as usize).map_or(W::HIGHEST, |value| value.rank(order));
    if rank(right) < rank(left) { right } else { left }
}

/// Only the first chunk with the least rank is searched for its position.
fn first_position<W: HostWord>(order: Order, values: &[W]) -> Result<usize> {
    let least_of = |chunk: &[W]| {
        vectorised(
            #[inline(always)]
            || chunk.iter().fold(W::HIGHEST, |least, value| least.min(value.rank(order))),
        )
    };
    let ranks = parallel::map(values.chunks(CHUNK), least_of)?;
    let least = ranks.iter().copied().fold(W::HIGHEST, W::min);
    let start = ranks.iter().position(|&rank| rank == least).unwrap_or(0) * CHUNK;
    Ok(start + values[start..].iter().position(|value| value.rank(order) == least).unwrap_or(0))
}
