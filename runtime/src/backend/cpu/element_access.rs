//! Loads and stores of whole consecutive elements, as `N` unsigned units each.

use super::failure::seldom;
use super::lane_access::LaneAccess;
use super::lanes::{Lanes, U8, U16, U32, all_lanes_below, from_fields, to_fields};
use super::memory::{Access, Memory};
use super::number::Number;
use fearless_simd::Simd;

pub trait Unit: Lanes<Scalar: Number> {
    fn to_words(self) -> U32<Self::Level>;

    fn from_words(words: U32<Self::Level>) -> Self;
}

macro_rules! units {
    ($($name:ident)*) => {$(
        impl<L: Simd> Unit for $name<L> {
            #[inline(always)]
            fn to_words(self) -> U32<L> {
                self.bits()
            }

            #[inline(always)]
            fn from_words(words: U32<L>) -> Self {
                Self::from_bits(words)
            }
        }
    )*};
}

units!(U8 U16 U32);

/// A vector for each unit of the elements from `first` on.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn load_elements<V: Unit, A: Access, const SIZE: usize, const N: usize>(
    level: V::Level,
    memory: Memory<'_, A, SIZE>,
    first: u32,
) -> [V; N] {
    let mut words = [U32::splat(level, 0); N];
    let mut units = [V::from_words(words[0]); N];
    if all_lanes_below(first, memory.len()) {
        let numbers = memory.elements(first);
        for (at, words) in words.iter_mut().enumerate() {
            *words = V::from_array(level, numbers.load(at)).to_words();
        }
        let fields = to_fields(words);
        for at in 0..N {
            units[at] = V::from_words(fields[at]);
        }
    } else {
        seldom();
        for (at, unit) in units.iter_mut().enumerate() {
            let column = memory.field(at * size_of::<V::Scalar>());
            *unit = V::from_array(level, column.load_each(U32::ramp(level, first)));
        }
    }
    units
}

/// Stores the elements from `first` on, as far as the memory goes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn store_elements<V: Unit, A: Access, const SIZE: usize, const N: usize>(
    units: [V; N],
    memory: Memory<'_, A, SIZE>,
    first: u32,
) {
    if all_lanes_below(first, memory.len()) {
        let (numbers, mut fields) = (memory.elements(first), [units[0].to_words(); N]);
        for at in 0..N {
            fields[at] = units[at].to_words();
        }
        for (at, &words) in from_fields(fields).iter().enumerate() {
            numbers.store(at, V::from_words(words).to_array());
        }
    } else {
        seldom();
        for (at, unit) in units.iter().enumerate() {
            unit.store_all(memory.field(at * size_of::<V::Scalar>()), first);
        }
    }
}
