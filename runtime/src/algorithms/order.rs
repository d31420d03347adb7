//! How the bits of numbers are ordered. All numbers of one size then share their code.

pub(super) use on_bits::{Order, Word};

/// Evaluates `$body` with `$word` as the [`Word`] of this size.
macro_rules! with_word {
    ($word:ident of $size:expr => $body:expr) => {
        if $size == size_of::<u32>() {
            type $word = u32;
            $body
        } else {
            type $word = u64;
            $body
        }
    };
}

/// A [`Word`] as the CPU's routines need it.
pub(super) trait HostWord: Word + Ord + bytemuck::Pod + Into<u64> + Send + Sync {}

impl HostWord for u32 {}
impl HostWord for u64 {}

#[crate::gpu(crate = crate)]
mod on_bits {
    const SIGN: u32 = 1 << 31;

    /// Turns bits into keys that compare as unsigned integers. Each mask is for the highest word,
    /// and its lowest bit stands for all of a lower word.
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

        #[inline(always)]
        pub fn is_float(self) -> bool {
            self.flipped_if_negative != 0
        }

        /// The number whose key this is.
        #[inline(always)]
        pub fn bits(self, key: u32) -> u32 {
            self.flip_negative(key ^ self.flipped)
        }

        #[inline(always)]
        fn flip_negative(self, bits: u32) -> u32 {
            bits ^ ((bits as i32 >> 31) as u32 & self.flipped_if_negative)
        }
    }

    /// The bits of a number.
    pub trait Word: Copy + PartialOrd {
        const HIGHEST: Self;

        fn key(self, order: Order) -> Self;

        /// As a float, whether it is a NaN, and whether it is a zero.
        fn class(self) -> (bool, bool);

        /// The 32 bits from this one on.
        fn part(self, shift: u32) -> u32;

        /// The key, but a NaN comes last in either direction.
        #[inline(always)]
        fn rank(self, order: Order) -> Self {
            if order.is_float() & self.class().0 { Self::HIGHEST } else { self.key(order) }
        }

        /// `==` of the numbers.
        #[inline(always)]
        fn equals(self, other: Self, order: Order) -> bool {
            let ((is_nan, is_zero), is_float) = (self.class(), order.is_float());
            (self == other) & !(is_float & is_nan) | is_float & is_zero & other.class().1
        }
    }

    impl Word for u32 {
        const HIGHEST: Self = u32::MAX;

        #[inline(always)]
        fn key(self, order: Order) -> Self {
            order.flip_negative(self) ^ order.flipped
        }

        #[inline(always)]
        fn class(self) -> (bool, bool) {
            (self & !SIGN > 0xff << 23, self & !SIGN == 0)
        }

        #[inline(always)]
        fn part(self, _: u32) -> u32 {
            self
        }
    }

    impl Word for u64 {
        const HIGHEST: Self = u64::MAX;

        #[inline(always)]
        fn key(self, order: Order) -> Self {
            let widened = |mask: u32| (mask as u64) << 32 | (mask & 1).wrapping_neg() as u64;
            let if_negative = (self as i64 >> 63) as u64 & widened(order.flipped_if_negative);
            self ^ if_negative ^ widened(order.flipped)
        }

        #[inline(always)]
        fn class(self) -> (bool, bool) {
            (self << 1 > 0x7ff << 53, self << 1 == 0)
        }

        #[inline(always)]
        fn part(self, shift: u32) -> u32 {
            (self >> shift) as u32
        }
    }
}
