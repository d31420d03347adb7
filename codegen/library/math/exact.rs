//! Steps that lose nothing, or next to nothing, whatever a driver does to float arithmetic.
//!
//! A driver may regroup and fuse `+ - *`, so a result whose rounding matters passes through
//! `opaque`. It may assume that there is no NaN, so special values are told by their bits. Its
//! `mul_add` may round twice, so an exact product is one of two half-length factors. Its division
//! and square root may be off by 2.5 ULP, so they are corrected where that would show.

/// The bits without the sign, which order as the magnitudes do, with NaN above infinity.
fn magnitude_bits<T: Float>(x: T) -> T::Bits {
    x.to_bits() & !T::SIGN_MASK
}

/// `x` with its magnitude cut to `limit`. NaN is cut too.
fn limit_magnitude<T: Float>(x: T, limit: T) -> T {
    let bits = x.to_bits();
    T::from_bits(intrinsic::min(bits & !T::SIGN_MASK, limit.to_bits()) | bits & T::SIGN_MASK)
}

/// The leading half of the digits. The product of two such halves is exact.
fn upper_half<T: Float>(x: T) -> T {
    T::from_bits(x.to_bits() & T::HALF_MASK)
}

/// The power of two whose exponent field is the low bits of `biased`.
fn power_of_two<T: Float>(biased: T::Bits) -> T {
    T::from_bits(biased << T::FRACTION_BITS)
}

/// Powers of two that bring a magnitude near 1 and back again. Both are normal numbers.
fn scale_and_inverse<T: Float>(magnitude: T::Bits) -> (T, T) {
    let biased = intrinsic::min(intrinsic::max(magnitude >> T::FRACTION_BITS, 1), 2 * T::BIAS - 1);
    (power_of_two(2 * T::BIAS - biased), power_of_two(biased))
}

/// Good to 2.5 ULP.
fn reciprocal<T: Float>(x: T) -> T {
    1.0 / x
}

/// `target - a * b`, where the two nearly cancel.
fn product_residual<T: Float>(target: T, a: T, b: T) -> T {
    let (a_high, b_high) = (upper_half(a), upper_half(b));
    let (a_low, b_low) = (intrinsic::opaque(a - a_high), intrinsic::opaque(b - b_high));
    let residual = intrinsic::opaque(intrinsic::mul_add(-a_high, b_high, target));
    let residual = intrinsic::opaque(intrinsic::mul_add(-a_high, b_low, residual));
    intrinsic::opaque(intrinsic::mul_add(-a_low, b, residual))
}

/// `a / b` to half an ULP, for a `b` far from the ends of the range.
fn accurate_quotient<T: Float>(a: T, b: T) -> T {
    let inverse = reciprocal(b);
    let estimate = intrinsic::opaque(a * inverse);
    intrinsic::opaque(intrinsic::mul_add(product_residual(a, estimate, b), inverse, estimate))
}

/// `a / b` for any operands, corrected so that a whole quotient comes out whole.
#[inline(never)]
fn rounded_quotient<T: Float>(a: T, b: T) -> T {
    let plain = a / b;
    let (lowest, highest): (T, T) = (1e-15, 1e15);
    let smaller = intrinsic::min(magnitude_bits(a), magnitude_bits(b));
    let larger = intrinsic::max(magnitude_bits(a), magnitude_bits(b));
    let is_moderate = (smaller > lowest.to_bits()) & (larger < highest.to_bits());
    intrinsic::select(is_moderate, accurate_quotient(a, b), plain)
}

/// The square root of a finite `x >= 0` to half an ULP.
fn accurate_root<T: Float>(x: T) -> T {
    let estimate = intrinsic::opaque(intrinsic::sqrt(x));
    let slope = reciprocal(estimate + estimate + T::MIN_POSITIVE);
    intrinsic::opaque(intrinsic::mul_add(product_residual(x, estimate, estimate), slope, estimate))
}

/// Whether `x` is above zero and finite.
fn is_positive_finite<T: Float>(x: T) -> bool {
    intrinsic::wrapping_sub(x.to_bits(), 1) < T::EXPONENT_MASK - 1
}

/// `(f, k)` with `x = (1 + f) * 2^k` and `√½ <= 1 + f < √2`, for a finite `x > 0`.
fn split_exponent<T: Float>(x: T) -> (T, T) {
    let bits = x.to_bits();
    // A subnormal's digits are read as those after "1.", since arithmetic on it might flush.
    let is_subnormal = bits <= T::FRACTION_MASK;
    let raised = T::from_bits(bits | T::BIAS << T::FRACTION_BITS) - 1.0;
    let bits = intrinsic::select(is_subnormal, raised.to_bits(), bits);
    let bias = intrinsic::select(is_subnormal, (2 * T::BIAS - 1) as T, T::BIAS as T);

    let lowest = T::CONSTS_FRAC_1_SQRT_2.to_bits();
    let shifted = bits + ((T::BIAS << T::FRACTION_BITS) - lowest);
    let significand = T::from_bits((shifted & T::FRACTION_MASK) + lowest);
    let exponent = T::from_bits(T::ROUNDER.to_bits() | shifted >> T::FRACTION_BITS);
    let exponent = intrinsic::opaque(exponent - T::ROUNDER) - bias;
    (intrinsic::opaque(significand - 1.0), intrinsic::opaque(exponent))
}
