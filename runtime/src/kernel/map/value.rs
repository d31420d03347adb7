//! The trait of all that can be fused, or be an algorithm's operator.

use crate::{backend::cpu::operator::OperatorCode, kernel::Kernel};
use std::sync::Arc;

/// The value of a map kernel from `#[gpu_kernel]` or [`fuse`](crate::fuse), or a pointer to one.
///
/// `Items` is the tuple of its per-item parameters. So `fn add(a: f32, b: f32) -> f32` makes a
/// `MapKernel<(f32, f32), f32>`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a map kernel that takes `{Items}` and gives `{Out}`",
    note = "give the value of a `#[gpu_kernel]` function without a `Thread`, as in `Add::new(&context)`"
)]
pub trait MapKernel<Items, Out> {
    #[doc(hidden)]
    fn __kernel(&self) -> &Kernel<'_>;

    #[doc(hidden)]
    fn __operator() -> OperatorCode {
        OperatorCode::default()
    }
}

macro_rules! through_pointers {
    ($($pointer:ty),+) => {$(
        impl<Items, Out, K: MapKernel<Items, Out>> MapKernel<Items, Out> for $pointer {
            fn __kernel(&self) -> &Kernel<'_> {
                K::__kernel(self)
            }

            fn __operator() -> OperatorCode {
                K::__operator()
            }
        }
    )+};
}

through_pointers!(&K, Box<K>, Arc<K>);
