//! Integer constants, and the arithmetic that overflows or faults as the operators do.

impl<T: Integer> T {
    pub const MAX: T = T::HIGHEST;
    pub const BITS: u32 = T::WIDTH;

    pub fn max_value() -> T {
        T::HIGHEST
    }

    pub fn min_value() -> T {
        T::LOWEST
    }

    pub fn pow(self, exponent: u32) -> T {
        if intrinsic::is_constant(exponent) && exponent == 2 {
            return self * self;
        }
        let mut power: T = if exponent & 1 == 1 { self } else { 1 };
        let mut square = self;
        let mut rest = exponent >> 1;
        while rest != 0 {
            square *= square;
            if rest & 1 == 1 {
                power *= square;
            }
            rest >>= 1;
        }
        power
    }

    pub fn div_euclid(self, divisor: T) -> T {
        let quotient = self / divisor;
        if T::IS_SIGNED && intrinsic::unchecked_rem(self, divisor) < 0 {
            if divisor > 0 { quotient - 1 } else { quotient + 1 }
        } else {
            quotient
        }
    }

    pub fn rem_euclid(self, divisor: T) -> T {
        let remainder = self % divisor;
        if T::IS_SIGNED && remainder < 0 {
            if divisor > 0 { remainder + divisor } else { remainder - divisor }
        } else {
            remainder
        }
    }

    pub fn abs_diff(self, other: T) -> T::Unsigned {
        let high = intrinsic::max(self, other);
        intrinsic::truncate(intrinsic::wrapping_sub(high, intrinsic::min(self, other)))
    }

    pub fn midpoint(self, other: T) -> T {
        let floor = ((self ^ other) >> 1) + (self & other);
        if T::IS_SIGNED && floor < 0 { floor + ((self ^ other) & 1) } else { floor }
    }

    pub fn isqrt(self) -> T {
        if T::IS_SIGNED {
            assert!(self >= 0, "argument of integer square root cannot be negative");
        }
        // Long division in base 4, one bit of the root a step.
        let mut rest = self;
        let mut root: T = 0;
        let mut bit: T = 1 << (T::WIDTH - 2);
        for _ in 0..T::WIDTH / 2 {
            let trial = root | bit;
            let fits = rest >= trial;
            rest -= intrinsic::select(fits, trial, 0);
            root = (root >> 1) | intrinsic::select(fits, bit, 0);
            bit >>= 2;
        }
        root
    }

    pub fn ilog2(self) -> u32 {
        assert!(self > 0, "argument of integer logarithm must be positive");
        T::WIDTH - 1 - intrinsic::leading_zeros(self)
    }

    pub fn ilog10(self) -> u32 {
        self.ilog(10)
    }

    pub fn ilog(self, base: T) -> u32 {
        assert!(base >= 2, "base of integer logarithm must be at least 2");
        assert!(self > 0, "argument of integer logarithm must be positive");
        let mut rest = self;
        let mut logarithm = 0u32;
        while rest >= base {
            rest = intrinsic::unchecked_div(rest, base);
            logarithm += 1;
        }
        logarithm
    }
}

impl<T: Signed> T {
    pub const MIN: T = T::LOWEST;

    pub fn abs(self) -> T {
        if self < 0 { -self } else { self }
    }

    pub fn unsigned_abs(self) -> T::Unsigned {
        intrinsic::truncate(intrinsic::max(self, intrinsic::wrapping_sub(0, self)))
    }

    pub fn signum(self) -> T {
        intrinsic::min(intrinsic::max(self, -1), 1)
    }

    pub fn is_positive(self) -> bool {
        self > 0
    }

    pub fn is_negative(self) -> bool {
        self < 0
    }

    pub fn cast_unsigned(self) -> T::Unsigned {
        self as T::Unsigned
    }
}

impl<T: Unsigned> T {
    pub const MIN: T = 0;

    pub fn div_ceil(self, divisor: T) -> T {
        self / divisor + (intrinsic::unchecked_rem(self, divisor) != 0) as T
    }

    pub fn is_multiple_of(self, divisor: T) -> bool {
        if divisor == 0 { self == 0 } else { intrinsic::unchecked_rem(self, divisor) == 0 }
    }

    pub fn next_multiple_of(self, step: T) -> T {
        let remainder = self % step;
        if remainder == 0 { self } else { self + (step - remainder) }
    }

    pub fn is_power_of_two(self) -> bool {
        intrinsic::count_ones(self) == 1
    }

    pub fn next_power_of_two(self) -> T {
        self.below_next_power_of_two() + 1
    }

    fn below_next_power_of_two(self) -> T {
        if self <= 1 { 0 } else { T::HIGHEST >> intrinsic::leading_zeros(self - 1) }
    }

    pub fn cast_signed(self) -> T::Signed {
        self as T::Signed
    }
}
