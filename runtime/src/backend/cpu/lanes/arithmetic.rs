//! The number types on lanes. Each operation gives the bits that the scalar one gives.
//!
//! Integers of 8 and 16 bits take 32-bit lanes, and are always kept extended to them.

use super::mask::Mask;
use super::registers::{One, Two};
use super::vector::{LANES, Lanes};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, f64x8, i32x16, i64x8, u32x16, u64x8};

/// Defines methods that apply a function to each register, and then `wrap` the result.
macro_rules! unary {
    ($($name:ident: |$a:ident| $body:expr;)*) => {
        vectorised! {$(
            pub fn $name(self) -> Self, in self.level() =>
                Self(self.0.map(#[inline(always)] |$a| $body)).wrap();
        )*}
    };
}

macro_rules! binary {
    ($($name:ident: |$a:ident, $b:ident| $body:expr;)*) => {
        vectorised! {$(
            pub fn $name(self, other: Self) -> Self, in self.level() =>
                Self(self.0.zip(other.0, #[inline(always)] |$a, $b| $body)).wrap();
        )*}
    };
}

macro_rules! comparisons {
    ($($name:ident: $method:ident,)*) => {
        vectorised! {$(
            pub fn $name(self, other: Self) -> Mask<L>, in self.level() =>
                Mask(self.0.zip(other.0, #[inline(always)] |a, b| a.$method(b)).into_mask());
        )*}
    };
}

macro_rules! number {
    ($name:ident: $scalar:ty, $registers:ident<$vector:ident>, $lane:ty, $bits:ident) => {
        #[derive(Clone, Copy)]
        pub struct $name<L: Simd>(pub(super) $registers<$vector<L>>);

        impl<L: Simd> $name<L> {
            vectorised! {
                pub fn splat(level: L, value: $scalar) -> Self, in level =>
                    Self($registers::repeat($vector::splat(level, value.into())));
                /// These lanes where `mask` is true, and those of `other` elsewhere.
                pub fn select(self, mask: Mask<L>, other: Self) -> Self, in self.level() =>
                    Self($registers::from_mask(mask.0).select(self.0, other.0));
                /// Changes nothing. A plain copy of an array would let the optimiser split the
                /// vector into scalars on every path that meets this one.
                fn in_registers(self) -> Self, in self.level() =>
                    self.select(Mask::splat(self.level(), true), self);
                /// The bits of the lanes, which are extended for a narrow integer.
                pub fn bits(self) -> $bits<L>, in self.level() =>
                    $bits(self.0.map(#[inline(always)] |a| a.bitcast()));
                /// Keeps the low bits that the type has.
                pub fn from_bits(bits: $bits<L>) -> Self, in bits.level() =>
                    Self(bits.0.map(#[inline(always)] |a| a.bitcast())).wrap();
            }

            binary! {
                plus: |a, b| a + b;
                minus: |a, b| a - b;
                times: |a, b| a * b;
                min: |a, b| a.min_precise(b);
                max: |a, b| a.max_precise(b);
            }

            comparisons! {
                equal: simd_eq,
                not_equal: simd_ne,
                less: simd_lt,
                less_or_equal: simd_le,
            }
        }

        impl<L: Simd> Lanes for $name<L> {
            type Level = L;
            type Scalar = $scalar;

            #[inline(always)]
            fn level(self) -> L {
                self.0.0.simd
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_array(level: L, values: [$scalar; LANES]) -> Self {
                Self($registers::from_array(level, resize(values, <$lane>::from))).in_registers()
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn to_array(self) -> [$scalar; LANES] {
                let mut values = [0 as $lane; LANES];
                self.0.store(&mut values);
                resize(values, |value| value as $scalar)
            }

            #[inline]
            fn at(&self, lane: usize) -> $scalar {
                *self.0.lane(lane) as $scalar
            }

            #[inline]
            fn put(&mut self, lane: usize, value: $scalar) {
                *self.0.lane_mut(lane) = value.into();
            }
        }
    };
}

macro_rules! floats {
    ($($name:ident: $scalar:ty, $registers:ident<$vector:ident>, $bits:ident;)*) => {$(
        number!($name: $scalar, $registers<$vector>, $scalar, $bits);

        impl<L: Simd> $name<L> {
            unary! {
                negate: |a| -a;
                abs: |a| a.abs();
                floor: |a| a.floor();
                ceil: |a| a.ceil();
                trunc: |a| a.trunc();
                round_ties_even: |a| a.round_ties_even();
                sqrt: |a| a.sqrt();
            }

            binary! {
                divide: |a, b| a / b;
            }

            vectorised! {
                pub fn mul_add(self, factor: Self, addend: Self) -> Self, in self.level() => Self(
                    self.0.zip3(factor.0, addend.0, #[inline(always)] |a, b, c| a.mul_add(b, c)),
                );
            }

            #[inline(always)]
            fn wrap(self) -> Self {
                self
            }
        }
    )*};
}

macro_rules! integers {
    ($($name:ident: $scalar:ty, $registers:ident<$vector:ident>, $lane:ty, $bits:ident;)*) => {$(
        number!($name: $scalar, $registers<$vector>, $lane, $bits);

        impl<L: Simd> $name<L> {
            const LAST_BIT: u32 = <$scalar>::BITS - 1;

            unary! {
                invert: |a| !a;
            }

            binary! {
                and: |a, b| a & b;
                or: |a, b| a | b;
                xor: |a, b| a ^ b;
            }

            vectorised! {
                pub fn shift_left(self, by: $bits<L>) -> Self, in self.level() =>
                    Self(self.0.zip(Self::amounts(by), #[inline(always)] |a, b| a << b)).wrap();
                pub fn shift_right(self, by: $bits<L>) -> Self, in self.level() =>
                    Self(self.0.zip(Self::amounts(by), #[inline(always)] |a, b| a >> b));
                pub fn shift_left_by(self, by: u32) -> Self, in self.level() =>
                    Self(self.0.map(#[inline(always)] |a| a << (by & Self::LAST_BIT))).wrap();
                pub fn shift_right_by(self, by: u32) -> Self, in self.level() =>
                    Self(self.0.map(#[inline(always)] |a| a >> (by & Self::LAST_BIT)));
            }

            #[inline(always)]
            fn amounts(by: $bits<L>) -> $registers<$vector<L>> {
                Self::from_bits(by).and(Self::splat(by.level(), Self::LAST_BIT as $scalar)).0
            }

            #[inline(always)]
            fn wrap(self) -> Self {
                const UNUSED: u32 = <$lane>::BITS - <$scalar>::BITS;
                if UNUSED == 0 { self } else { Self(self.0.map(#[inline(always)] |a| a << UNUSED >> UNUSED)) }
            }
        }
    )*};
}

macro_rules! bit_counts {
    ($($name:ident: $scalar:ty;)*) => {$(
        impl<L: Simd> $name<L> {
            unary! {
                count_ones: |a| a.count_ones();
                reverse_bits: |a| a.reverse_bits();
                trailing_zeros: |a| (!a & (a - 1)).count_ones();
                leading_zeros: |a| {
                    let mut smeared = a;
                    for step in 0..<$scalar>::BITS.ilog2() {
                        smeared |= smeared >> (1u32 << step);
                    }
                    smeared.count_zeros()
                };
            }
        }
    )*};
}

floats! {
    F32: f32, One<f32x16>, U32;
    F64: f64, Two<f64x8>, U64;
}

integers! {
    U8: u8, One<u32x16>, u32, U32;
    U16: u16, One<u32x16>, u32, U32;
    U32: u32, One<u32x16>, u32, U32;
    U64: u64, Two<u64x8>, u64, U64;
    I8: i8, One<i32x16>, i32, U32;
    I16: i16, One<i32x16>, i32, U32;
    I32: i32, One<i32x16>, i32, U32;
    I64: i64, Two<i64x8>, i64, U64;
}

bit_counts! {
    U32: u32;
    U64: u64;
}

impl<L: Simd> U32<L> {
    /// `first`, `first + 1` and so on, wrapping.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn ramp(level: L, first: u32) -> Self {
        const STEPS: [u32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
        Self::splat(level, first).plus(Self::from_array(level, STEPS))
    }
}

impl<L: Simd> Mask<L> {
    /// The lowest `count` lanes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lowest(level: L, count: u32) -> Self {
        U32::ramp(level, 0).less(U32::splat(level, count))
    }
}

/// Converts between scalars and their lanes, which for most types is nothing.
#[inline(always)]
fn resize<A: bytemuck::Pod, B: bytemuck::Pod>(
    values: [A; LANES],
    convert: impl Fn(A) -> B,
) -> [B; LANES] {
    if size_of::<A>() == size_of::<B>() {
        return bytemuck::cast(values);
    }
    let mut resized = [B::zeroed(); LANES];
    for lane in 0..LANES {
        resized[lane] = convert(values[lane]);
    }
    resized
}
