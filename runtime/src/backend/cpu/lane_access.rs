//! Loads and stores for all lanes at once.
//!
//! Only running lanes have checked their indices. So no other lane stores, and what another lane
//! loads is some number of the column, or zero.

use super::failure::seldom;
use super::lanes::{LANES, LaneSet, Lanes, Mask, U32};
use super::memory::{Access, Column, Sharing};
use super::number::Number;
use fearless_simd::Simd;

pub trait LaneAccess: Lanes<Scalar: Number> {
    /// Loads consecutive numbers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn load_consecutive<A: Access, const STRIDE: usize>(
        level: Self::Level,
        column: Column<'_, A, Self::Scalar, STRIDE>,
        first: u32,
    ) -> Self {
        if column.has_all_lanes(first) {
            Self::from_array(level, column.load_consecutive(first))
        } else {
            // Around a call, the fast path would keep its vectors on the stack too.
            seldom();
            Self::from_array(level, column.load_each(U32::ramp(level, first)))
        }
    }

    /// Stores consecutive numbers, as far as the column goes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_all<A: Access, const STRIDE: usize>(
        self,
        column: Column<'_, A, Self::Scalar, STRIDE>,
        first: u32,
    ) {
        if column.has_all_lanes(first) {
            column.prefetch_after(first);
            column.store_consecutive(first, self.to_array());
        } else {
            let lanes = LaneSet::lowest(column.len().saturating_sub(first));
            store_some(column.for_slow_path(), first, self.to_array(), lanes);
        }
    }

    /// Stores consecutive numbers for the running lanes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_consecutive<A: Access, const STRIDE: usize>(
        self,
        column: Column<'_, A, Self::Scalar, STRIDE>,
        first: u32,
        running: Mask<Self::Level>,
    ) {
        if running.all() {
            column.store_consecutive(first, self.to_array());
        } else {
            store_some(column.for_slow_path(), first, self.to_array(), running.to_set());
        }
    }

    /// Loads from any indices. They often turn out consecutive, which is much faster.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn gather<A: Access, const STRIDE: usize>(
        column: Column<'_, A, Self::Scalar, STRIDE>,
        indices: U32<Self::Level>,
        running: Mask<Self::Level>,
    ) -> Self {
        let level = indices.level();
        level.vectorize(
            #[inline(always)]
            move || match first_if_consecutive(indices, running) {
                Some(first) if column.has_all_lanes(first) => {
                    Self::from_array(level, column.load_consecutive(first))
                }
                _ => {
                    if let Some(values) = column.gather(indices, running) {
                        return Self::from_array(level, values);
                    }
                    // Stray indices would miss the cache, or take lines that other cores write.
                    let wanted = indices.select(running, U32::splat(level, u32::MAX));
                    let is_cheap = A::SHARING == Sharing::Private;
                    Self::from_array(
                        level,
                        column.load_each(if is_cheap { indices } else { wanted }),
                    )
                }
            },
        )
    }

    /// Stores at any indices. Of lanes with the same index, the highest wins.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn scatter<A: Access, const STRIDE: usize>(
        self,
        column: Column<'_, A, Self::Scalar, STRIDE>,
        indices: U32<Self::Level>,
        running: Mask<Self::Level>,
    ) {
        self.level().vectorize(
            #[inline(always)]
            move || match first_if_consecutive(indices, running) {
                Some(first) => self.store_consecutive(column, first, running),
                None => {
                    let (indices, values) = (indices.to_array(), self.to_array());
                    running.to_set().for_each(|lane| column.store(indices[lane], values[lane]));
                }
            },
        );
    }
}

impl<V: Lanes<Scalar: Number>> LaneAccess for V {}

#[cfg_attr(not(debug_assertions), inline(always))]
fn first_if_consecutive<L: Simd>(indices: U32<L>, running: Mask<L>) -> Option<u32> {
    let first = indices.at(0);
    let strays = running.without(indices.equal(U32::ramp(indices.level(), first)));
    if strays.any() { None } else { Some(first) }
}

#[inline(never)]
fn store_some<A: Access, T: Number, const STRIDE: usize>(
    column: Column<'_, A, T, STRIDE>,
    first: u32,
    values: [T; LANES],
    lanes: LaneSet,
) {
    for lane in lanes {
        column.store(first.wrapping_add(lane as u32), values[lane]);
    }
}
