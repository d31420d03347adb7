//! The `saturating_` methods.

impl<T: Integer> T {
    pub fn saturating_add(self, other: T) -> T {
        let downwards = T::IS_SIGNED && other < 0;
        intrinsic::wrapping_add(self, other).or_limit(self.sum_overflows(other), downwards)
    }

    pub fn saturating_mul(self, other: T) -> T {
        let downwards = T::IS_SIGNED && (self ^ other) < 0;
        intrinsic::wrapping_mul(self, other).or_limit(self.product_overflows(other), downwards)
    }

    pub fn saturating_div(self, divisor: T) -> T {
        let overflows = self.quotient_overflows(divisor);
        (self / intrinsic::select(overflows, 1, divisor)).or_limit(overflows, false)
    }

    pub fn saturating_pow(self, exponent: u32) -> T {
        let (power, overflowed) = self.power_and_overflow(exponent);
        power.or_limit(overflowed, T::IS_SIGNED && (self < 0) & (exponent & 1 == 1))
    }
}

impl<T: Signed> T {
    pub fn saturating_sub(self, other: T) -> T {
        intrinsic::wrapping_sub(self, other).or_limit(self.difference_overflows(other), other > 0)
    }

    pub fn saturating_neg(self) -> T {
        let negated: T = intrinsic::wrapping_sub(0, self);
        negated.or_limit(self == T::LOWEST, false)
    }

    pub fn saturating_abs(self) -> T {
        intrinsic::max(self, intrinsic::wrapping_sub(0, self)).or_limit(self == T::LOWEST, false)
    }

    pub fn saturating_add_unsigned(self, other: T::Unsigned) -> T {
        let (sum, overflowed) = self.unsigned_sum(other);
        sum.or_limit(overflowed, false)
    }

    pub fn saturating_sub_unsigned(self, other: T::Unsigned) -> T {
        let (difference, overflowed) = self.unsigned_difference(other);
        difference.or_limit(overflowed, true)
    }
}

impl<T: Unsigned> T {
    pub fn saturating_sub(self, other: T) -> T {
        intrinsic::wrapping_sub(intrinsic::max(self, other), other)
    }

    pub fn saturating_add_signed(self, other: T::Signed) -> T {
        let (sum, overflowed) = self.signed_sum(other);
        sum.or_limit(overflowed, other < 0)
    }

    pub fn saturating_sub_signed(self, other: T::Signed) -> T {
        let (difference, overflowed) = self.signed_difference(other);
        difference.or_limit(overflowed, other > 0)
    }
}
