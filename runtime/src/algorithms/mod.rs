//! Reductions, scans, sorting, compaction, histograms and matrix products over buffers.
//!
//! Each function queues its work and returns, as a `launch` does, and its results stay on the
//! device. A fault in an input passes on to them. Each buffer must fit the device's
//! [`slice_bytes`](crate::DeviceLimits::slice_bytes).
//!
//! An *operator* is the value of a map kernel with two items. It must be associative, and need not
//! be commutative. A fault in it is a fault on its line, whose index names no element.
//!
//! ```
//! use twinkernel::{algorithms, prelude::*};
//!
//! #[gpu_kernel]
//! fn cheaper(a: f32, b: f32) -> f32 {
//!     a.min(b)
//! }
//!
//! # fn main() -> twinkernel::Result<()> {
//! let context = ComputeContext::new()?;
//! let prices = context.upload(&[2.5f32, 3.0, 0.5])?;
//! let mut so_far = context.zeros(3)?;
//! algorithms::inclusive_scan_by(&prices, f32::MAX, &Cheaper::new(&context), &mut so_far)?;
//! assert_eq!(so_far.read().wait()?, [2.5, 2.5, 0.5]);
//! # Ok(()) }
//! ```

#[macro_use]
mod order;

mod axes;
mod by_key;
mod compact;
mod extremes;
mod gather;
mod histogram;
mod matmul;
mod number;
mod reduce;
mod scan;
mod segments;
mod sort;
mod tile;

pub use axes::{reduce_columns, reduce_rows};
pub use by_key::reduce_by_key;
pub use compact::compact;
pub use extremes::{argmax, argmin, max, min};
pub use gather::{gather, scatter};
pub use histogram::histogram;
pub use matmul::{Float, Matmul, matmul, matmul_with};
pub use number::Number;
pub use reduce::{map_reduce, reduce, sum};
pub use scan::{exclusive_scan, exclusive_scan_by, inclusive_scan, inclusive_scan_by};
pub use segments::reduce_segments;
pub use sort::{argsort, sort, sort_by, sort_by_key, top_k};

use crate::buffer::Region;
use crate::element::{encode_to_vec, misfit};
use crate::{ComputeContext, Element, Error, Result, interface::Parameter, launch::check_slice};
use twinkernel_ir::{Scalar, Type};

/// Elements that one of the CPU's threads takes at a time. It is fixed, so that results do not
/// depend on the cores.
const CHUNK: usize = 32 << 10;

/// Checks each argument under its own name, before any work is queued.
struct Check<'a>(&'a ComputeContext);

impl<'a> Check<'a> {
    /// Gives the length too. All other buffers must be of this one's context.
    fn first(name: &str, buffer: Region<'a>) -> Result<(Self, usize)> {
        let check = Self(&buffer.buffer.context);
        let len = check.buffer(name, buffer)?;
        Ok((check, len))
    }

    fn buffer(&self, name: &str, buffer: Region<'_>) -> Result<usize> {
        let view = buffer.view_on(self.0, name)?;
        let slice = Parameter { name: name.into(), size: view.element_size, is_written: false };
        check_slice(self.0.device(), &slice, view.len).map(|()| view.len)
    }

    fn len(&self, name: &str, buffer: Region<'_>, wanted: usize) -> Result<()> {
        match self.buffer(name, buffer)? {
            len if len == wanted => Ok(()),
            len => Err(Error::InvalidArgument(format!(
                "`{name}` has {len} elements, but must have {wanted}"
            ))),
        }
    }
}

fn identity_bytes<T: Element>(identity: T) -> Result<Vec<u8>> {
    if T::fits(identity) { Ok(encode_to_vec(identity)) } else { Err(misfit("`identity`")) }
}

/// A type that moves elements of this size, and that every device has.
fn carrier(size: usize) -> Type {
    let unit =
        [Scalar::U32, Scalar::U16].into_iter().find(|it| size.is_multiple_of(it.size() as usize));
    let unit = unit.unwrap_or(Scalar::U8);
    match size as u32 / unit.size() {
        1 => unit.into(),
        len => Type::Array(Type::from(unit).into(), len),
    }
}

/// Whether elements of this size are for routines there. Those count elements by their bytes.
fn takes_routines(context: &ComputeContext, element_size: usize) -> bool {
    context.backend().prefers_routines() && element_size > 0
}

/// Runs `body` with the widest vectors that the processor has.
#[inline(always)]
fn vectorised<T>(body: impl FnOnce() -> T) -> T {
    fearless_simd::dispatch!(fearless_simd::Level::new(), _ => body())
}
