//! One element from many.

use super::{Check, Number, identity_bytes};
use crate::backend::Algorithm;
use crate::buffer::{Region, RegionMut};
use crate::kernel::{Input, NoOutput};
use crate::reduction::{self, Operator};
use crate::{AsBuffer, AsBufferMut, Element, MapKernel, MapSources, Result};

/// Adds `values` into the one element of `total`.
///
/// Integers wrap. Floats are added as [`reduce`] combines them, and give the same sum on every device.
///
/// # Errors
///
/// If `total` does not have one element, or the buffers are of different contexts.
pub fn sum<T: Number>(values: &impl AsBuffer<T>, total: &mut impl AsBufferMut<T>) -> Result<()> {
    let _algorithm = Algorithm::enter("sum");
    let (zero, add) = (identity_bytes(T::default())?, Operator::sum::<T>(&T::device_type())?);
    reduce_buffer(values.region(), &zero, &add, total.region_mut())
}

/// Sets the one element of `total` to `values.iter().fold(identity, op)`.
///
/// It combines neighbours, then neighbouring pairs, and so on, and `identity` last. So floats round
/// alike in every run, and less than in a loop.
///
/// # Errors
///
/// If `total` does not have one element, or the contexts differ.
pub fn reduce<T: Element>(
    values: &impl AsBuffer<T>,
    identity: T,
    op: &impl MapKernel<(T, T), T>,
    total: &mut impl AsBufferMut<T>,
) -> Result<()> {
    let _algorithm = Algorithm::enter("reduce");
    let op = Operator::of(op, &values.region().buffer.context)?;
    reduce_buffer(values.region(), &identity_bytes(identity)?, &op, total.region_mut())
}

/// Like [`reduce`] over the results of `kernel.map(sources, ..)`, which are never stored.
///
/// # Errors
///
/// As for `map` and [`reduce`].
pub fn map_reduce<Items, T: Element>(
    kernel: &impl MapKernel<Items, T>,
    sources: impl MapSources<Items, NoOutput>,
    identity: T,
    op: &impl MapKernel<(T, T), T>,
    total: &mut impl AsBufferMut<T>,
) -> Result<()> {
    let (_algorithm, kernel) = (Algorithm::enter("map_reduce"), kernel.__kernel());
    let (identity, op) = (identity_bytes(identity)?, Operator::of(op, &kernel.context)?);
    reduction::map_reduce(kernel, &sources.erase(), &identity, &op, total.region_mut())
}

fn reduce_buffer(values: Region, identity: &[u8], op: &Operator, total: RegionMut) -> Result<()> {
    let check = Check(&values.buffer.context);
    values.view()?;
    check.len("total", total.as_region(), 1)?;
    reduction::reduce(&Input::of(values), identity, op, total)
}
