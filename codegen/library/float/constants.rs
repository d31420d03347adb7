//! The constants of floats. `CONSTS_PI` is `consts::PI`, and so on.

impl<T: Float> T {
    pub const RADIX: u32 = 2;
    pub const MANTISSA_DIGITS: u32 = T::FRACTION_BITS + 1;
    pub const MIN: T = -T::MAX;
    pub const MAX: T = T::from_bits(T::EXPONENT_MASK - 1);
    pub const MIN_POSITIVE: T = T::from_bits(T::FRACTION_MASK + 1);
    pub const MIN_EXP: i32 = 2 - T::BIAS as i32;
    pub const MAX_EXP: i32 = T::BIAS as i32 + 1;
    pub const INFINITY: T = T::from_bits(T::EXPONENT_MASK);
    pub const NEG_INFINITY: T = T::from_bits(T::EXPONENT_MASK | T::SIGN_MASK);
    pub const NAN: T = T::from_bits(T::EXPONENT_MASK | 1 << (T::FRACTION_BITS - 1));

    pub const CONSTS_PI: T = 3.14159265358979323846;
    pub const CONSTS_TAU: T = 6.28318530717958647693;
    pub const CONSTS_E: T = 2.71828182845904523536;
    pub const CONSTS_FRAC_PI_2: T = 1.57079632679489661923;
    pub const CONSTS_FRAC_PI_3: T = 1.04719755119659774615;
    pub const CONSTS_FRAC_PI_4: T = 0.785398163397448309616;
    pub const CONSTS_FRAC_PI_6: T = 0.523598775598298873077;
    pub const CONSTS_FRAC_PI_8: T = 0.392699081698724154808;
    pub const CONSTS_FRAC_1_PI: T = 0.318309886183790671538;
    pub const CONSTS_FRAC_2_PI: T = 0.636619772367581343076;
    pub const CONSTS_FRAC_2_SQRT_PI: T = 1.1283791670955125739;
    pub const CONSTS_SQRT_2: T = 1.4142135623730950488;
    pub const CONSTS_FRAC_1_SQRT_2: T = 0.707106781186547524401;
    pub const CONSTS_LN_2: T = 0.693147180559945309417;
    pub const CONSTS_LN_10: T = 2.30258509299404568402;
    pub const CONSTS_LOG2_E: T = 1.44269504088896340736;
    pub const CONSTS_LOG2_10: T = 3.32192809488736234787;
    pub const CONSTS_LOG10_E: T = 0.434294481903251827651;
    pub const CONSTS_LOG10_2: T = 0.301029995663981195214;
    pub const CONSTS_GOLDEN_RATIO: T = 1.6180339887498948482;
    pub const CONSTS_EULER_GAMMA: T = 0.577215664901532860607;
}

impl f32 {
    pub const EPSILON: f32 = 1.1920929e-7;
    pub const DIGITS: u32 = 6;
    pub const MIN_10_EXP: i32 = -37;
    pub const MAX_10_EXP: i32 = 38;
}

impl f64 {
    pub const EPSILON: f64 = 2.220446049250313e-16;
    pub const DIGITS: u32 = 15;
    pub const MIN_10_EXP: i32 = -307;
    pub const MAX_10_EXP: i32 = 308;
}
