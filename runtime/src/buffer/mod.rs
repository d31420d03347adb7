//! Typed memory on a device.

mod access;
mod cast;
mod download;
mod history;
mod raw;
mod temporary;
mod upload;

pub use access::{AsBuffer, AsBufferMut};
pub use cast::CastError;
pub(crate) use download::Downloads;
pub(crate) use history::History;
pub(crate) use raw::{RawBuffer, Window, check_len};
pub use raw::{Region, RegionMut};
pub(crate) use upload::{pieces, upload};

use crate::element::{check_fits, encode_to_vec, misfit};
use crate::task::{WaitMode, block};
use crate::{ComputeContext, Element, Plain, Result, Task};
use std::{fmt, marker::PhantomData, ops::RangeBounds};

/// Elements that stay on a context's device between kernels.
///
/// It is not `Clone`, so the borrow checker rules out a kernel that reads and writes one buffer
/// through two parameters.
///
/// If a `launch` or `map` faults, reading any buffer that it wrote gives that fault, as does
/// reading one that was computed from such a buffer. Overwriting the whole buffer clears it.
pub struct Buffer<T> {
    raw: RawBuffer,
    element: PhantomData<T>,
}

/// A part of a [`Buffer`], from [`Buffer::slice`]. It goes wherever a buffer is read.
#[derive(Clone, Copy)]
pub struct BufferSlice<'a, T> {
    region: Region<'a>,
    element: PhantomData<T>,
}

/// A part of a [`Buffer`], from [`Buffer::slice_mut`]. It goes wherever a buffer does.
pub struct BufferSliceMut<'a, T> {
    region: RegionMut<'a>,
    element: PhantomData<T>,
}

impl ComputeContext {
    /// A buffer with a copy of `values`.
    ///
    /// # Errors
    ///
    /// If memory runs out, or a `usize` or an `isize` does not fit 32 bits.
    pub fn upload<T: Element>(&self, values: &[T]) -> Result<Buffer<T>> {
        check_fits(&values, "the slice")?;
        block(RawBuffer::upload(self, &values, WaitMode::Blocking)).map(Buffer::from_raw)
    }

    /// A buffer of `len` zeros.
    ///
    /// # Errors
    ///
    /// If memory runs out.
    pub fn zeros<T: Plain>(&self, len: usize) -> Result<Buffer<T>> {
        Buffer::zeroed(self, len)
    }

    /// A buffer of `len` copies of `value`.
    ///
    /// # Errors
    ///
    /// As for [`upload`](Self::upload).
    pub fn filled<T: Element>(&self, len: usize, value: T) -> Result<Buffer<T>> {
        let mut buffer = Buffer::zeroed(self, len)?;
        buffer.fill(value)?;
        Ok(buffer)
    }
}

impl<T: Element> Buffer<T> {
    pub(crate) fn from_raw(raw: RawBuffer) -> Self {
        Self { raw, element: PhantomData }
    }

    fn zeroed(context: &ComputeContext, len: usize) -> Result<Self> {
        block(RawBuffer::zeroed(context, len, T::LAYOUT.size, WaitMode::Blocking))
            .map(Self::from_raw)
    }
}

impl<'a, T> BufferSlice<'a, T> {
    /// The region's elements have the size of a `T`.
    pub(crate) fn of(region: Region<'a>) -> Self {
        Self { region, element: PhantomData }
    }
}

macro_rules! reading_methods {
    ($($buffer:ty),+) => {$(
        impl<T: Element> $buffer {
            /// How many elements there are.
            pub fn len(&self) -> usize {
                self.region().window.len()
            }

            /// Whether there are no elements.
            pub fn is_empty(&self) -> bool {
                self.len() == 0
            }

            /// The context that the buffer belongs to.
            pub fn context(&self) -> &ComputeContext {
                &self.region().buffer.context
            }

            /// The contents as of this call, so work on the buffer can go on meanwhile.
            pub fn read(&self) -> Task<'static, Vec<T>> {
                self.region().read()
            }

            /// Copies the contents to `values`, which must be as long.
            pub fn read_into<'a>(&'a self, mut values: &'a mut [T]) -> Task<'a, ()> {
                let (region, len) = (self.region(), values.len());
                Task::driven(move |mode| async move {
                    region.read_into(&mut values, len, mode).await
                })
            }

            /// A view of some elements. If `range` is out of bounds, every use of it is an error.
            pub fn slice(&self, range: impl RangeBounds<usize>) -> BufferSlice<'_, T> {
                let mut region = self.region();
                region.window = region.window.slice(range.start_bound(), range.end_bound());
                BufferSlice::of(region)
            }
        }

        impl<T: Element> fmt::Debug for $buffer {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let (element, device) = (std::any::type_name::<T>(), self.context().device());
                write!(f, "[{element}; {}] on {device}", self.len())
            }
        }
    )+};
}

reading_methods!(Buffer<T>, BufferSlice<'_, T>, BufferSliceMut<'_, T>);

macro_rules! writing_methods {
    ($($buffer:ty),+) => {$(
        impl<T: Element> $buffer {
            /// Replaces the contents.
            ///
            /// # Errors
            ///
            /// If the lengths differ, or a `usize` or an `isize` does not fit 32 bits. Nothing is
            /// written then.
            pub fn write(&mut self, values: &[T]) -> Result<()> {
                self.region_mut().write(&values)
            }

            /// Sets every element.
            ///
            /// # Errors
            ///
            /// If a `usize` or an `isize` does not fit 32 bits.
            pub fn fill(&mut self, value: T) -> Result<()> {
                if !T::fits(value) {
                    return Err(misfit("the value"));
                }
                self.region_mut().fill(&encode_to_vec(value))
            }

            /// Copies another buffer, on the device.
            ///
            /// # Errors
            ///
            /// If the lengths or the contexts differ.
            pub fn copy_from(&mut self, other: &impl AsBuffer<T>) -> Result<()> {
                self.region_mut().copy_from(other.region())
            }

            /// A view of some elements. If `range` is out of bounds, every use of it is an error.
            pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> BufferSliceMut<'_, T> {
                let mut region = self.region_mut();
                region.window = region.window.slice(range.start_bound(), range.end_bound());
                BufferSliceMut { region, element: PhantomData }
            }
        }
    )+};
}

writing_methods!(Buffer<T>, BufferSliceMut<'_, T>);
