//! Conversions of `f16`, which round to nearest even and keep a NaN's leading digits.

impl f16 {
    pub fn from_f32(value: f32) -> f16 {
        let magnitude = magnitude_bits(value);
        // A carry out of the digits raises the exponent, at most to that of infinity.
        let rounded = (magnitude + 0x0fff + (magnitude >> 13 & 1)) >> 13;
        let normal = intrinsic::min(intrinsic::wrapping_sub(rounded, (127 - 15) << 10), 0x7c00);
        // Beside ½, the last digit of an `f32` is worth the smallest `f16`.
        let subnormal = (intrinsic::opaque(f32::from_bits(magnitude)) + 0.5).to_bits() & 0x07ff;
        let bits = intrinsic::select(magnitude < (127 - 14) << 23, subnormal, normal);
        let bits =
            intrinsic::select(magnitude > 0x7f80_0000, 0x7e00 | magnitude >> 13 & 0x03ff, bits);
        f16((value.to_bits() >> 16 & 0x8000 | bits) as u16)
    }

    pub fn to_f32(self) -> f32 {
        let magnitude = self.0 as u32 & 0x7fff;
        let normal = (magnitude << 13) + ((127 - 15) << 23);
        let subnormal = (magnitude as f32 * (1.0 / 16_777_216.0)).to_bits();
        let bits = intrinsic::select(magnitude < 0x0400, subnormal, normal);
        let bits = bits | intrinsic::select(magnitude >= 0x7c00, 0x7f80_0000, 0);
        let bits = bits | intrinsic::select(magnitude > 0x7c00, 0x0040_0000, 0);
        f32::from_bits((self.0 as u32 & 0x8000) << 16 | bits)
    }

    /// Through `f32`, as half does on x86.
    pub fn from_f64(value: f64) -> f16 {
        f16::from_f32(value as f32)
    }

    pub fn to_f64(self) -> f64 {
        self.to_f32() as f64
    }

    pub fn from_f32_const(value: f32) -> f16 {
        f16::from_f32(value)
    }

    pub fn to_f32_const(self) -> f32 {
        self.to_f32()
    }

    /// half reads only the upper word here.
    pub fn from_f64_const(value: f64) -> f16 {
        f16::from_f64(f64::from_bits(value.to_bits() & 0xffff_ffff_0000_0000))
    }

    pub fn to_f64_const(self) -> f64 {
        self.to_f64()
    }
}

impl<T: Float> From<f16> for T {
    fn from(value: f16) -> T {
        value.to_f32() as T
    }
}

impl<T: OneByte> From<T> for f16 {
    fn from(value: T) -> f16 {
        f16::from_f32(value as f32)
    }
}
