//! A `bool` for each lane, which also says which lanes run.

use super::vector::{LANES, Lanes};
use fearless_simd::mask32x16;
use fearless_simd::prelude::*;

#[derive(Clone, Copy)]
pub struct Mask<L: Simd>(pub(super) mask32x16<L>);

impl<L: Simd> Mask<L> {
    vectorised! {
        pub fn splat(level: L, value: bool) -> Self, in level => Self(mask32x16::splat(level, value));
        pub fn from_set(level: L, set: LaneSet) -> Self, in level =>
            Self(mask32x16::from_bitmask(level, set.0.into()));
        pub fn to_set(self) -> LaneSet, in self.level() => LaneSet(self.0.to_bitmask() as u16);
        pub fn any(self) -> bool, in self.level() => self.0.any_true();
        pub fn all(self) -> bool, in self.level() => self.0.all_true();
        pub fn invert(self) -> Self, in self.level() => Self(!self.0);
        pub fn and(self, other: Self) -> Self, in self.level() => Self(self.0 & other.0);
        pub fn or(self, other: Self) -> Self, in self.level() => Self(self.0 | other.0);
        pub fn xor(self, other: Self) -> Self, in self.level() => Self(self.0 ^ other.0);
        pub fn without(self, other: Self) -> Self, in self.level() => Self(self.0 & !other.0);
        /// These lanes where `mask` is true, and those of `other` elsewhere.
        pub fn select(self, mask: Self, other: Self) -> Self, in self.level() =>
            Self((self.0 & mask.0) | (other.0 & !mask.0));
    }

    /// Calls `visit` for each true lane. It suits a few instructions, which it unrolls.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn for_each(self, visit: impl FnMut(usize)) {
        if self.all() { (0..LANES).for_each(visit) } else { self.to_set().for_each(visit) }
    }

    /// The lowest true lane. With none it is lane 0, for a value that no lane will use.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn first(self) -> usize {
        self.to_set().0.trailing_zeros() as usize % LANES
    }
}

impl<L: Simd> Lanes for Mask<L> {
    type Level = L;
    type Scalar = bool;

    #[inline]
    fn level(self) -> L {
        self.0.token()
    }

    #[inline]
    fn from_array(level: L, values: [bool; LANES]) -> Self {
        let bits = values.iter().rev().fold(0, |bits, &value| bits << 1 | u16::from(value));
        Self::from_set(level, LaneSet(bits))
    }

    #[inline]
    fn to_array(self) -> [bool; LANES] {
        let set = self.to_set();
        std::array::from_fn(|lane| set.0 >> lane & 1 != 0)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn at(&self, lane: usize) -> bool {
        self.to_set().0 & LaneSet::only(lane).0 != 0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put(&mut self, lane: usize, value: bool) {
        let only = Self::from_set(self.level(), LaneSet::only(lane));
        *self = Self::splat(self.level(), value).select(only, *self);
    }
}

/// Lanes as bits. It iterates over them from the lowest up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaneSet(u16);

impl LaneSet {
    pub const NONE: Self = Self(0);
    /// Scalar code has this lane alone.
    pub const FIRST: Self = Self(1);

    #[inline]
    pub fn only(lane: usize) -> Self {
        Self(1 << (lane % LANES))
    }

    #[inline]
    pub fn lowest(count: u32) -> Self {
        Self(((1u32 << count.min(LANES as u32)) - 1) as u16)
    }

    #[inline]
    pub fn among_lowest(self, count: u32) -> Self {
        Self(self.0 & Self::lowest(count).0)
    }

    #[inline]
    pub fn bits(self) -> u16 {
        self.0
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn include(&mut self, other: Self) {
        self.0 |= other.0;
    }

    /// Empties the set, and gives what it held.
    #[inline]
    pub fn take_all(&mut self) -> Self {
        std::mem::replace(self, Self::NONE)
    }
}

impl Iterator for LaneSet {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let lane = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(lane % LANES)
    }
}
