//! The `wrapping_` methods.

impl<T: Integer> T {
    pub fn wrapping_add(self, other: T) -> T {
        intrinsic::wrapping_add(self, other)
    }

    pub fn wrapping_sub(self, other: T) -> T {
        intrinsic::wrapping_sub(self, other)
    }

    pub fn wrapping_mul(self, other: T) -> T {
        intrinsic::wrapping_mul(self, other)
    }

    pub fn wrapping_neg(self) -> T {
        intrinsic::wrapping_sub(0, self)
    }

    pub fn wrapping_shl(self, amount: u32) -> T {
        intrinsic::wrapping_shl(self, amount)
    }

    pub fn wrapping_shr(self, amount: u32) -> T {
        intrinsic::wrapping_shr(self, amount)
    }

    pub fn wrapping_pow(self, exponent: u32) -> T {
        let mut power: T = 1;
        let mut square = self;
        let mut rest = exponent;
        while rest != 0 {
            if rest & 1 == 1 {
                power = intrinsic::wrapping_mul(power, square);
            }
            square = intrinsic::wrapping_mul(square, square);
            rest >>= 1;
        }
        power
    }

    /// `MIN / -1` wraps to `MIN / 1`.
    fn wrapping_divisor(self, divisor: T) -> T {
        intrinsic::select(self.quotient_overflows(divisor), 1, divisor)
    }

    pub fn wrapping_div(self, divisor: T) -> T {
        self / self.wrapping_divisor(divisor)
    }

    pub fn wrapping_rem(self, divisor: T) -> T {
        self % self.wrapping_divisor(divisor)
    }

    pub fn wrapping_div_euclid(self, divisor: T) -> T {
        self.div_euclid(self.wrapping_divisor(divisor))
    }

    pub fn wrapping_rem_euclid(self, divisor: T) -> T {
        self.rem_euclid(self.wrapping_divisor(divisor))
    }
}

impl<T: Signed> T {
    pub fn wrapping_abs(self) -> T {
        intrinsic::max(self, intrinsic::wrapping_sub(0, self))
    }

    pub fn wrapping_add_unsigned(self, other: T::Unsigned) -> T {
        intrinsic::wrapping_add(self, intrinsic::truncate(other))
    }

    pub fn wrapping_sub_unsigned(self, other: T::Unsigned) -> T {
        intrinsic::wrapping_sub(self, intrinsic::truncate(other))
    }
}

impl<T: Unsigned> T {
    pub fn wrapping_add_signed(self, other: T::Signed) -> T {
        intrinsic::wrapping_add(self, intrinsic::truncate(other))
    }

    pub fn wrapping_sub_signed(self, other: T::Signed) -> T {
        intrinsic::wrapping_sub(self, intrinsic::truncate(other))
    }
}
