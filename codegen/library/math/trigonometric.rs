//! Sine, cosine and tangent: `|x| = n π/2 + r`, with `|r| <= π/4` carried in two floats.

#[inline(never)]
#[approximate(Sin)]
fn sin<T: Float>(x: T) -> T {
    let (sine, cosine, quadrant) = reduced_sin_cos(x);
    let result = intrinsic::select(quadrant & 1 == 0, sine, cosine);
    signed_or_nan(x, result, quadrant << (T::WORD_BITS - 2) ^ x.to_bits())
}

#[inline(never)]
#[approximate(Cos)]
fn cos<T: Float>(x: T) -> T {
    let (sine, cosine, quadrant) = reduced_sin_cos(x);
    let result = intrinsic::select(quadrant & 1 == 0, cosine, sine);
    signed_or_nan(x, result, (quadrant + 1) << (T::WORD_BITS - 2))
}

#[inline(never)]
#[approximate(Tan)]
fn tan<T: Float>(x: T) -> T {
    let (sine, cosine, quadrant) = reduced_sin_cos(x);
    let is_even = quadrant & 1 == 0;
    let above = intrinsic::select(is_even, sine, cosine);
    let result = accurate_quotient(above, intrinsic::select(is_even, cosine, sine));
    signed_or_nan(x, result, quadrant << (T::WORD_BITS - 1) ^ x.to_bits())
}

/// `result`, negated if the top bit of `flip` is set, or NaN if `x` is not finite.
fn signed_or_nan<T: Float>(x: T, result: T, flip: T::Bits) -> T {
    let bits = result.to_bits() ^ flip & T::SIGN_MASK;
    T::from_bits(intrinsic::select(x.is_finite(), bits, T::NAN.to_bits()))
}

/// `sin(r)`, `cos(r)`, and bits whose lowest two are those of `n`.
fn reduced_sin_cos<T: Float>(x: T) -> (T, T, T::Bits) {
    let magnitude = magnitude_bits(x);
    let mut reduced: (T, T, T::Bits) = reduce_near_angle(T::from_bits(magnitude));
    if magnitude > T::NEAR_ANGLE.to_bits() {
        reduced = reduce_far_angle(T::from_bits(magnitude));
    }
    let (r, low, quadrant) = reduced;
    let z = r * r;
    let sine = r + intrinsic::opaque(intrinsic::mul_add(r * z, T::sin_series(z), low));
    let cosine = intrinsic::opaque(intrinsic::mul_add(z * z, T::cos_series(z), -r * low));
    let cosine = 1.0 + intrinsic::opaque(intrinsic::mul_add(z, -0.5, cosine));
    (intrinsic::opaque(sine), intrinsic::opaque(cosine), quadrant)
}

/// Subtracts `n` times each of four parts of π/2 (Cody and Waite's method).
fn reduce_near_angle<T: Float>(x: T) -> (T, T, T::Bits) {
    let sum = intrinsic::opaque(intrinsic::mul_add(x, T::CONSTS_FRAC_2_PI, T::ROUNDER));
    let n = intrinsic::opaque(sum - T::ROUNDER);
    let exact = intrinsic::opaque(intrinsic::mul_add(n, -T::FRAC_PI_2_FIRST, x));
    let exact = intrinsic::opaque(intrinsic::mul_add(n, -T::FRAC_PI_2_SECOND, exact));
    let r = intrinsic::opaque(intrinsic::mul_add(n, -T::FRAC_PI_2_THIRD, exact));
    let lost = intrinsic::mul_add(n, -T::FRAC_PI_2_THIRD, intrinsic::opaque(exact - r));
    let low = intrinsic::mul_add(n, -T::FRAC_PI_2_REST, intrinsic::opaque(lost));
    (r, intrinsic::opaque(low), sum.to_bits())
}

/// Multiplies in integers by just those digits of 2/π that reach the quadrant and its fraction
/// (Payne and Hanek's method).
#[inline(never)]
#[cold]
fn reduce_far_angle<T: Float>(x: T) -> (T, T, T::Bits) {
    let width = T::WORD_BITS;
    let significand = x.to_bits() & T::FRACTION_MASK | T::FRACTION_MASK + 1;
    let exponent = ((x.to_bits() >> T::FRACTION_BITS) - T::BIAS) as u32;
    // Three words of digits, placed so that the product has two bits before its point.
    let position = exponent + width - T::FRACTION_BITS - 2;
    let (index, shift) = (position / width, position % width);
    let (second, third) = (T::frac_2_pi_word(index + 1), T::frac_2_pi_word(index + 2));
    let top = T::frac_2_pi_word(index) << shift | second >> 1 >> (width - 1 - shift);
    let middle = second << shift | third >> 1 >> (width - 1 - shift);
    let bottom = third << shift | T::frac_2_pi_word(index + 3) >> 1 >> (width - 1 - shift);

    let carried = significand.high_product(bottom);
    let lower = intrinsic::wrapping_add(intrinsic::wrapping_mul(significand, middle), carried);
    let carried = significand.high_product(middle) + (lower < carried) as T::Bits;
    let upper = intrinsic::wrapping_add(intrinsic::wrapping_mul(significand, top), carried);

    // Past half of a quadrant, the angle is counted back from the next one.
    let round_up = upper >> (width - 3) & 1;
    let quadrant = (upper >> (width - 2)) + round_up;
    let negate = intrinsic::wrapping_sub(0, round_up);
    let (upper, lower) = ((upper << 2 | lower >> (width - 2)) ^ negate, lower << 2 ^ negate);
    // No float is so close to a multiple of π/2 that `upper` is zero.
    let zeros = intrinsic::leading_zeros(upper | 1);
    let angle =
        (upper << zeros | lower >> 1 >> (width - 1 - zeros)).high_product(T::FRAC_PI_4_FIXED);

    let sign = round_up << (width - 1 - T::FRACTION_BITS);
    let unit: T = power_of_two(sign | T::BIAS + 1 - (width + zeros) as T::Bits);
    let low = angle & (1 << (width - 1 - T::FRACTION_BITS)) - 1;
    ((angle - low) as T * unit, low as T * unit, quadrant)
}
