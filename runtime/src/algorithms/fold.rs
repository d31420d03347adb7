//! How the bits of numbers are ordered and combined.

pub(super) use on_bits::{FloatSum, Fold, Least, Order, WrappingSum};

#[crate::gpu(crate = crate)]
mod on_bits {
    const SIGN: u32 = 1 << 31;

    /// Turns bits into keys that compare as unsigned integers.
    #[derive(Clone, Copy)]
    pub struct Order {
        flipped: u32,
        flipped_if_negative: u32,
    }

    impl Order {
        pub const UNSIGNED: Self = Self { flipped: 0, flipped_if_negative: 0 };
        pub const SIGNED: Self = Self { flipped: SIGN, flipped_if_negative: 0 };
        /// That of `total_cmp`.
        pub const FLOAT: Self = Self { flipped: SIGN, flipped_if_negative: !SIGN };

        pub fn reversed(self) -> Self {
            Self { flipped: !self.flipped, ..self }
        }

        pub fn is_float(self) -> bool {
            self.flipped_if_negative != 0
        }

        #[inline]
        pub fn key(self, bits: u32) -> u32 {
            self.flip_negative(bits) ^ self.flipped
        }

        #[inline]
        pub fn bits(self, key: u32) -> u32 {
            self.flip_negative(key ^ self.flipped)
        }

        #[inline]
        fn flip_negative(self, bits: u32) -> u32 {
            bits ^ ((bits as i32 >> 31) as u32 & self.flipped_if_negative)
        }
    }

    /// An associative operation on terms, which stand for numbers.
    pub trait Fold: Copy {
        const IDENTITY: u32;
        const IS_EXACT: bool = true;

        fn combine(first: u32, second: u32) -> u32;

        #[inline]
        fn term(self, bits: u32) -> u32 {
            bits
        }

        #[inline]
        fn bits(self, term: u32) -> u32 {
            term
        }
    }

    /// Signed integers wrap to the same bits as unsigned ones.
    #[derive(Clone, Copy)]
    pub struct WrappingSum;

    impl Fold for WrappingSum {
        const IDENTITY: u32 = 0;

        #[inline]
        fn combine(first: u32, second: u32) -> u32 {
            first.wrapping_add(second)
        }
    }

    #[derive(Clone, Copy)]
    pub struct FloatSum;

    impl Fold for FloatSum {
        const IDENTITY: u32 = 0;
        const IS_EXACT: bool = false;

        #[inline]
        fn combine(first: u32, second: u32) -> u32 {
            (f32::from_bits(first) + f32::from_bits(second)).to_bits()
        }
    }

    /// The first in an order, but for NaN.
    #[derive(Clone, Copy)]
    pub struct Least(pub Order);

    impl Fold for Least {
        /// As a float, it is a NaN in either direction.
        const IDENTITY: u32 = u32::MAX;

        #[inline]
        fn combine(first: u32, second: u32) -> u32 {
            first.min(second)
        }

        #[inline]
        fn term(self, bits: u32) -> u32 {
            let is_nan = self.0.is_float() & f32::from_bits(bits).is_nan();
            if is_nan { Self::IDENTITY } else { self.0.key(bits) }
        }

        #[inline]
        fn bits(self, term: u32) -> u32 {
            self.0.bits(term)
        }
    }
}
