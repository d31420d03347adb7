//! Loads and stores for all lanes at once.
//!
//! Only running lanes have checked their indices. So no other lane stores, and what another lane
//! loads is some number of the column, or zero.

use super::super::memory::{self, Column, Sharing};
use super::super::number::Number;
use super::{LANES, LaneSet, Lanes, Mask, U32};
use bytemuck::Zeroable;
use fearless_simd::Simd;

pub trait Access: Lanes<Scalar: Number> {
    /// Loads consecutive numbers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn load_run<A: memory::Access, const STRIDE: usize>(
        level: Self::Level,
        column: Column<'_, A, Self::Scalar, STRIDE>,
        first: u32,
    ) -> Self {
        if column.has_run(first) {
            Self::from_array(level, column.load_run(first))
        } else {
            Self::from_array(level, load_edge(column.for_slow_path(), first))
        }
    }

    /// Stores consecutive numbers, as far as the column goes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_all<A: memory::Access, const STRIDE: usize>(
        self,
        column: Column<'_, A, Self::Scalar, STRIDE>,
        first: u32,
    ) {
        if column.has_run(first) {
            column.prefetch_after(first);
            column.store_run(first, self.to_array());
        } else {
            let lanes = LaneSet::lowest(column.count().saturating_sub(first));
            store_some(column.for_slow_path(), first, self.to_array(), lanes);
        }
    }

    /// Stores consecutive numbers for the running lanes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_run<A: memory::Access, const STRIDE: usize>(
        self,
        column: Column<'_, A, Self::Scalar, STRIDE>,
        first: u32,
        running: Mask<Self::Level>,
    ) {
        if running.all() {
            column.store_run(first, self.to_array());
        } else {
            store_some(column.for_slow_path(), first, self.to_array(), running.set());
        }
    }

    /// Loads from any indices. They often turn out consecutive, which is much faster.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn gather<A: memory::Access, const STRIDE: usize>(
        column: Column<'_, A, Self::Scalar, STRIDE>,
        indices: U32<Self::Level>,
        running: Mask<Self::Level>,
    ) -> Self {
        let level = indices.level();
        level.vectorize(
            #[inline(always)]
            move || match run_start(indices, running) {
                Some(first) if column.has_run(first) => {
                    Self::from_array(level, column.load_run(first))
                }
                _ => {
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
    fn scatter<A: memory::Access, const STRIDE: usize>(
        self,
        column: Column<'_, A, Self::Scalar, STRIDE>,
        indices: U32<Self::Level>,
        running: Mask<Self::Level>,
    ) {
        self.level().vectorize(
            #[inline(always)]
            move || match run_start(indices, running) {
                Some(first) => self.store_run(column, first, running),
                None => {
                    let (indices, values) = (indices.to_array(), self.to_array());
                    running.set().for_each(|lane| column.store(indices[lane], values[lane]));
                }
            },
        );
    }
}

impl<V: Lanes<Scalar: Number>> Access for V {}

#[cfg_attr(not(debug_assertions), inline(always))]
fn run_start<L: Simd>(indices: U32<L>, running: Mask<L>) -> Option<u32> {
    let first = indices.at(0);
    let strays = running.without(indices.equal(U32::ramp(indices.level(), first)));
    if strays.any() { None } else { Some(first) }
}

#[cold]
#[inline(never)]
fn load_edge<A: memory::Access, T: Number, const STRIDE: usize>(
    column: Column<'_, A, T, STRIDE>,
    first: u32,
) -> [T; LANES] {
    let mut values = [Zeroable::zeroed(); LANES];
    for (lane, value) in (0..).zip(&mut values) {
        let index = first.wrapping_add(lane);
        if index < column.count() {
            *value = column.load(index);
        }
    }
    values
}

#[inline(never)]
fn store_some<A: memory::Access, T: Number, const STRIDE: usize>(
    column: Column<'_, A, T, STRIDE>,
    first: u32,
    values: [T; LANES],
    lanes: LaneSet,
) {
    for lane in lanes {
        column.store(first.wrapping_add(lane as u32), values[lane]);
    }
}
