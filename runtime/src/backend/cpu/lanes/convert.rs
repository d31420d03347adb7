//! Casts between the types, and integer division, which goes through `f64`.
//!
//! The generator builds every other cast from these, `bits` and `from_bits`.

use super::arithmetic::{F32, F64, I32, I64, U32, U64};
use super::registers::{One, Two};
use super::vector::Lanes;
use fearless_simd::prelude::*;

/// Adding this to a whole number below 2^51 leaves the number in the low bits of the sum.
const SHIFTER: f64 = (3u64 << 51) as f64;
const I32_END: f32 = (1u32 << 31) as f32;

impl<L: Simd> U32<L> {
    vectorised! {
        pub fn widen(self) -> U64<L>, in self.level() => U64(Two::from_halves(self.0.0.widen()));
        pub fn to_f32(self) -> F32<L>, in self.level() => F32(One(self.0.0.to_float()));
    }
}

impl<L: Simd> I32<L> {
    vectorised! {
        pub fn widen(self) -> U64<L>, in self.level() => I64(Two::from_halves(self.0.0.widen())).bits();
        pub fn to_f32(self) -> F32<L>, in self.level() => F32(One(self.0.0.to_float()));
    }
}

impl<L: Simd> U64<L> {
    vectorised! {
        pub fn narrow(self) -> U32<L>, in self.level() => U32(One(self.0.0.narrow(self.0.1)));
        pub fn to_f64(self) -> F64<L>, in self.level() =>
            F64(self.0.map(#[inline(always)] |a| a.to_float()));
    }
}

impl<L: Simd> I64<L> {
    vectorised! {
        pub fn to_f64(self) -> F64<L>, in self.level() =>
            F64(self.0.map(#[inline(always)] |a| a.to_float()));
    }
}

impl<L: Simd> F32<L> {
    vectorised! {
        pub fn to_u32(self) -> U32<L>, in self.level() => U32(One(self.0.0.to_int_precise()));
        pub fn to_i32(self) -> I32<L>, in self.level() => I32(One(self.0.0.to_int_precise()));
        pub fn to_f64(self) -> F64<L>, in self.level() => F64(Two::from_halves(self.0.0.widen()));
        pub fn to_u64(self) -> U64<L>, in self.level() =>
            self.small_whole_part(-1.0).unwrap_or_else(#[inline(always)] || self.to_f64().to_u64());
        pub fn to_i64(self) -> I64<L>, in self.level() => match self.small_whole_part(-I32_END) {
            Some(bits) => I64::from_bits(bits),
            None => self.to_f64().to_i64(),
        };
        /// If all are between `floor` and the end of `i32`, as indices are. Most vector units convert
        /// only such numbers.
        fn small_whole_part(self, floor: f32) -> Option<U64<L>>, in self.level() => {
            let [floor, end] = [Self::splat(self.level(), floor), Self::splat(self.level(), I32_END)];
            if !floor.less(self).and(self.less(end)).all() {
                return None;
            }
            Some(I32(One(self.0.0.to_int())).widen())
        };
    }
}

impl<L: Simd> F64<L> {
    vectorised! {
        pub fn to_f32(self) -> F32<L>, in self.level() => F32(One(self.0.0.narrow(self.0.1)));
        pub fn to_u64(self) -> U64<L>, in self.level() =>
            U64(self.0.map(#[inline(always)] |a| a.to_int_precise()));
        pub fn to_i64(self) -> I64<L>, in self.level() =>
            I64(self.0.map(#[inline(always)] |a| a.to_int_precise()));
    }

    /// The low bits of the whole part, which must be below 2^51.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn whole_bits(self) -> U32<L> {
        self.trunc().plus(Self::splat(self.level(), SHIFTER)).bits().narrow()
    }
}

macro_rules! through_f64 {
    ($($name:ident: $scalar:ty, $cast:ident;)*) => {$(
        impl<L: Simd> F64<L> {
            vectorised! {
                pub fn $cast(self) -> $name<L>, in self.level() => {
                    let splat = |value: $scalar| Self::splat(self.level(), value.into());
                    let number = self.select(self.equal(self), splat(0));
                    let clamped = number.max(splat(<$scalar>::MIN)).min(splat(<$scalar>::MAX));
                    $name::from_bits(clamped.whole_bits())
                };
            }
        }

        impl<L: Simd> $name<L> {
            vectorised! {
                pub fn to_f64(self) -> F64<L>, in self.level() => {
                    let shifter = F64::splat(self.level(), SHIFTER);
                    F64::from_bits(self.widen().plus(shifter.bits())).minus(shifter)
                };
                /// A lane with a zero divisor gets some number, and nothing traps.
                pub fn divide(self, divisor: Self) -> Self, in self.level() =>
                    Self::from_bits(self.to_f64().divide(divisor.to_f64()).whole_bits());
                /// The factor is too large by more than rounding can take away, and by too little
                /// to reach the next whole quotient.
                pub fn divide_by(self, divisor: $scalar) -> Self, in self.level() => {
                    let factor = (1.0 + 1024.0 * f64::EPSILON) / f64::from(divisor);
                    Self::from_bits(self.to_f64().times(F64::splat(self.level(), factor)).whole_bits())
                };
            }
        }
    )*};
}

through_f64! {
    U32: u32, to_u32;
    I32: i32, to_i32;
}
