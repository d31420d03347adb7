//! Exponentials: `e^x = 2^n * e^r`, with `n` an integer and `|r| <= ln(2) / 2`.

/// The integer `n` nearest to `x * factor`, and bits whose low end is `n + 2 * BIAS`.
fn nearest_exponent<T: Float>(x: T, factor: T) -> (T, T::Bits) {
    let rounder = T::ROUNDER + (2 * T::BIAS) as T;
    let sum = intrinsic::opaque(intrinsic::mul_add(x, factor, rounder));
    (intrinsic::opaque(sum - rounder), sum.to_bits())
}

/// `x * 2^n` for the bits from `nearest_exponent`. Two factors reach past the range of one.
fn apply_exponent<T: Float>(x: T, exponent: T::Bits) -> T {
    let first: T = power_of_two(exponent >> 1);
    let second: T = power_of_two(exponent - (exponent >> 1));
    intrinsic::opaque(intrinsic::opaque(x) * first) * second
}

/// `r` and the bits of `n`.
fn reduce_by_ln_2<T: Float>(x: T) -> (T, T::Bits) {
    let (n, exponent) = nearest_exponent(x, T::CONSTS_LOG2_E);
    let high = intrinsic::opaque(intrinsic::mul_add(n, -T::LN_2_HIGH, x));
    (intrinsic::opaque(intrinsic::mul_add(n, -T::LN_2_LOW, high)), exponent)
}

/// `e^r - 1`.
fn reduced_exp_m1<T: Float>(r: T) -> T {
    intrinsic::opaque(intrinsic::mul_add(r * r, T::exp_series(r), r))
}

#[inline(never)]
#[approximate(Exp)]
fn exp<T: Float>(x: T) -> T {
    let (r, exponent) = reduce_by_ln_2(limit_magnitude(x, T::EXP_LIMIT));
    intrinsic::select(x.is_nan(), x, apply_exponent(1.0 + reduced_exp_m1(r), exponent))
}

#[inline(never)]
#[approximate(Exp2)]
fn exp2<T: Float>(x: T) -> T {
    let limited = limit_magnitude(x, T::EXP_LIMIT * T::CONSTS_LOG2_E);
    let (n, exponent) = nearest_exponent(limited, 1.0);
    let r = intrinsic::opaque(limited - n) * T::CONSTS_LN_2;
    intrinsic::select(x.is_nan(), x, apply_exponent(1.0 + reduced_exp_m1(r), exponent))
}

#[inline(never)]
fn exp_m1<T: Float>(x: T) -> T {
    // Below -40 the result is -1.
    let limit = intrinsic::select(x.is_sign_negative(), 40.0, T::EXP_OVERFLOW);
    let (r, exponent) = reduce_by_ln_2(limit_magnitude(x, limit));
    let reduced = reduced_exp_m1(r);
    // 2^n itself may overflow where the result does not.
    let half: T = power_of_two(exponent - (T::BIAS + 1));
    let halved = intrinsic::mul_add(half, reduced, intrinsic::opaque(half - 0.5));
    let result = intrinsic::select(half == 0.5, reduced, 2.0 * intrinsic::opaque(halved));
    intrinsic::select(x.is_nan(), x, result.copysign(x))
}
