//! The exact remainder that `%` gives for floats.

#[inline(never)]
fn float_remainder<T: Float>(x: T, y: T) -> T {
    let (dividend, divisor) = (magnitude_bits(x), magnitude_bits(y));
    let (a, b) = (T::from_bits(dividend), T::from_bits(divisor));
    // While the quotient is shorter than half a float, every step here is exact.
    let quotient = intrinsic::opaque(intrinsic::round_ties_even(a * reciprocal(b)));
    let b_high = upper_half(b);
    let rest = intrinsic::opaque(intrinsic::mul_add(-quotient, b_high, a));
    let rest =
        intrinsic::opaque(intrinsic::mul_add(-quotient, intrinsic::opaque(b - b_high), rest));
    let rest = intrinsic::select(rest < 0.0, rest + b, rest);
    let mut result = intrinsic::select(dividend < divisor, a, rest);

    let longest = ((T::FRACTION_BITS / 2 - 1) as T::Bits) << T::FRACTION_BITS;
    let (lowest, highest): (T, T) = (1e-30, 1e30);
    let is_moderate = (divisor >= lowest.to_bits()) & (divisor <= highest.to_bits());
    if !is_moderate | (dividend >= divisor + longest) {
        result = long_remainder(a, b);
    }
    result.copysign(x)
}

/// `(m, e)` for the magnitude `m * 2^(e - BIAS - FRACTION_BITS)`.
fn integer_significand<T: Float>(x: T) -> (T::Bits, T::Bits) {
    let bits = magnitude_bits(x);
    let exponent = intrinsic::max(bits >> T::FRACTION_BITS, 1);
    (bits - ((exponent - 1) << T::FRACTION_BITS), exponent)
}

/// Long division of the significands, for operands without a sign.
#[inline(never)]
#[cold]
fn long_remainder<T: Float>(a: T, b: T) -> T {
    if !a.is_finite() | b.is_nan() | (b.to_bits() == 0) {
        return T::NAN;
    }
    if a.to_bits() < b.to_bits() {
        return a;
    }
    let (dividend, from) = integer_significand(a);
    let (divisor, exponent) = integer_significand(b);
    let spare = T::WORD_BITS - T::FRACTION_BITS - 1;
    let mut rest = intrinsic::unchecked_rem(dividend, divisor);
    let mut distance = (from - exponent) as u32;
    while distance != 0 {
        let step = intrinsic::min(distance, spare);
        rest = intrinsic::unchecked_rem(rest << step, divisor);
        distance -= step;
    }
    let shift = intrinsic::min((intrinsic::leading_zeros(rest) - spare) as T::Bits, exponent - 1);
    let bits = ((exponent - 1 - shift) << T::FRACTION_BITS) + (rest << shift as u32);
    T::from_bits(intrinsic::select(rest == 0, 0, bits))
}
