//! The `overflowing_` methods, and those that carry from word to word.

impl<T: Integer> T {
    pub fn overflowing_add(self, other: T) -> (T, bool) {
        (intrinsic::wrapping_add(self, other), self.sum_overflows(other))
    }

    pub fn overflowing_sub(self, other: T) -> (T, bool) {
        (intrinsic::wrapping_sub(self, other), self.difference_overflows(other))
    }

    pub fn overflowing_mul(self, other: T) -> (T, bool) {
        (intrinsic::wrapping_mul(self, other), self.product_overflows(other))
    }

    pub fn overflowing_neg(self) -> (T, bool) {
        (intrinsic::wrapping_sub(0, self), if T::IS_SIGNED { self == T::LOWEST } else { self != 0 })
    }

    pub fn overflowing_shl(self, amount: u32) -> (T, bool) {
        (intrinsic::wrapping_shl(self, amount), amount >= T::WIDTH)
    }

    pub fn overflowing_shr(self, amount: u32) -> (T, bool) {
        (intrinsic::wrapping_shr(self, amount), amount >= T::WIDTH)
    }

    pub fn overflowing_pow(self, exponent: u32) -> (T, bool) {
        self.power_and_overflow(exponent)
    }

    pub fn overflowing_div(self, divisor: T) -> (T, bool) {
        (self.wrapping_div(divisor), self.quotient_overflows(divisor))
    }

    pub fn overflowing_rem(self, divisor: T) -> (T, bool) {
        (self.wrapping_rem(divisor), self.quotient_overflows(divisor))
    }

    pub fn overflowing_div_euclid(self, divisor: T) -> (T, bool) {
        (self.wrapping_div_euclid(divisor), self.quotient_overflows(divisor))
    }

    pub fn overflowing_rem_euclid(self, divisor: T) -> (T, bool) {
        (self.wrapping_rem_euclid(divisor), self.quotient_overflows(divisor))
    }
}

impl<T: Signed> T {
    pub fn overflowing_abs(self) -> (T, bool) {
        (self.wrapping_abs(), self == T::LOWEST)
    }

    pub fn overflowing_add_unsigned(self, other: T::Unsigned) -> (T, bool) {
        self.unsigned_sum(other)
    }

    pub fn overflowing_sub_unsigned(self, other: T::Unsigned) -> (T, bool) {
        self.unsigned_difference(other)
    }
}

impl<T: Unsigned> T {
    pub fn overflowing_add_signed(self, other: T::Signed) -> (T, bool) {
        self.signed_sum(other)
    }

    pub fn overflowing_sub_signed(self, other: T::Signed) -> (T, bool) {
        self.signed_difference(other)
    }

    pub fn carrying_add(self, other: T, carry: bool) -> (T, bool) {
        let sum = intrinsic::wrapping_add(self, other);
        let total = intrinsic::wrapping_add(sum, carry as T);
        (total, (sum < self) | (total < sum))
    }

    pub fn borrowing_sub(self, other: T, borrow: bool) -> (T, bool) {
        let difference = intrinsic::wrapping_sub(self, other);
        let total = intrinsic::wrapping_sub(difference, borrow as T);
        (total, (self < other) | (total > difference))
    }

    pub fn carrying_mul(self, other: T, carry: T) -> (T, T) {
        let low = intrinsic::wrapping_add(intrinsic::wrapping_mul(self, other), carry);
        (low, self.high_product(other) + (low < carry) as T)
    }

    pub fn carrying_mul_add(self, other: T, carry: T, addend: T) -> (T, T) {
        let (low, high) = self.carrying_mul(other, carry);
        let sum = intrinsic::wrapping_add(low, addend);
        (sum, high + (sum < low) as T)
    }
}
