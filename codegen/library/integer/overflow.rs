//! Finding overflow without a wider type, which the device may lack.

impl<T: Integer> T {
    fn sum_overflows(self, other: T) -> bool {
        let sum = intrinsic::wrapping_add(self, other);
        if T::IS_SIGNED { (sum ^ self) & (sum ^ other) < 0 } else { sum < self }
    }

    fn difference_overflows(self, other: T) -> bool {
        if T::IS_SIGNED {
            (self ^ other) & (self ^ intrinsic::wrapping_sub(self, other)) < 0
        } else {
            self < other
        }
    }

    fn product_overflows(self, other: T) -> bool {
        let high = self.high_product(other);
        if T::IS_SIGNED {
            high != intrinsic::wrapping_mul(self, other) >> (T::WIDTH - 1)
        } else {
            high != 0
        }
    }

    fn quotient_overflows(self, divisor: T) -> bool {
        T::IS_SIGNED && (self == T::LOWEST) & (divisor == !0)
    }

    /// The upper half of the double-width product, from four products of half-width digits.
    fn high_product(self, other: T) -> T {
        let half = T::WIDTH / 2;
        let mask: T = (1 << half) - 1;
        let (self_low, self_high) = (self & mask, self >> half);
        let (other_low, other_high) = (other & mask, other >> half);
        let carry = (intrinsic::wrapping_mul(self_low, other_low) >> half) & mask;
        let first = self_high * other_low + carry;
        let second = self_low * other_high + (first & mask);
        self_high * other_high + (first >> half) + (second >> half)
    }

    /// The wrapped power, and whether it wrapped.
    fn power_and_overflow(self, exponent: u32) -> (T, bool) {
        let mut power: T = if exponent & 1 == 1 { self } else { 1 };
        let mut square = self;
        let mut overflowed = false;
        let mut rest = exponent >> 1;
        while rest != 0 {
            overflowed |= square.product_overflows(square);
            square = intrinsic::wrapping_mul(square, square);
            if rest & 1 == 1 {
                overflowed |= power.product_overflows(square);
                power = intrinsic::wrapping_mul(power, square);
            }
            rest >>= 1;
        }
        (power, overflowed)
    }

    fn unless(self, overflowed: bool) -> Option<T> {
        if overflowed { None } else { Some(self) }
    }

    fn or_limit(self, overflowed: bool, downwards: bool) -> T {
        intrinsic::select(overflowed, intrinsic::select(downwards, T::LOWEST, T::HIGHEST), self)
    }
}

impl<T: Unsigned> T {
    /// The wrapped sum, and whether it wrapped.
    fn signed_sum(self, other: T::Signed) -> (T, bool) {
        let sum: T = intrinsic::wrapping_add(self, intrinsic::truncate(other));
        (sum, (sum < self) != (other < 0))
    }

    fn signed_difference(self, other: T::Signed) -> (T, bool) {
        let difference: T = intrinsic::wrapping_sub(self, intrinsic::truncate(other));
        (difference, (difference > self) != (other < 0))
    }
}

impl<T: Signed> T {
    /// The wrapped sum, and whether it wrapped.
    fn unsigned_sum(self, other: T::Unsigned) -> (T, bool) {
        let sum: T = intrinsic::wrapping_add(self, intrinsic::truncate(other));
        (sum, sum < self)
    }

    fn unsigned_difference(self, other: T::Unsigned) -> (T, bool) {
        let difference: T = intrinsic::wrapping_sub(self, intrinsic::truncate(other));
        (difference, difference > self)
    }
}
