//! The `checked_` methods.

impl<T: Integer> T {
    pub fn checked_add(self, other: T) -> Option<T> {
        intrinsic::wrapping_add(self, other).unless(self.sum_overflows(other))
    }

    pub fn checked_mul(self, other: T) -> Option<T> {
        intrinsic::wrapping_mul(self, other).unless(self.product_overflows(other))
    }

    pub fn checked_pow(self, exponent: u32) -> Option<T> {
        let (power, overflowed) = self.power_and_overflow(exponent);
        power.unless(overflowed)
    }

    fn can_divide(self, divisor: T) -> bool {
        (divisor != 0) & !self.quotient_overflows(divisor)
    }

    pub fn checked_div(self, divisor: T) -> Option<T> {
        if self.can_divide(divisor) { Some(intrinsic::unchecked_div(self, divisor)) } else { None }
    }

    pub fn checked_rem(self, divisor: T) -> Option<T> {
        if self.can_divide(divisor) { Some(intrinsic::unchecked_rem(self, divisor)) } else { None }
    }

    pub fn checked_div_euclid(self, divisor: T) -> Option<T> {
        if self.can_divide(divisor) { Some(self.div_euclid(divisor)) } else { None }
    }

    pub fn checked_rem_euclid(self, divisor: T) -> Option<T> {
        if self.can_divide(divisor) { Some(self.rem_euclid(divisor)) } else { None }
    }

    pub fn checked_shl(self, amount: u32) -> Option<T> {
        if amount < T::WIDTH { Some(intrinsic::wrapping_shl(self, amount)) } else { None }
    }

    pub fn checked_shr(self, amount: u32) -> Option<T> {
        if amount < T::WIDTH { Some(intrinsic::wrapping_shr(self, amount)) } else { None }
    }

    pub fn checked_ilog2(self) -> Option<u32> {
        if self > 0 { Some(T::WIDTH - 1 - intrinsic::leading_zeros(self)) } else { None }
    }

    pub fn checked_ilog10(self) -> Option<u32> {
        if self > 0 { Some(self.ilog(10)) } else { None }
    }

    pub fn checked_ilog(self, base: T) -> Option<u32> {
        if self > 0 && base >= 2 { Some(self.ilog(base)) } else { None }
    }
}

impl<T: Signed> T {
    pub fn checked_sub(self, other: T) -> Option<T> {
        intrinsic::wrapping_sub(self, other).unless(self.difference_overflows(other))
    }

    pub fn checked_neg(self) -> Option<T> {
        let negated: T = intrinsic::wrapping_sub(0, self);
        negated.unless(self == T::LOWEST)
    }

    pub fn checked_abs(self) -> Option<T> {
        intrinsic::max(self, intrinsic::wrapping_sub(0, self)).unless(self == T::LOWEST)
    }

    pub fn checked_isqrt(self) -> Option<T> {
        if self < 0 { None } else { Some(self.isqrt()) }
    }

    pub fn checked_add_unsigned(self, other: T::Unsigned) -> Option<T> {
        let (sum, overflowed) = self.unsigned_sum(other);
        sum.unless(overflowed)
    }

    pub fn checked_sub_unsigned(self, other: T::Unsigned) -> Option<T> {
        let (difference, overflowed) = self.unsigned_difference(other);
        difference.unless(overflowed)
    }
}

impl<T: Unsigned> T {
    pub fn checked_sub(self, other: T) -> Option<T> {
        if self < other { None } else { Some(intrinsic::wrapping_sub(self, other)) }
    }

    pub fn checked_neg(self) -> Option<T> {
        if self == 0 { Some(self) } else { None }
    }

    pub fn checked_add_signed(self, other: T::Signed) -> Option<T> {
        let (sum, overflowed) = self.signed_sum(other);
        if overflowed { None } else { Some(sum) }
    }

    pub fn checked_sub_signed(self, other: T::Signed) -> Option<T> {
        let (difference, overflowed) = self.signed_difference(other);
        if overflowed { None } else { Some(difference) }
    }

    pub fn checked_signed_diff(self, other: T) -> Option<T::Signed> {
        let difference: T::Signed = intrinsic::truncate(intrinsic::wrapping_sub(self, other));
        difference.unless((difference < 0) != (self < other))
    }

    pub fn checked_next_power_of_two(self) -> Option<T> {
        self.below_next_power_of_two().checked_add(1)
    }

    pub fn checked_next_multiple_of(self, step: T) -> Option<T> {
        if step == 0 {
            return None;
        }
        let remainder = intrinsic::unchecked_rem(self, step);
        self.checked_add(if remainder == 0 { 0 } else { step - remainder })
    }
}
