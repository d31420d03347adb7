//! Logarithms: `ln(x) = k ln(2) + ln(1 + f)`, with `f` near zero.

/// `k ln(2) + ln(1 + f) + extra`, added from the smallest term up.
fn sum_logarithm<T: Float>(f: T, k: T, extra: T) -> T {
    let small = intrinsic::opaque(intrinsic::mul_add(f * f, T::ln_series(f), extra));
    intrinsic::mul_add(k, T::LN_2_HIGH, intrinsic::opaque(f + small))
}

/// `result`, unless `x` is outside the range in which a logarithm is finite.
fn logarithm_or_special<T: Float>(x: T, result: T) -> T {
    let bits = x.to_bits();
    let special = intrinsic::select(bits == T::EXPONENT_MASK, bits, T::NAN.to_bits());
    let special = intrinsic::select(bits << 1 == 0, T::NEG_INFINITY.to_bits(), special);
    T::from_bits(intrinsic::select(is_positive_finite(x), result.to_bits(), special))
}

#[inline(never)]
#[approximate(Ln)]
fn ln<T: Float>(x: T) -> T {
    let (f, k) = split_exponent(x);
    logarithm_or_special(x, sum_logarithm(f, k, k * T::LN_2_LOW))
}

#[inline(never)]
#[approximate(Log2)]
fn log2<T: Float>(x: T) -> T {
    let (f, k) = split_exponent(x);
    let small = intrinsic::opaque(f * f * T::ln_series(f) * T::CONSTS_LOG2_E);
    logarithm_or_special(x, k + intrinsic::opaque(intrinsic::mul_add(f, T::CONSTS_LOG2_E, small)))
}

/// Exact for powers of ten, which programs that count digits rely on.
#[inline(never)]
fn log10<T: Float>(x: T) -> T {
    let (high, low) = extended_ln(x);
    let small = intrinsic::mul_add(high, T::LOG10_E_LOW, low * T::CONSTS_LOG10_E);
    logarithm_or_special(x, intrinsic::mul_add(high, T::LOG10_E_HIGH, intrinsic::opaque(small)))
}

#[inline(never)]
fn ln_1p<T: Float>(x: T) -> T {
    let sum = intrinsic::opaque(1.0 + x);
    let (f, k) = split_exponent(sum);
    // What the sum rounded away, times the logarithm's slope.
    let lost = intrinsic::opaque(x - intrinsic::opaque(sum - 1.0));
    let extra = intrinsic::mul_add(k, T::LN_2_LOW, lost * reciprocal(limit_magnitude(sum, 1e30)));
    let is_small = k == 0.0;
    let f = intrinsic::select(is_small, x, f);
    let result = sum_logarithm(f, k, intrinsic::select(is_small, 0.0, extra));
    logarithm_or_special(sum, result.copysign(x))
}

/// `ln(x)` for a finite `x > 0` as a half-length float and the rest, with about 10 bits to spare.
///
/// With `s = f / (2 + f)`, `ln(1 + f) = 2s + s w`, where `w = ⅔s² + s⁴ * series`.
fn extended_ln<T: Float>(x: T) -> (T, T) {
    let (f, k) = split_exponent(x);
    let inverse = reciprocal(2.0 + f);
    let s_high = upper_half(f * inverse);
    let f_high = upper_half(f);
    let residual = intrinsic::opaque(intrinsic::mul_add(s_high, -2.0, f));
    let residual = intrinsic::opaque(intrinsic::mul_add(-s_high, f_high, residual));
    let residual = intrinsic::mul_add(-s_high, intrinsic::opaque(f - f_high), residual);
    let s_low = intrinsic::opaque(intrinsic::opaque(residual) * inverse);
    let s = intrinsic::opaque(s_high + s_low);

    let z = s * s;
    let z_high = intrinsic::opaque(s_high * s_high);
    let w_high = upper_half(z_high * (2.0 / 3.0));
    let z_low = intrinsic::opaque(intrinsic::mul_add(w_high, -1.5, z_high));
    let z_low = intrinsic::mul_add(s_low, s + s_high, z_low);
    let w_low =
        intrinsic::opaque(intrinsic::mul_add(z * z, T::atanh_series(z), z_low * (2.0 / 3.0)));

    let small = intrinsic::mul_add(s, w_low, k * T::LN_2_LOW);
    let small = intrinsic::opaque(intrinsic::mul_add(s_low, 2.0 + w_high, small));
    let first = intrinsic::opaque(k * T::LN_2_HIGH);
    let second = intrinsic::opaque(s_high + s_high);
    let third = intrinsic::opaque(s_high * w_high);
    let high = upper_half((first + second) + (third + small));
    let low = intrinsic::opaque(intrinsic::opaque(first - high) + second);
    (high, intrinsic::opaque(intrinsic::opaque(low + third) + small))
}
