//! What floats' bits tell. A driver may assume that there is no NaN and no signed zero, so none of
//! this uses float comparisons.

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum FpCategory {
    Nan,
    Infinite,
    Zero,
    Subnormal,
    Normal,
}

impl<T: Float> T {
    pub fn to_bits(self) -> T::Bits {
        intrinsic::bitcast(self)
    }

    pub fn from_bits(bits: T::Bits) -> T {
        intrinsic::bitcast(bits)
    }

    pub fn is_nan(self) -> bool {
        magnitude_bits(self) > T::EXPONENT_MASK
    }

    pub fn is_infinite(self) -> bool {
        magnitude_bits(self) == T::EXPONENT_MASK
    }

    pub fn is_finite(self) -> bool {
        magnitude_bits(self) < T::EXPONENT_MASK
    }

    pub fn is_normal(self) -> bool {
        let magnitude = magnitude_bits(self);
        (magnitude > T::FRACTION_MASK) & (magnitude < T::EXPONENT_MASK)
    }

    pub fn is_subnormal(self) -> bool {
        intrinsic::wrapping_sub(magnitude_bits(self), 1) < T::FRACTION_MASK
    }

    pub fn classify(self) -> FpCategory {
        match magnitude_bits(self) {
            0 => FpCategory::Zero,
            magnitude if magnitude <= T::FRACTION_MASK => FpCategory::Subnormal,
            magnitude if magnitude < T::EXPONENT_MASK => FpCategory::Normal,
            magnitude if magnitude == T::EXPONENT_MASK => FpCategory::Infinite,
            _ => FpCategory::Nan,
        }
    }

    pub fn is_sign_negative(self) -> bool {
        self.to_bits() >= T::SIGN_MASK
    }

    pub fn is_sign_positive(self) -> bool {
        self.to_bits() < T::SIGN_MASK
    }

    pub fn copysign(self, sign: T) -> T {
        T::from_bits(magnitude_bits(self) | sign.to_bits() & T::SIGN_MASK)
    }

    pub fn signum(self) -> T {
        let one = T::BIAS << T::FRACTION_BITS | self.to_bits() & T::SIGN_MASK;
        T::from_bits(intrinsic::select(self.is_nan(), T::NAN.to_bits(), one))
    }

    pub fn next_up(self) -> T {
        let bits = self.to_bits();
        if self.is_nan() | (bits == T::EXPONENT_MASK) {
            self
        } else if bits == T::SIGN_MASK {
            T::from_bits(1)
        } else {
            T::from_bits(if bits < T::SIGN_MASK { bits + 1 } else { bits - 1 })
        }
    }

    pub fn next_down(self) -> T {
        let mirrored = T::from_bits(self.to_bits() ^ T::SIGN_MASK).next_up();
        T::from_bits(mirrored.to_bits() ^ T::SIGN_MASK)
    }

    /// Bits that order as `total_cmp` does.
    fn total_order_key(self) -> T::Bits {
        let bits = self.to_bits();
        intrinsic::select(bits < T::SIGN_MASK, bits | T::SIGN_MASK, !bits)
    }

    pub fn total_cmp(&self, other: &T) -> Ordering {
        self.total_order_key().cmp(&other.total_order_key())
    }
}
