//! Hyperbolic functions and their inverses.

/// `(e^|x| + sign * e^-|x|) / 2`, by the addition formulas for `|x| = n ln(2) + r`.
fn half_sum_of_exponentials<T: Float>(x: T, sign: T) -> T {
    let (r, exponent) = reduce_by_ln_2(limit_magnitude(intrinsic::abs(x), T::EXP_LIMIT));
    let (rising, falling) = (T::exp_series(r), T::exp_series(-r));
    let half_square = 0.5 * r * r;
    let cosh_m1 = intrinsic::opaque(half_square * (rising + falling));
    let sinh = intrinsic::mul_add(half_square, intrinsic::opaque(rising - falling), r);

    // 2^-2n, which no longer matters once n is 60.
    let n = intrinsic::min((exponent - 2 * T::BIAS) & 0xfff, 60);
    let decay: T = power_of_two(T::BIAS - 2 * n);
    let leading = intrinsic::opaque(1.0 + sign * decay);
    let crossed = intrinsic::opaque(1.0 - sign * decay) * intrinsic::opaque(sinh);
    let rest = intrinsic::opaque(intrinsic::mul_add(leading, cosh_m1, crossed));
    apply_exponent(leading + rest, exponent - 1)
}

#[inline(never)]
#[approximate(Sinh)]
fn sinh<T: Float>(x: T) -> T {
    intrinsic::select(x.is_nan(), x, half_sum_of_exponentials(x, -1.0).copysign(x))
}

#[inline(never)]
#[approximate(Cosh)]
fn cosh<T: Float>(x: T) -> T {
    intrinsic::select(x.is_nan(), x, half_sum_of_exponentials(x, 1.0))
}

/// `g / (g + 2)` with `g = e^2|x| - 1`.
#[inline(never)]
#[approximate(Tanh)]
fn tanh<T: Float>(x: T) -> T {
    // From 20 on the result is 1.
    let limit: T = 20.0;
    let magnitude = T::from_bits(intrinsic::min(magnitude_bits(x), limit.to_bits()));
    let (r, exponent) = reduce_by_ln_2(magnitude + magnitude);
    let scale: T = power_of_two(exponent - T::BIAS);
    let growth = intrinsic::mul_add(scale, reduced_exp_m1(r), intrinsic::opaque(scale - 1.0));
    let growth = intrinsic::opaque(growth);
    let inverse = reciprocal(growth + 2.0);

    let estimate = intrinsic::opaque(growth * inverse);
    let residual = intrinsic::opaque(intrinsic::mul_add(estimate, -2.0, growth));
    let residual = intrinsic::opaque(intrinsic::mul_add(-estimate, growth, residual));
    let small = intrinsic::mul_add(residual, inverse, estimate);
    let result = intrinsic::select(growth < 6.0, small, intrinsic::mul_add(inverse, -2.0, 1.0));
    intrinsic::select(x.is_nan(), x, result.copysign(x))
}

#[inline(never)]
fn asinh<T: Float>(x: T) -> T {
    let magnitude = intrinsic::abs(x);
    // sqrt(x² + 1) - 1, in a form that does not cancel. For a large `x` that is `x`.
    let limited = limit_magnitude(magnitude, 1e18);
    let square = intrinsic::opaque(limited * limited);
    let excess = accurate_quotient(square, intrinsic::opaque(1.0 + intrinsic::sqrt(1.0 + square)));
    let excess = intrinsic::select(limited.to_bits() == magnitude.to_bits(), excess, magnitude);
    ln_1p(magnitude + excess).copysign(x)
}

/// Rounds step by step as `std`'s formula does, since near 1 those roundings show in its result.
#[inline(never)]
fn acosh<T: Float>(x: T) -> T {
    let limited = limit_magnitude(x, 1e18);
    let below = accurate_root(intrinsic::opaque(limited - 1.0));
    let root = intrinsic::opaque(below * accurate_root(intrinsic::opaque(limited + 1.0)));
    let root = intrinsic::select(limited.to_bits() == x.to_bits(), root, x);
    let is_below_one = x.is_sign_negative() | (x.to_bits() < T::BIAS << T::FRACTION_BITS);
    intrinsic::select(is_below_one, T::NAN, ln(x + root))
}

/// Rounds step by step as `std`'s formula does, since near -1 those roundings show in its result.
#[inline(never)]
fn atanh<T: Float>(x: T) -> T {
    let result = 0.5 * ln_1p(accurate_quotient(x + x, intrinsic::opaque(1.0 - x)));
    let (magnitude, one) = (magnitude_bits(x), T::BIAS << T::FRACTION_BITS);
    let special = intrinsic::select(magnitude == one, T::INFINITY, T::NAN);
    intrinsic::select(magnitude < one, result, special).copysign(x)
}
