//! What vectors lack for 64-bit integers: division, and before AVX-512 casts to `f32`.

use super::arithmetic::{F32, F64, I32, I64, U64};
use super::vector::{LANES, Lanes};
use fearless_simd::Simd;

/// The low bits that an `f64` may lose.
const LOST: u64 = (1 << 11) - 1;
/// Numbers below two to this power divide exactly as `f64`, and are the low bits of their sum with `BIG`.
const SMALL_BITS: u32 = 51;
const BIG: f64 = (1u64 << 52) as f64;

impl<L: Simd> U64<L> {
    vectorised! {
        /// In a number whose sum with `offset` shows it to be large, one bit stands for all of the `LOST` ones. The number then fits an
        /// `f64`, and still rounds to the same `f32`.
        fn rounded_to_odd(self, offset: u64) -> Self, in self.level() => {
            let splat = |value| Self::splat(self.level(), value);
            let is_large = splat(offset + (1 << 53)).less(self.plus(splat(offset)));
            self.and(splat(LOST)).plus(splat(LOST)).or(self).and(splat(!LOST)).select(is_large, self)
        };
        fn small_quotient(self, divisor: Self) -> Option<Self>, in self.level() => {
            let (big, zero) = (F64::splat(self.level(), BIG), Self::splat(self.level(), 0));
            if self.or(divisor).shift_right_by(SMALL_BITS).not_equal(zero).any() {
                return None;
            }
            let [a, b] = [self.or(big.bits()), divisor.or(big.bits())];
            let quotient = F64::from_bits(a).minus(big).divide(F64::from_bits(b).minus(big));
            Some(quotient.trunc().plus(big).bits().xor(big.bits()))
        };
    }
}

macro_rules! wide {
    ($($name:ident: $offset:expr, $convert:ident;)*) => {$(
        impl<L: Simd> $name<L> {
            vectorised! {
                pub fn to_f32(self) -> F32<L>, in self.level() => {
                    #[cfg(target_arch = "x86_64")]
                    if let Some(avx512) = self.level().level().as_avx512() {
                        use fearless_simd::{f32x8, prelude::*, u64x8};
                        use std::arch::x86_64::{__m256, __m512i, $convert};
                        fearless_simd::kernel!(
                            #[inline(always)]
                            fn convert(_level: Avx512, halves: [__m512i; 2]) -> [__m256; 2] {
                                [$convert(halves[0]), $convert(halves[1])]
                            }
                        );
                        let [low, high] = bytemuck::cast(self.to_array());
                        let half = |numbers| u64x8::load_array(avx512, numbers).into();
                        let [low, high] = convert(avx512, [half(low), half(high)]);
                        let half = |floats| f32x8::simd_from(avx512, floats).to_array();
                        return F32::from_array(self.level(), bytemuck::cast([half(low), half(high)]));
                    }
                    if !self.bits().shift_right_by(31).not_equal(U64::splat(self.level(), 0)).any() {
                        return I32::from_bits(self.bits().narrow()).to_f32();
                    }
                    Self::from_bits(self.bits().rounded_to_odd($offset)).to_f64().to_f32()
                };
                /// A lane with a zero divisor gets some number, and nothing traps.
                pub fn divide(self, divisor: Self) -> Self, in self.level() => {
                    if let Some(quotient) = self.bits().small_quotient(divisor.bits()) {
                        return Self::from_bits(quotient);
                    }
                    let (mut values, divisors) = (self.to_array(), divisor.to_array());
                    for lane in 0..LANES {
                        values[lane] = values[lane].checked_div(divisors[lane]).unwrap_or(0);
                    }
                    Self::from_array(self.level(), values)
                };
            }
        }
    )*};
}

wide! {
    U64: 0, _mm512_cvtepu64_ps;
    I64: 1 << 53, _mm512_cvtepi64_ps;
}
