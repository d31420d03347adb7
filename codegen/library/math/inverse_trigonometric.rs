//! Inverse trigonometric functions: a multiple of π/4, plus or minus a short series.

/// `eighths` of a turn plus `angle`.
fn add_eighth_turns<T: Float>(eighths: T, angle: T) -> T {
    let small = intrinsic::mul_add(eighths, T::FRAC_PI_4_LOW, intrinsic::opaque(angle));
    intrinsic::mul_add(eighths, T::FRAC_PI_4_HIGH, intrinsic::opaque(small))
}

/// The angle of the point `(run, rise)`, or of `(-run, rise)` if `is_left`. Neither is negative,
/// and the larger is far from the ends of the range.
fn angle_of_point<T: Float>(run: T, rise: T, is_left: bool) -> T {
    let is_steep = rise > run;
    let smaller = intrinsic::select(is_steep, run, rise);
    let larger = intrinsic::select(is_steep, rise, run);
    // atan(t) = π/4 + atan((t - 1) / (t + 1))
    let is_diagonal = smaller + smaller > larger;
    let above = intrinsic::opaque(intrinsic::select(is_diagonal, smaller - larger, smaller));
    let below = intrinsic::opaque(intrinsic::select(is_diagonal, smaller + larger, larger));
    let t = accurate_quotient(above, below);
    let angle = intrinsic::mul_add(t * (t * t), T::atan_series(t * t), t);

    let eighths: T = intrinsic::select(is_diagonal, 1.0, intrinsic::select(is_steep, 2.0, 0.0));
    let eighths = intrinsic::select(is_left, 4.0 - eighths, eighths);
    add_eighth_turns(eighths, intrinsic::select(is_steep == is_left, angle, -angle))
}

#[inline(never)]
#[approximate(Atan)]
fn atan<T: Float>(x: T) -> T {
    let angle = angle_of_point(1.0, limit_magnitude(intrinsic::abs(x), 1e18), false);
    intrinsic::select(x.is_nan(), x, angle.copysign(x))
}

#[inline(never)]
#[approximate(Atan2)]
fn atan2<T: Float>(y: T, x: T) -> T {
    let larger = intrinsic::max(magnitude_bits(x), magnitude_bits(y));
    let (scale, _): (T, T) = scale_and_inverse(larger);
    let run = intrinsic::opaque(intrinsic::abs(x) * scale);
    let rise = intrinsic::opaque(intrinsic::abs(y) * scale);
    // Beside an infinity, which counts as 1, a finite number counts as 0.
    let is_finite = larger < T::EXPONENT_MASK;
    let run = intrinsic::select(is_finite, run, intrinsic::select(x.is_finite(), 0.0, 1.0));
    let rise = intrinsic::select(is_finite, rise, intrinsic::select(y.is_finite(), 0.0, 1.0));
    // The origin has the angle of the axis.
    let run = intrinsic::select(run.to_bits() | rise.to_bits() == 0, 1.0, run);
    let angle = angle_of_point(run, rise, x.is_sign_negative()).copysign(y);
    intrinsic::select(larger > T::EXPONENT_MASK, T::NAN, angle)
}

/// `asin(|x|)` up to ½. Above that, `acos(|x|)`, which is `2 asin(sqrt((1 - |x|) / 2))`, and `true`.
fn reduced_asin<T: Float>(x: T) -> (T, bool) {
    let magnitude = intrinsic::abs(x);
    let is_large = magnitude > 0.5;
    let distance = intrinsic::opaque(intrinsic::mul_add(magnitude, -0.5, 0.5));
    let z = intrinsic::select(is_large, distance, x * x);
    let s = intrinsic::select(is_large, 2.0 * accurate_root(distance), magnitude);
    (intrinsic::mul_add(s * z, T::asin_series(z), s), is_large)
}

#[inline(never)]
#[approximate(Asin)]
fn asin<T: Float>(x: T) -> T {
    let (angle, is_large) = reduced_asin(x);
    let angle = intrinsic::select(is_large, add_eighth_turns(2.0, -angle), angle);
    intrinsic::select(magnitude_bits(x) > T::BIAS << T::FRACTION_BITS, T::NAN, angle.copysign(x))
}

#[inline(never)]
#[approximate(Acos)]
fn acos<T: Float>(x: T) -> T {
    let (angle, is_large) = reduced_asin(x);
    let is_negative = x.is_sign_negative();
    let eighths: T = intrinsic::select(is_large, intrinsic::select(is_negative, 4.0, 0.0), 2.0);
    let angle =
        add_eighth_turns(eighths, intrinsic::select(is_large == is_negative, -angle, angle));
    intrinsic::select(magnitude_bits(x) > T::BIAS << T::FRACTION_BITS, T::NAN, angle)
}
