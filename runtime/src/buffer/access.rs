//! Lets views and pointers stand in for a buffer.

use super::{Buffer, BufferSlice, BufferSliceMut, Region, RegionMut};
use std::sync::Arc;

/// A [`Buffer`] of `T`, a view of one, or a pointer to either.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a buffer of `{T}`",
    label = "expected a `Buffer<{T}>` or a view of one",
    note = "`context.upload(&values)?` makes a buffer of a slice"
)]
pub trait AsBuffer<T> {
    #[doc(hidden)]
    fn region(&self) -> Region<'_>;
}

/// An [`AsBuffer`] that can be written.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a writable buffer of `{T}`",
    label = "expected a `Buffer<{T}>` or a view from `slice_mut`",
    note = "`context.upload(&values)?` or `context.zeros::<{T}>(len)?` makes a buffer"
)]
pub trait AsBufferMut<T>: AsBuffer<T> {
    #[doc(hidden)]
    fn region_mut(&mut self) -> RegionMut<'_>;
}

impl<T> AsBuffer<T> for Buffer<T> {
    fn region(&self) -> Region<'_> {
        self.raw.region()
    }
}

impl<T> AsBufferMut<T> for Buffer<T> {
    fn region_mut(&mut self) -> RegionMut<'_> {
        self.raw.region_mut()
    }
}

impl<T> AsBuffer<T> for BufferSlice<'_, T> {
    fn region(&self) -> Region<'_> {
        self.region
    }
}

impl<T> AsBuffer<T> for BufferSliceMut<'_, T> {
    fn region(&self) -> Region<'_> {
        self.region.as_region()
    }
}

impl<T> AsBufferMut<T> for BufferSliceMut<'_, T> {
    fn region_mut(&mut self) -> RegionMut<'_> {
        self.region.reborrow()
    }
}

macro_rules! through_pointers {
    ($($pointer:ty),+) => {$(
        impl<T, B: AsBuffer<T>> AsBuffer<T> for $pointer {
            fn region(&self) -> Region<'_> {
                B::region(self)
            }
        }
    )+};
}

through_pointers!(&B, &mut B, Arc<B>);

impl<T, B: AsBufferMut<T>> AsBufferMut<T> for &mut B {
    fn region_mut(&mut self) -> RegionMut<'_> {
        B::region_mut(self)
    }
}
