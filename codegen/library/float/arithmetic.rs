//! The methods of floats that take a few operations.

impl<T: Float> T {
    pub fn abs(self) -> T {
        intrinsic::abs(self)
    }

    pub fn floor(self) -> T {
        intrinsic::floor(self)
    }

    pub fn ceil(self) -> T {
        intrinsic::ceil(self)
    }

    pub fn trunc(self) -> T {
        intrinsic::trunc(self)
    }

    pub fn round_ties_even(self) -> T {
        intrinsic::round_ties_even(self)
    }

    pub fn sqrt(self) -> T {
        intrinsic::sqrt(self)
    }

    pub fn min(self, other: T) -> T {
        intrinsic::min(self, other)
    }

    pub fn max(self, other: T) -> T {
        intrinsic::max(self, other)
    }

    pub fn round(self) -> T {
        // Adding a whole half would carry the float just below ½ up to 1.
        let below_half: T = 0.5 - T::EPSILON / 4.0;
        intrinsic::trunc(intrinsic::opaque(intrinsic::abs(self)) + below_half).copysign(self)
    }

    pub fn fract(self) -> T {
        self - intrinsic::trunc(self)
    }

    pub fn clamp(self, min: T, max: T) -> T {
        assert!(
            min <= max,
            "min > max, or either was NaN" => "min > max, or either was NaN. min = {min:?}, max = {max:?}"
        );
        let clamped = intrinsic::select(self < min, min, intrinsic::select(self > max, max, self));
        intrinsic::select(self.is_nan(), self, clamped)
    }

    pub fn recip(self) -> T {
        1.0 / self
    }

    pub fn to_degrees(self) -> T {
        self * 57.295779513082320877
    }

    pub fn to_radians(self) -> T {
        self * (T::CONSTS_PI / 180.0)
    }

    pub fn midpoint(self, other: T) -> T {
        let larger = intrinsic::max(magnitude_bits(self), magnitude_bits(other));
        let of_halves = intrinsic::opaque(0.5 * self) + intrinsic::opaque(0.5 * other);
        intrinsic::select(larger <= (0.5 * T::MAX).to_bits(), 0.5 * (self + other), of_halves)
    }

    pub fn mul_add(self, factor: T, addend: T) -> T {
        fused_mul_add(self, factor, addend)
    }

    /// What `%` calls.
    fn remainder(self, divisor: T) -> T {
        float_remainder(self, divisor)
    }

    pub fn rem_euclid(self, divisor: T) -> T {
        let remainder = float_remainder(self, divisor);
        intrinsic::select(remainder < 0.0, remainder + intrinsic::abs(divisor), remainder)
    }

    pub fn div_euclid(self, divisor: T) -> T {
        let quotient = intrinsic::trunc(rounded_quotient(self, divisor));
        let step: T = intrinsic::select(divisor > 0.0, -1.0, 1.0);
        intrinsic::select(float_remainder(self, divisor) < 0.0, quotient + step, quotient)
    }

    /// Repeated squaring, in the order in which Rust rounds.
    pub fn powi(self, exponent: i32) -> T {
        let count = exponent.unsigned_abs();
        let mut power: T = if count & 1 == 1 { self } else { 1.0 };
        if intrinsic::is_constant(count) && count < 8 {
            let square = self * self;
            if count & 2 != 0 {
                power *= square;
            }
            if count & 4 != 0 {
                power *= square * square;
            }
        } else {
            let mut square = self;
            let mut rest = count >> 1;
            while rest != 0 {
                square *= square;
                if rest & 1 == 1 {
                    power *= square;
                }
                rest >>= 1;
            }
        }
        if exponent < 0 { 1.0 / power } else { power }
    }
}
