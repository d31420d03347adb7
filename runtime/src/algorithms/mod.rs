//! Sums, scans, compaction, sorting, histograms and matrix products over buffers.
//!
//! Each function queues its work and returns, as a `launch` does, and its results stay on the
//! device. A fault in an input passes on to them. Each buffer must fit the device's
//! [`slice_bytes`](crate::DeviceLimits::slice_bytes).
//!
//! ```
//! use twinkernel::{ComputeContext, algorithms};
//!
//! let context = ComputeContext::new()?;
//! let mut prices = context.upload(&[2.5f32, -1.0, 0.5])?;
//! let mut totals = context.zeros(3)?;
//! algorithms::sort(&mut prices)?;
//! algorithms::inclusive_scan(&prices, &mut totals)?;
//! assert_eq!(totals.read().wait()?, [-1.0, -0.5, 2.0]);
//! # Ok::<(), twinkernel::Error>(())
//! ```

mod compact;
mod fold;
mod histogram;
mod host;
mod matmul;
mod number;
mod reduce;
mod scan;
mod sort;
mod tile;

pub use compact::compact;
pub use histogram::histogram;
pub use matmul::matmul;
pub use number::Number;
pub use reduce::{max, min, sum};
pub use scan::{exclusive_scan, inclusive_scan};
pub use sort::{sort, sort_by_key};

use crate::{AsBuffer, AsBufferMut, BufferSlice, BufferSliceMut, ComputeContext, Error, Result};
use crate::{buffer::History, interface::Parameter, launch::check_slice};

/// Checks each argument under its own name, before any work is queued.
struct Check<'a>(&'a ComputeContext);

impl Check<'_> {
    fn buffer<T>(&self, name: &str, buffer: &impl AsBuffer<T>) -> Result<usize> {
        let view = buffer.region().view_on(self.0, name)?;
        let slice = Parameter { name: name.into(), size: view.element_size, is_written: false };
        check_slice(self.0.device(), &slice, view.len).map(|()| view.len)
    }

    fn len<T>(&self, name: &str, buffer: &impl AsBuffer<T>, wanted: usize) -> Result<()> {
        match self.buffer(name, buffer)? {
            len if len == wanted => Ok(()),
            len => Err(Error::InvalidArgument(format!(
                "`{name}` has {len} elements, but must have {wanted}"
            ))),
        }
    }
}

/// The kernels see every number as its bits.
type Words<'a> = BufferSlice<'a, u32>;
type WordsMut<'a> = BufferSliceMut<'a, u32>;

/// Clears any fault in a result that `queue` replaces, as `map` does. If that fails, the old
/// contents may remain, and so does their fault.
fn replace(mut result: WordsMut<'_>, queue: impl FnOnce(WordsMut<'_>) -> Result<()>) -> Result<()> {
    let before = result.region().buffer.history.clone();
    result.region_mut().overwritten(&History::default());
    queue(result.slice_mut(..)).inspect_err(|_| result.region_mut().buffer.history.join(&before))
}

fn words<T: Number>(buffer: &impl AsBuffer<T>) -> Words<'_> {
    BufferSlice::of(buffer.region())
}

fn words_mut<T: Number>(buffer: &mut impl AsBufferMut<T>) -> WordsMut<'_> {
    WordsMut::of(buffer.region_mut())
}
