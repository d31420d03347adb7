//! The results that `map_sum` can add.

use super::partial_sums::{add_f32, add_f64, add_u32, add_u64};
use crate::buffer::{Region, RegionMut};
use crate::{Plain, Result};

/// A result that `map_sum` can add: a number of 32 or 64 bits, or an array, a tuple or a glam
/// vector of one such type, which is added part by part. Integers wrap. `usize` is not one, since its
/// sum would wrap at 32 bits.
#[diagnostic::on_unimplemented(
    message = "`map_sum` cannot add `{Self}`",
    note = "return a number of 32 or 64 bits that is no `usize` or `isize`, or an array of them"
)]
pub trait Summable: Plain {
    #[doc(hidden)]
    const ADDER: Adder;
}

/// Adds one type of number.
#[derive(Clone, Copy)]
pub struct Adder {
    pub(super) number_size: usize,
    /// Queues one level of the tree, from its values to their partial sums.
    pub(super) add: fn(Region<'_>, RegionMut<'_>) -> Result<()>,
}

macro_rules! summable {
    ($($add:ident as $number:ty: $($ty:ty),+;)+) => {$($(
        impl Summable for $ty {
            const ADDER: Adder = Adder { number_size: size_of::<$number>(), add: $add };
        }
    )+)+};
}

// Signed integers wrap to the same bits as unsigned ones.
summable! {
    add_f32 as f32: f32;
    add_f64 as f64: f64;
    add_u32 as u32: u32, i32;
    add_u64 as u64: u64, i64;
}

#[cfg(feature = "glam-034")]
summable! {
    add_f32 as f32: glam::Vec2, glam::Vec3, glam::Vec3A, glam::Vec4;
    add_f64 as f64: glam::DVec2, glam::DVec3, glam::DVec4;
    add_u32 as u32: glam::UVec2, glam::UVec3, glam::UVec4, glam::IVec2, glam::IVec3, glam::IVec4;
}

impl<T: Summable, const N: usize> Summable for [T; N] {
    const ADDER: Adder = T::ADDER;
}

macro_rules! uniform_tuple {
    (@part $part:ident) => { T };
    ($($part:ident $index:tt),+) => {
        impl<T: Summable> Summable for ($(uniform_tuple!(@part $part),)+) {
            const ADDER: Adder = T::ADDER;
        }
    };
}

for_each_tuple!(uniform_tuple);
