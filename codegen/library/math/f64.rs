//! What the math functions need to know about `f64`.
//!
//! Each series is a minimax fit (Remez exchange in 50 digits) that is weighted by its share of the
//! relative error of the function it serves, and rounded to `f64`.

impl f64 {
    const WORD_BITS: u32 = 64;
    const FRACTION_BITS: u32 = 52;
    const BIAS: u64 = 1023;
    const SIGN_MASK: u64 = 0x8000_0000_0000_0000;
    const EXPONENT_MASK: u64 = 0x7ff0_0000_0000_0000;
    const FRACTION_MASK: u64 = 0x000f_ffff_ffff_ffff;
    /// Keeps the upper 26 significant bits.
    const HALF_MASK: u64 = 0xffff_ffff_f800_0000;

    /// Adding this rounds to an integer, which the lowest bits of the sum then hold.
    const ROUNDER: f64 = 6755399441055744.0;
    /// `exp` is infinite from here on.
    const EXP_OVERFLOW: f64 = 710.0;
    /// `exp` of minus this is zero.
    const EXP_LIMIT: f64 = 750.0;
    /// Short enough for exact products with exponents.
    const LN_2_HIGH: f64 = 0.6931471806019545;
    const LN_2_LOW: f64 = -4.2009150726810846e-11;
    /// Half as long as a float.
    const LOG10_E_HIGH: f64 = 0.4342944845557213;
    const LOG10_E_LOW: f64 = -2.6524694553078553e-9;
    /// Short enough for exact products with 0 to 4.
    const FRAC_PI_4_HIGH: f64 = 0.7853981633974483;
    const FRAC_PI_4_LOW: f64 = 3.061616997868383e-17;
    /// In units of 2 to the power of `-WORD_BITS`.
    const FRAC_PI_4_FIXED: u64 = 0xc90f_daa2_2168_c235;
    /// Up to here, a count of quarter turns times each of the first three parts below is exact.
    const NEAR_ANGLE: f64 = 6500000.0;
    const FRAC_PI_2_FIRST: f64 = 1.5707963267341256;
    const FRAC_PI_2_SECOND: f64 = 6.077105485502443e-11;
    const FRAC_PI_2_THIRD: f64 = -4.978996252159425e-17;
    const FRAC_PI_2_REST: f64 = 1.6446256936324258e-26;

    /// `(exp(r) - 1 - r) / r²`, for `|r| <= ln(2) / 2`.
    fn exp_series(r: f64) -> f64 {
        let sum = intrinsic::mul_add(2.5053796261423863e-8, r, 2.7626073703691485e-7);
        let sum = intrinsic::mul_add(sum, r, 2.7557407578833458e-6);
        let sum = intrinsic::mul_add(sum, r, 2.4801505188642745e-5);
        let sum = intrinsic::mul_add(sum, r, 0.00019841269718867135);
        let sum = intrinsic::mul_add(sum, r, 0.0013888888931630956);
        let sum = intrinsic::mul_add(sum, r, 0.008333333333389651);
        let sum = intrinsic::mul_add(sum, r, 0.04166666666657657);
        let sum = intrinsic::mul_add(sum, r, 0.16666666666666588);
        intrinsic::mul_add(sum, r, 0.5000000000000006)
    }

    /// `(ln(1 + f) - f) / f²`, for `√½ <= 1 + f <= √2`. A polynomial in `f` would need 20 terms, so
    /// this expands `ln(1 + f) = 2 atanh(s)` with `s = f / (2 + f)`.
    fn ln_series(f: f64) -> f64 {
        let inverse = reciprocal(2.0 + f);
        let s = f * inverse;
        let z = s * s;
        let rest = intrinsic::mul_add(f64::atanh_series(z), z, 2.0 / 3.0) * (inverse * inverse);
        intrinsic::mul_add(s, 0.5 + rest, -0.5)
    }

    /// `(2 atanh(s) - 2s - ⅔s³) / s⁵` with `z = s²`, for `|s| <= 3 - 2√2`.
    fn atanh_series(z: f64) -> f64 {
        let sum = intrinsic::mul_add(0.13196359363588123, z, 0.13256814222047403);
        let sum = intrinsic::mul_add(sum, z, 0.15386757493839145);
        let sum = intrinsic::mul_add(sum, z, 0.1818178436330387);
        let sum = intrinsic::mul_add(sum, z, 0.2222222251997044);
        let sum = intrinsic::mul_add(sum, z, 0.28571428570099283);
        intrinsic::mul_add(sum, z, 0.40000000000002256)
    }

    /// `(sin(r) - r) / r³` with `z = r²`, for `|r| <= π/4`.
    fn sin_series(z: f64) -> f64 {
        let sum = intrinsic::mul_add(1.589566324809338e-10, z, -2.5050738251577695e-8);
        let sum = intrinsic::mul_add(sum, z, 2.7557313562456404e-6);
        let sum = intrinsic::mul_add(sum, z, -0.00019841269829425244);
        let sum = intrinsic::mul_add(sum, z, 0.00833333333332192);
        intrinsic::mul_add(sum, z, -0.1666666666666663)
    }

