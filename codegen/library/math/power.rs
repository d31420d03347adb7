//! Powers and roots.

#[inline(never)]
#[approximate(Pow)]
fn powf<T: Float>(x: T, y: T) -> T {
    let result = positive_power(intrinsic::abs(x), y);
    if is_positive_finite(x) & !y.is_nan() { result } else { unusual_power(x, y, result) }
}

/// `e^(y ln(x))` for a finite `x > 0`, with the exponent carried in two floats.
fn positive_power<T: Float>(x: T, y: T) -> T {
    let (ln_high, ln_low) = extended_ln(x);
    // This much takes every base but 1 out of range, and keeps the products finite.
    let y = limit_magnitude(y, 1e21);
    let y_high = upper_half(y);
    let high = intrinsic::opaque(y_high * ln_high);
    let low = intrinsic::mul_add(intrinsic::opaque(y - y_high), ln_high, y * ln_low);
    let low = intrinsic::opaque(low);

    let total = high + low;
    let in_range = magnitude_bits(total) < T::EXP_LIMIT.to_bits();
    let (n, exponent) = nearest_exponent(limit_magnitude(total, T::EXP_LIMIT), T::CONSTS_LOG2_E);
    let r_high = intrinsic::opaque(intrinsic::mul_add(n, -T::LN_2_HIGH, high));
    let r_low = intrinsic::opaque(intrinsic::mul_add(n, -T::LN_2_LOW, low));
    let r = intrinsic::opaque(r_high + r_low);

    // Rounding only once more makes a power exact whenever a float can hold it.
    let sum = intrinsic::opaque(1.0 + r_high);
    let lost = intrinsic::opaque(r_high - intrinsic::opaque(sum - 1.0));
    let rest = intrinsic::opaque(intrinsic::mul_add(r * r, T::exp_series(r), r_low + lost));
    apply_exponent(intrinsic::select(in_range, sum + rest, 1.0), exponent)
}

/// The cases that C's `pow` lists, given the power of `|x|` where that is finite and not zero.
fn unusual_power<T: Float>(x: T, y: T, power: T) -> T {
    let is_zero = magnitude_bits(x) == 0;
    let is_extreme = is_zero | x.is_infinite();
    let extreme = intrinsic::select(is_zero == y.is_sign_negative(), T::EXPONENT_MASK, 0);
    let bits = intrinsic::select(is_extreme, extreme, power.to_bits());

    let is_whole = magnitude_bits(intrinsic::trunc(y)) == magnitude_bits(y);
    let is_odd = is_whole & (intrinsic::trunc(0.5 * y) != 0.5 * y);
    let bits = bits | intrinsic::select(is_odd, x.to_bits() & T::SIGN_MASK, 0);

    let is_undefined = x.is_nan() | y.is_nan() | !(is_whole | is_extreme);
    let one = T::BIAS << T::FRACTION_BITS;
    let is_one = (x.to_bits() == one) | (magnitude_bits(y) == 0);
    let bits = intrinsic::select(is_undefined, T::NAN.to_bits(), bits);
    T::from_bits(intrinsic::select(is_one, one, bits))
}

#[inline(never)]
fn cbrt<T: Float>(x: T) -> T {
    let magnitude = T::from_bits(magnitude_bits(x));
    let (f, k) = split_exponent(magnitude);
    let (third, exponent) = nearest_exponent(k, 1.0 / 3.0);
    // -1, 0 or 1. Each parabola below goes through 2^rest, or its cube root, at those points.
    let rest = intrinsic::opaque(intrinsic::mul_add(third, -3.0, k));
    let factor = intrinsic::mul_add(intrinsic::mul_add(0.25, rest, 0.75), rest, 1.0);
    let slope = intrinsic::mul_add(0.026810787939486, rest, 0.233110261955387);
    let cube = intrinsic::opaque(intrinsic::opaque(1.0 + f) * factor);
    let seed = upper_half(T::cbrt_series(f) * intrinsic::mul_add(slope, rest, 1.0));

    // One step of Halley's method triples the digits.
    let residual = intrinsic::mul_add(-intrinsic::opaque(seed * seed), seed, cube);
    let residual = intrinsic::opaque(residual);
    let step = residual * reciprocal(intrinsic::mul_add(residual, -2.0, 3.0 * cube));
    let root = intrinsic::opaque(intrinsic::mul_add(seed, intrinsic::opaque(step), seed));
    let scale: T = power_of_two(exponent - T::BIAS);
    intrinsic::select(is_positive_finite(magnitude), (root * scale).copysign(x), x)
}

#[inline(never)]
fn hypot<T: Float>(x: T, y: T) -> T {
    let larger = intrinsic::max(magnitude_bits(x), magnitude_bits(y));
    let (scale, inverse): (T, T) = scale_and_inverse(larger);
    let (a, b) = (intrinsic::opaque(x * scale), intrinsic::opaque(y * scale));
    let length = intrinsic::opaque(intrinsic::sqrt(intrinsic::mul_add(a, a, b * b))) * inverse;
    let bits = intrinsic::select(larger > T::EXPONENT_MASK, larger, length.to_bits());
    T::from_bits(intrinsic::select(x.is_infinite() | y.is_infinite(), T::EXPONENT_MASK, bits))
}
