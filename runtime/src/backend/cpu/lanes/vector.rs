//! What vectors of all types have.

use fearless_simd::Simd;

pub const LANES: usize = 16;

/// Whether `first` and the numbers after it, one for each lane, are all below `end`.
#[inline(always)]
pub fn all_lanes_below(first: u32, end: u32) -> bool {
    first as u64 + LANES as u64 <= end as u64
}

/// One scalar for each lane.
pub trait Lanes: Copy {
    type Level: Simd;
    type Scalar: Copy;

    fn level(self) -> Self::Level;

    fn from_array(level: Self::Level, values: [Self::Scalar; LANES]) -> Self;

    fn to_array(self) -> [Self::Scalar; LANES];

    fn at(&self, lane: usize) -> Self::Scalar;

    fn put(&mut self, lane: usize, value: Self::Scalar);
}