    /// `(cos(r) - 1 + z/2) / z²` with `z = r²`, for `|r| <= π/4`.
    fn cos_series(z: f64) -> f64 {
        let sum = intrinsic::mul_add(-1.1358142861604182e-11, z, 2.0875693400889968e-9);
        let sum = intrinsic::mul_add(sum, z, -2.7557314125797885e-7);
        let sum = intrinsic::mul_add(sum, z, 2.4801587288671025e-5);
        let sum = intrinsic::mul_add(sum, z, -0.0013888888888872774);
        intrinsic::mul_add(sum, z, 0.04166666666666659)
    }

    /// `(atan(t) - t) / t³` with `z = t²`, for `|t| <= ½`.
    fn atan_series(z: f64) -> f64 {
        let sum = intrinsic::mul_add(0.01013673168767072, z, -0.027464646355512642);
        let sum = intrinsic::mul_add(sum, z, 0.04188443139698281);
        let sum = intrinsic::mul_add(sum, z, -0.05122732158415395);
        let sum = intrinsic::mul_add(sum, z, 0.058584712336267775);
        let sum = intrinsic::mul_add(sum, z, -0.06663837561340719);
        let sum = intrinsic::mul_add(sum, z, 0.07692076714455076);
        let sum = intrinsic::mul_add(sum, z, -0.09090896435616728);
        let sum = intrinsic::mul_add(sum, z, 0.11111110667813093);
        let sum = intrinsic::mul_add(sum, z, -0.14285714276589367);
        let sum = intrinsic::mul_add(sum, z, 0.19999999999905635);
        intrinsic::mul_add(sum, z, -0.33333333333332993)
    }

    /// `(asin(s) - s) / s³` with `z = s²`, for `|s| <= ½`.
    fn asin_series(z: f64) -> f64 {
        let sum = intrinsic::mul_add(0.0319589480888396, z, -0.01629405089584648);
        let sum = intrinsic::mul_add(sum, z, 0.01957389295454675);
        let sum = intrinsic::mul_add(sum, z, 0.006510857930054579);
        let sum = intrinsic::mul_add(sum, z, 0.012173278262944197);
        let sum = intrinsic::mul_add(sum, z, 0.013884598627953071);
        let sum = intrinsic::mul_add(sum, z, 0.017359771091580486);
        let sum = intrinsic::mul_add(sum, z, 0.02237175352439383);
        let sum = intrinsic::mul_add(sum, z, 0.03038195933118409);
        let sum = intrinsic::mul_add(sum, z, 0.04464285682348588);
        let sum = intrinsic::mul_add(sum, z, 0.07500000000343036);
        intrinsic::mul_add(sum, z, 0.16666666666665383)
    }

    /// `cbrt(1 + f)` to 22 bits, for `√½ <= 1 + f <= √2`.
    fn cbrt_series(f: f64) -> f64 {
        let sum = intrinsic::mul_add(-0.02038183906662292, f, 0.03346057724289908);
        let sum = intrinsic::mul_add(sum, f, -0.04181652061419048);
        let sum = intrinsic::mul_add(sum, f, 0.06156227517755415);
        let sum = intrinsic::mul_add(sum, f, -0.11108612817376783);
        let sum = intrinsic::mul_add(sum, f, 0.3333356797749597);
        intrinsic::mul_add(sum, f, 0.999999876576686)
    }

    /// The digits of 2/π, a word at a time. Word 0 is its integer part.
    #[inline(never)]
    #[cold]
    fn frac_2_pi_word(index: u32) -> u64 {
        match index {
            1 => 0xa2f9_836e_4e44_1529,
            2 => 0xfc27_57d1_f534_ddc0,
            3 => 0xdb62_9599_3c43_9041,
            4 => 0xfe51_63ab_debb_c561,
            5 => 0xb724_6e3a_424d_d2e0,
            6 => 0x0649_2eea_09d1_921c,
            7 => 0xfe1d_eb1c_b129_a73e,
            8 => 0xe882_35f5_2ebb_4484,
            9 => 0xe99c_7026_b45f_7e41,
            10 => 0x3991_d639_8353_39f4,
            11 => 0x9c84_5f8b_bdf9_283b,
            12 => 0x1ff8_97ff_de05_980f,
            13 => 0xef2f_118b_5a0a_6d1f,
            14 => 0x6d36_7ecf_27cb_09b7,
            15 => 0x4f46_3f66_9e5f_ea2d,
            16 => 0x7527_bac7_ebe5_f17b,
            17 => 0x3d07_39f7_8a52_92ea,
            18 => 0x6bfb_5fb1_1f8d_5d08,
            19 => 0x5603_3046_fc7b_6bab,
            _ => 0,
        }
    }
}
