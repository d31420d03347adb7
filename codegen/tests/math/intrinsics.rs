// What the library's text takes from the compiler and from its other files, for one float type `T`.

struct Format;

impl Format {
    const fn from_bits(bits: Bits) -> T {
        T::from_bits(bits)
    }
}

trait HighProduct {
    fn high_product(self, other: Self) -> Self;
}

impl HighProduct for Bits {
    fn high_product(self, other: Bits) -> Bits {
        ((self as u128 * other as u128) >> Bits::BITS) as Bits
    }
}

mod intrinsic {
    use super::{Bits, T};
    use crate::{DIVIDES_ROUGHLY, FUSES, Relaxed, random};
    pub use std::cmp::{max, min};
    pub use std::convert::identity as opaque;

    pub const abs: fn(T) -> T = T::abs;
    pub const trunc: fn(T) -> T = T::trunc;
    pub const round_ties_even: fn(T) -> T = T::round_ties_even;
    pub const leading_zeros: fn(Bits) -> u32 = Bits::leading_zeros;
    pub const wrapping_add: fn(Bits, Bits) -> Bits = Bits::wrapping_add;
    pub const wrapping_sub: fn(Bits, Bits) -> Bits = Bits::wrapping_sub;
    pub const wrapping_mul: fn(Bits, Bits) -> Bits = Bits::wrapping_mul;
    pub const unchecked_rem: fn(Bits, Bits) -> Bits = Bits::wrapping_rem;

    pub fn select<V>(condition: bool, then: V, otherwise: V) -> V {
        if condition { then } else { otherwise }
    }

    pub fn mul_add(a: T, b: T, c: T) -> T {
        if FUSES.load(Relaxed) { a.mul_add(b, c) } else { a * b + c }
    }

    pub fn sqrt(x: T) -> T {
        rough(x.sqrt())
    }

    /// Adds up to 2 ULP to the half that a correctly rounded `f32` is off by.
    pub fn rough(x: T) -> T {
        if Bits::BITS == 32 && x.is_normal() && DIVIDES_ROUGHLY.load(Relaxed) {
            T::from_bits(x.to_bits() + (random() % 5) as Bits - 2)
        } else {
            x
        }
    }
}
