//! The results that `map_sum` can add.

use crate::Plain;
use std::ops::Add;

/// A result that `map_sum` can add: a number of 32 or 64 bits, or an array, a tuple or a glam
/// vector of one such type, which is added part by part. Integers wrap. `usize` is not one, since its
/// sum would wrap at 32 bits.
#[diagnostic::on_unimplemented(
    message = "`map_sum` cannot add `{Self}`",
    note = "return a number of 32 or 64 bits that is no `usize` or `isize`, or an array of them"
)]
pub trait Summable: Plain {
    #[doc(hidden)]
    fn __plus(left: Self, right: Self) -> Self;
}

macro_rules! summable {
    ($plus:ident: $($ty:ty),+) => {$(
        impl Summable for $ty {
            #[inline(always)]
            fn __plus(left: Self, right: Self) -> Self {
                Self::$plus(left, right)
            }
        }
    )+};
}

summable!(add: f32, f64);
summable!(wrapping_add: u32, i32, u64, i64);
#[cfg(feature = "glam-034")]
summable!(add: glam::Vec2, glam::Vec3, glam::Vec3A, glam::Vec4, glam::DVec2, glam::DVec3, glam::DVec4);
#[cfg(feature = "glam-034")]
summable!(wrapping_add: glam::UVec2, glam::UVec3, glam::UVec4, glam::IVec2, glam::IVec3, glam::IVec4);

impl<T: Summable, const N: usize> Summable for [T; N] {
    #[inline(always)]
    fn __plus(left: Self, right: Self) -> Self {
        std::array::from_fn(|index| T::__plus(left[index], right[index]))
    }
}

macro_rules! uniform_tuple {
    (@part $part:ident) => { T };
    ($($part:ident $index:tt),+) => {
        impl<T: Summable> Summable for ($(uniform_tuple!(@part $part),)+) {
            #[inline(always)]
            fn __plus(left: Self, right: Self) -> Self {
                ($(T::__plus(left.$index, right.$index),)+)
            }
        }
    };
}

for_each_tuple!(uniform_tuple);
