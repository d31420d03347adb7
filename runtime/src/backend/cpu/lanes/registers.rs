//! Sixteen 32-bit lanes are one vector of `fearless_simd`, and sixteen 64-bit lanes are two.
//!
//! Both forms have the same methods, so that one macro defines the arithmetic of both.

use super::vector::LANES;
use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, mask64x8};
use std::ops::{Index, IndexMut};

const HALF: usize = LANES / 2;

#[derive(Clone, Copy)]
pub(super) struct One<V>(pub V);

#[derive(Clone, Copy)]
pub(super) struct Two<V>(pub V, pub V);

impl<V: Copy> One<V> {
    #[inline(always)]
    pub fn repeat(vector: V) -> Self {
        Self(vector)
    }

    #[inline(always)]
    pub fn from_array<L: Simd>(level: L, values: [V::Element; LANES]) -> Self
    where
        V: SimdBase<L>,
    {
        Self(V::from_slice(level, &values))
    }

    #[inline(always)]
    pub fn store<L: Simd>(self, values: &mut [V::Element; LANES])
    where
        V: SimdBase<L>,
    {
        self.0.store_slice(values);
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> &V::Output
    where
        V: Index<usize>,
    {
        &self.0[lane % LANES]
    }

    #[inline(always)]
    pub fn lane_mut(&mut self, lane: usize) -> &mut V::Output
    where
        V: IndexMut<usize>,
    {
        &mut self.0[lane % LANES]
    }

    #[inline(always)]
    pub fn map<R>(self, each: impl Fn(V) -> R) -> One<R> {
        One(each(self.0))
    }

    #[inline(always)]
    pub fn zip<W, R>(self, other: One<W>, each: impl Fn(V, W) -> R) -> One<R> {
        One(each(self.0, other.0))
    }

    #[inline(always)]
    pub fn zip3(self, second: Self, third: Self, each: impl Fn(V, V, V) -> V) -> Self {
        Self(each(self.0, second.0, third.0))
    }
}

impl<L: Simd> One<mask32x16<L>> {
    #[inline(always)]
    pub fn from_mask(mask: mask32x16<L>) -> Self {
        Self(mask)
    }

    #[inline(always)]
    pub fn into_mask(self) -> mask32x16<L> {
        self.0
    }

    #[inline(always)]
    pub fn select<V: SimdBase<L, Mask = mask32x16<L>>>(
        self,
        then: One<V>,
        other: One<V>,
    ) -> One<V> {
        One(choose(self.0, then.0, other.0))
    }
}

impl<V: Copy> Two<V> {
    #[inline(always)]
    pub fn repeat(vector: V) -> Self {
        Self(vector, vector)
    }

    #[inline(always)]
    pub fn from_halves((low, high): (V, V)) -> Self {
        Self(low, high)
    }

    #[inline(always)]
    pub fn from_array<L: Simd>(level: L, values: [V::Element; LANES]) -> Self
    where
        V: SimdBase<L>,
    {
        let (low, high) = values.split_at(HALF);
        Self(V::from_slice(level, low), V::from_slice(level, high))
    }

    #[inline(always)]
    pub fn store<L: Simd>(self, values: &mut [V::Element; LANES])
    where
        V: SimdBase<L>,
    {
        let (low, high) = values.split_at_mut(HALF);
        self.0.store_slice(low);
        self.1.store_slice(high);
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> &V::Output
    where
        V: Index<usize>,
    {
        &(if lane < HALF { &self.0 } else { &self.1 })[lane % HALF]
    }

    #[inline(always)]
    pub fn lane_mut(&mut self, lane: usize) -> &mut V::Output
    where
        V: IndexMut<usize>,
    {
        &mut (if lane < HALF { &mut self.0 } else { &mut self.1 })[lane % HALF]
    }

    #[inline(always)]
    pub fn map<R>(self, each: impl Fn(V) -> R) -> Two<R> {
        Two(each(self.0), each(self.1))
    }

    #[inline(always)]
    pub fn zip<W, R>(self, other: Two<W>, each: impl Fn(V, W) -> R) -> Two<R> {
        Two(each(self.0, other.0), each(self.1, other.1))
    }

    #[inline(always)]
    pub fn zip3(self, second: Self, third: Self, each: impl Fn(V, V, V) -> V) -> Self {
        Self(each(self.0, second.0, third.0), each(self.1, second.1, third.1))
    }
}

impl<L: Simd> Two<mask64x8<L>> {
    #[inline(always)]
    pub fn from_mask(mask: mask32x16<L>) -> Self {
        Self::from_halves(mask.widen())
    }

    #[inline(always)]
    pub fn into_mask(self) -> mask32x16<L> {
        self.0.narrow(self.1)
    }

    #[inline(always)]
    pub fn select<V: SimdBase<L, Mask = mask64x8<L>>>(self, then: Two<V>, other: Two<V>) -> Two<V> {
        Two(choose(self.0, then.0, other.0), choose(self.1, then.1, other.1))
    }
}

#[inline(always)]
fn choose<L: Simd, V: SimdBase<L>>(mask: V::Mask, then: V, otherwise: V) -> V {
    Select::<V>::select(mask, then, otherwise)
}
