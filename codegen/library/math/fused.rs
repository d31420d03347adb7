//! `a * b + c` with one rounding, also on hardware that has no such instruction.

#[inline(never)]
fn fused_mul_add<T: Float>(a: T, b: T, c: T) -> T {
    // (1 + ε)(1 - ε) rounds to 1, so only a fused operation sees the difference.
    let (above, below): (T, T) = (1.0 + T::EPSILON, 1.0 - T::EPSILON);
    let minus_one: T = intrinsic::opaque(-1.0);
    if intrinsic::mul_add(intrinsic::opaque(above), intrinsic::opaque(below), minus_one) != 0.0 {
        let (a, b, c) = (intrinsic::opaque(a), intrinsic::opaque(b), intrinsic::opaque(c));
        intrinsic::opaque(intrinsic::mul_add(a, b, c))
    } else {
        integer_mul_add(a, b, c)
    }
}

/// `(m, e)` for the magnitude `m * 2^(e - WORD_BITS + 1)`, with the top bit of `m` set.
fn left_aligned<T: Float>(x: T) -> (T::Bits, i32) {
    let (significand, exponent) = integer_significand(x);
    let zeros = intrinsic::leading_zeros(significand);
    let offset = T::BIAS as i32 + T::FRACTION_BITS as i32 + 1 - T::WORD_BITS as i32;
    (significand << zeros, exponent as i32 - offset - zeros as i32)
}

impl<T: Float> T {
    /// Shifts two words right. The lowest bit is set if any set bit is lost.
    fn shift_sticky(high: T::Bits, low: T::Bits, amount: u32) -> (T::Bits, T::Bits) {
        let is_far = amount >= T::WORD_BITS;
        let low = intrinsic::select(is_far, high | (low != 0) as T::Bits, low);
        let high = intrinsic::select(is_far, 0, high);
        let amount = intrinsic::min(amount, 2 * T::WORD_BITS - 1) % T::WORD_BITS;
        let back = T::WORD_BITS - 1 - amount;
        (high >> amount, high << 1 << back | low >> amount | (low << 1 << back != 0) as T::Bits)
    }

    /// The nearest magnitude to `significand * 2^(exponent - WORD_BITS + 1)`, whose top bit is set.
    fn round_to_bits(significand: T::Bits, exponent: i32) -> T::Bits {
        let biased = intrinsic::min(exponent + T::BIAS as i32, 2 * T::BIAS as i32 + 1);
        let normal = intrinsic::max(biased, 1);
        let amount = T::WORD_BITS - T::FRACTION_BITS - 1 + (normal - biased) as u32;
        let (kept, dropped) = T::shift_sticky(significand, 0, amount);
        let round_up = (dropped | kept & 1) > T::SIGN_MASK;
        let bits = (((normal - 1) as T::Bits) << T::FRACTION_BITS) + kept + round_up as T::Bits;
        intrinsic::min(bits, T::EXPONENT_MASK)
    }
}

#[inline(never)]
#[cold]
fn integer_mul_add<T: Float>(a: T, b: T, c: T) -> T {
    if !is_positive_finite(T::from_bits(magnitude_bits(a)))
        | !is_positive_finite(T::from_bits(magnitude_bits(b)))
    {
        return intrinsic::opaque(a * b) + c;
    }
    if !c.is_finite() {
        return c;
    }
    if magnitude_bits(c) == 0 {
        return a * b;
    }
    // Both terms as two words on one scale, with room above for a carry and a sign.
    let (a_digits, a_exponent) = left_aligned(a);
    let (b_digits, b_exponent) = left_aligned(b);
    let (c_digits, c_exponent) = left_aligned(c);
    let product_exponent = a_exponent + b_exponent + 1;
    let exponent = intrinsic::max(product_exponent, c_exponent) + 2;
    let (high, low) = T::shift_sticky(
        a_digits.high_product(b_digits),
        intrinsic::wrapping_mul(a_digits, b_digits),
        (exponent - product_exponent) as u32,
    );
    let (c_high, c_low) = T::shift_sticky(c_digits, 0, (exponent - c_exponent) as u32);

    // In two's complement, relative to the product's sign.
    let product_sign = (a.to_bits() ^ b.to_bits()) & T::SIGN_MASK;
    let subtracts = product_sign != c.to_bits() & T::SIGN_MASK;
    let c_high = intrinsic::select(
        subtracts,
        intrinsic::wrapping_add(!c_high, (c_low == 0) as T::Bits),
        c_high,
    );
    let c_low = intrinsic::select(subtracts, intrinsic::wrapping_sub(0, c_low), c_low);
    let low = intrinsic::wrapping_add(low, c_low);
    let high = intrinsic::wrapping_add(high + (low < c_low) as T::Bits, c_high);
    let flipped = high & T::SIGN_MASK;
    let high = intrinsic::select(flipped != 0, !high + (low == 0) as T::Bits, high);
    let low = intrinsic::select(flipped != 0, intrinsic::wrapping_sub(0, low), low);
    if high | low == 0 {
        return 0.0;
    }

    let exponent = exponent - intrinsic::select(high == 0, T::WORD_BITS as i32, 0);
    let (high, low) = if high == 0 { (low, 0) } else { (high, low) };
    let zeros = intrinsic::leading_zeros(high);
    let digits = high << zeros | low >> 1 >> (T::WORD_BITS - 1 - zeros);
    let digits = digits | (low << zeros != 0) as T::Bits;
    T::from_bits(T::round_to_bits(digits, exponent - zeros as i32) | product_sign ^ flipped)
}
