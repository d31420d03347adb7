//! What the math functions need to know about `f32`.
//!
//! Each series is a minimax fit (Remez exchange in 50 digits) that is weighted by its share of the
//! relative error of the function it serves, and rounded to `f32`.

impl f32 {
    const WORD_BITS: u32 = 32;
    const FRACTION_BITS: u32 = 23;
    const BIAS: u32 = 127;
    const SIGN_MASK: u32 = 0x8000_0000;
    const EXPONENT_MASK: u32 = 0x7f80_0000;
    const FRACTION_MASK: u32 = 0x007f_ffff;
    /// Keeps the upper 12 significant bits.
    const HALF_MASK: u32 = 0xffff_f000;

    /// Adding this rounds to an integer, which the lowest bits of the sum then hold.
    const ROUNDER: f32 = 1.2582912e7;
    /// `exp` is infinite from here on.
    const EXP_OVERFLOW: f32 = 89.0;
    /// `exp` of minus this is zero.
    const EXP_LIMIT: f32 = 105.0;
    /// Short enough for exact products with exponents.
    const LN_2_HIGH: f32 = 0.69314575;
    const LN_2_LOW: f32 = 1.4286068e-6;
    /// Half as long as a float.
    const LOG10_E_HIGH: f32 = 0.43432617;
    const LOG10_E_LOW: f32 = -3.168997e-5;
    /// Short enough for exact products with 0 to 4.
    const FRAC_PI_4_HIGH: f32 = 0.785398;
    const FRAC_PI_4_LOW: f32 = 1.5695824e-7;
    /// In units of 2 to the power of `-WORD_BITS`.
    const FRAC_PI_4_FIXED: u32 = 0xc90f_daa2;
    /// Up to here, a count of quarter turns times each of the first three parts below is exact.
    const NEAR_ANGLE: f32 = 6400.0;
    const FRAC_PI_2_FIRST: f32 = 1.5708008;
    const FRAC_PI_2_SECOND: f32 = -4.4703484e-6;
    const FRAC_PI_2_THIRD: f32 = 1.5890691e-8;
    const FRAC_PI_2_REST: f32 = 2.563344e-12;

    /// `(exp(r) - 1 - r) / r²`, for `|r| <= ln(2) / 2`.
    fn exp_series(r: f32) -> f32 {
        let sum = intrinsic::mul_add(0.0013882524, r, 0.008366538);
        let sum = intrinsic::mul_add(sum, r, 0.0416672);
        let sum = intrinsic::mul_add(sum, r, 0.16666543);
        intrinsic::mul_add(sum, r, 0.49999997)
    }

    /// `(ln(1 + f) - f) / f²`, for `√½ <= 1 + f <= √2`.
    fn ln_series(f: f32) -> f32 {
        let sum = intrinsic::mul_add(-0.07634594, f, 0.12761705);
        let sum = intrinsic::mul_add(sum, f, -0.13160206);
        let sum = intrinsic::mul_add(sum, f, 0.14201742);
        let sum = intrinsic::mul_add(sum, f, -0.16623354);
        let sum = intrinsic::mul_add(sum, f, 0.20001227);
        let sum = intrinsic::mul_add(sum, f, -0.25000823);
        let sum = intrinsic::mul_add(sum, f, 0.3333333);
        intrinsic::mul_add(sum, f, -0.5)
    }

    /// `(2 atanh(s) - 2s - ⅔s³) / s⁵` with `z = s²`, for `|s| <= 3 - 2√2`.
    fn atanh_series(z: f32) -> f32 {
        let sum = intrinsic::mul_add(0.2341869, z, 0.2854713);
        intrinsic::mul_add(sum, z, 0.40000153)
    }

    /// `(sin(r) - r) / r³` with `z = r²`, for `|r| <= π/4`.
    fn sin_series(z: f32) -> f32 {
        let sum = intrinsic::mul_add(-0.00019514149, z, 0.008332153);
        intrinsic::mul_add(sum, z, -0.16666654)
    }

    /// `(cos(r) - 1 + z/2) / z²` with `z = r²`, for `|r| <= π/4`.
    fn cos_series(z: f32) -> f32 {
        let sum = intrinsic::mul_add(2.4431862e-5, z, -0.0013887305);
        intrinsic::mul_add(sum, z, 0.041666646)
    }

    /// `(atan(t) - t) / t³` with `z = t²`, for `|t| <= ½`.
    fn atan_series(z: f32) -> f32 {
        let sum = intrinsic::mul_add(-0.051414095, z, 0.10165384);
        let sum = intrinsic::mul_add(sum, z, -0.14176138);
        let sum = intrinsic::mul_add(sum, z, 0.1999432);
        intrinsic::mul_add(sum, z, -0.33333236)
    }

    /// `(asin(s) - s) / s³` with `z = s²`, for `|s| <= ½`.
    fn asin_series(z: f32) -> f32 {
        let sum = intrinsic::mul_add(0.042218484, z, 0.02414765);
        let sum = intrinsic::mul_add(sum, z, 0.04547709);
        let sum = intrinsic::mul_add(sum, z, 0.074952416);
        intrinsic::mul_add(sum, z, 0.16666754)
    }

    /// `cbrt(1 + f)` to 13 bits, for `√½ <= 1 + f <= √2`.
    fn cbrt_series(f: f32) -> f32 {
        let sum = intrinsic::mul_add(0.058221128, f, -0.11571657);
        let sum = intrinsic::mul_add(sum, f, 0.33362234);
        intrinsic::mul_add(sum, f, 1.0000693)
    }

    /// The digits of 2/π, a word at a time. Word 0 is its integer part.
    #[inline(never)]
    #[cold]
    fn frac_2_pi_word(index: u32) -> u32 {
        match index {
            1 => 0xa2f9_836e,
            2 => 0x4e44_1529,
            3 => 0xfc27_57d1,
            4 => 0xf534_ddc0,
            5 => 0xdb62_9599,
            6 => 0x3c43_9041,
            7 => 0xfe51_63ab,
            _ => 0,
        }
    }
}
