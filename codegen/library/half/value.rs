//! half's `f16`, as its bits. It needs nothing of the device.

#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct f16(u16);

impl f16 {
    pub const RADIX: u32 = 2;
    pub const DIGITS: u32 = 3;
    pub const MANTISSA_DIGITS: u32 = 11;
    pub const MIN_EXP: i32 = -13;
    pub const MAX_EXP: i32 = 16;
    pub const MIN_10_EXP: i32 = -4;
    pub const MAX_10_EXP: i32 = 4;
    pub const EPSILON: f16 = f16(0x1400);
    pub const INFINITY: f16 = f16(0x7c00);
    pub const NEG_INFINITY: f16 = f16(0xfc00);
    pub const NAN: f16 = f16(0x7e00);
    pub const MAX: f16 = f16(0x7bff);
    pub const MIN: f16 = f16(0xfbff);
    pub const MIN_POSITIVE: f16 = f16(0x0400);
    pub const MIN_POSITIVE_SUBNORMAL: f16 = f16(0x0001);
    pub const MAX_SUBNORMAL: f16 = f16(0x03ff);
    pub const ZERO: f16 = f16(0x0000);
    pub const NEG_ZERO: f16 = f16(0x8000);
    pub const ONE: f16 = f16(0x3c00);
    pub const NEG_ONE: f16 = f16(0xbc00);

    pub const E: f16 = f16::from_f32(f32::CONSTS_E);
    pub const PI: f16 = f16::from_f32(f32::CONSTS_PI);
    pub const FRAC_1_PI: f16 = f16::from_f32(f32::CONSTS_FRAC_1_PI);
    pub const FRAC_1_SQRT_2: f16 = f16::from_f32(f32::CONSTS_FRAC_1_SQRT_2);
    pub const FRAC_2_PI: f16 = f16::from_f32(f32::CONSTS_FRAC_2_PI);
    pub const FRAC_2_SQRT_PI: f16 = f16::from_f32(f32::CONSTS_FRAC_2_SQRT_PI);
    pub const FRAC_PI_2: f16 = f16::from_f32(f32::CONSTS_FRAC_PI_2);
    pub const FRAC_PI_3: f16 = f16::from_f32(f32::CONSTS_FRAC_PI_3);
    pub const FRAC_PI_4: f16 = f16::from_f32(f32::CONSTS_FRAC_PI_4);
    pub const FRAC_PI_6: f16 = f16::from_f32(f32::CONSTS_FRAC_PI_6);
    pub const FRAC_PI_8: f16 = f16::from_f32(f32::CONSTS_FRAC_PI_8);
    pub const LN_10: f16 = f16::from_f32(f32::CONSTS_LN_10);
    pub const LN_2: f16 = f16::from_f32(f32::CONSTS_LN_2);
    pub const LOG10_E: f16 = f16::from_f32(f32::CONSTS_LOG10_E);
    pub const LOG10_2: f16 = f16::from_f32(f32::CONSTS_LOG10_2);
    pub const LOG2_E: f16 = f16::from_f32(f32::CONSTS_LOG2_E);
    pub const LOG2_10: f16 = f16::from_f32(f32::CONSTS_LOG2_10);
    pub const SQRT_2: f16 = f16::from_f32(f32::CONSTS_SQRT_2);

    pub fn from_bits(bits: u16) -> f16 {
        f16(bits)
    }

    pub fn to_bits(self) -> u16 {
        self.0
    }

    pub fn from_le_bytes(bytes: [u8; 2]) -> f16 {
        f16(u16::from_le_bytes(bytes))
    }

    pub fn to_le_bytes(self) -> [u8; 2] {
        self.0.to_le_bytes()
    }

    pub fn from_be_bytes(bytes: [u8; 2]) -> f16 {
        f16(u16::from_be_bytes(bytes))
    }

    pub fn to_be_bytes(self) -> [u8; 2] {
        self.0.to_be_bytes()
    }

    pub fn from_ne_bytes(bytes: [u8; 2]) -> f16 {
        f16(u16::from_ne_bytes(bytes))
    }

    pub fn to_ne_bytes(self) -> [u8; 2] {
        self.0.to_ne_bytes()
    }

    pub fn is_nan(self) -> bool {
        self.0 & 0x7fff > 0x7c00
    }

    pub fn is_infinite(self) -> bool {
        self.0 & 0x7fff == 0x7c00
    }

    pub fn is_finite(self) -> bool {
        self.0 & 0x7fff < 0x7c00
    }

    pub fn is_normal(self) -> bool {
        matches!(self.0 & 0x7fff, 0x0400..=0x7bff)
    }

    pub fn classify(self) -> FpCategory {
        if matches!(self.0 & 0x7fff, 1..=0x03ff) {
            FpCategory::Subnormal
        } else {
            self.to_f32().classify()
        }
    }

    pub fn is_sign_positive(self) -> bool {
        self.0 < 0x8000
    }

    pub fn is_sign_negative(self) -> bool {
        self.0 >= 0x8000
    }

    pub fn copysign(self, sign: f16) -> f16 {
        f16(self.0 & 0x7fff | sign.0 & 0x8000)
    }

    pub fn signum(self) -> f16 {
        if self.is_nan() { self } else { f16::ONE.copysign(self) }
    }

    pub fn max(self, other: f16) -> f16 {
        if self.is_nan() | (other > self) { other } else { self }
    }

    pub fn min(self, other: f16) -> f16 {
        if self.is_nan() | (other < self) { other } else { self }
    }

    pub fn clamp(self, min: f16, max: f16) -> f16 {
        clamped(self, min, max)
    }

    pub fn total_cmp(&self, other: &f16) -> Ordering {
        let key = |bits: u16| if bits < 0x8000 { bits | 0x8000 } else { !bits };
        key(self.0).cmp(&key(other.0))
    }
}
