//! Decides when a map tries its code for a *run*, a vector of consecutive integers.

use super::lanes::{Lanes, Mask, U32, U64};
use fearless_simd::Simd;

/// The end of a row takes two or three vectors.
const PATIENCE: u32 = 4;
/// After more misses in a row, only one in so many vectors is tried.
const RETRY: u32 = 16;

pub struct Runs {
    misses: u32,
}

impl Runs {
    pub const START: Self = Self { misses: 0 };

    /// The first lane's bits, if the running lanes count up from them and a try is due.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn start<V: Counter>(&mut self, bits: V, running: Mask<V::Level>) -> Option<V::Scalar> {
        self.misses += 1;
        let is_due = self.misses <= PATIENCE || self.misses.is_multiple_of(RETRY);
        (is_due && !running.without(bits.counts_up()).any()).then(|| bits.at(0))
    }

    /// No guard has failed.
    #[inline]
    pub fn succeed(&mut self) {
        self.misses = 0;
    }
}

pub trait Counter: Lanes {
    /// The lanes that are as far above the first as their number says.
    fn counts_up(self) -> Mask<Self::Level>;
}

impl<L: Simd> Counter for U32<L> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn counts_up(self) -> Mask<L> {
        self.equal(Self::ramp(self.level(), self.at(0)))
    }
}

impl<L: Simd> Counter for U64<L> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn counts_up(self) -> Mask<L> {
        let level = self.level();
        self.equal(Self::splat(level, self.at(0)).plus(U32::ramp(level, 0).widen()))
    }
}
