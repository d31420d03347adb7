//! How far apart two floats may be.

use twinkernel_ir::{Literal, Scalar};

/// How far a float may be from the expected one in `verify_with`.
///
/// A value passes if it is within any one of the three bounds. A NaN matches any NaN, an infinity
/// only itself, and `0.0` matches `-0.0`. All other types, `f16` included, must be equal.
///
/// The default leaves room for fused and reordered arithmetic: 256 ULP of the expected value, or of
/// 1.0 if that is larger. Start from [`exact`](Self::exact) for results that are far below 1.
///
/// ```
/// # use twinkernel::Tolerance;
/// let tolerance = Tolerance::exact().with_ulps(4).with_absolute(1e-12);
/// assert_eq!(tolerance.ulps(), 4);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    ulps: u32,
    relative: f64,
    absolute: Option<f64>,
}

impl Default for Tolerance {
    fn default() -> Self {
        Self { ulps: 256, relative: 0.0, absolute: None }
    }
}

impl Tolerance {
    /// Allows no difference.
    pub const fn exact() -> Self {
        Self { ulps: 0, relative: 0.0, absolute: Some(0.0) }
    }

    /// Allows this many steps from one float of the value's type to the next.
    #[must_use]
    pub const fn with_ulps(self, ulps: u32) -> Self {
        Self { ulps, ..self }
    }

    /// Allows this fraction of the expected value.
    #[must_use]
    pub const fn with_relative(self, relative: f64) -> Self {
        Self { relative, ..self }
    }

    /// Allows this difference, whatever the expected value.
    #[must_use]
    pub const fn with_absolute(self, absolute: f64) -> Self {
        Self { absolute: Some(absolute), ..self }
    }

    /// The bound in units in the last place.
    pub const fn ulps(&self) -> u32 {
        self.ulps
    }

    /// The bound as a fraction of the expected value.
    pub const fn relative(&self) -> f64 {
        self.relative
    }

    /// The bound on the difference. With none, it is [`ulps`](Self::ulps) steps at 1.0.
    pub const fn absolute(&self) -> Option<f64> {
        self.absolute
    }

    pub(super) fn accepts(&self, expected: Literal, actual: Literal) -> bool {
        let epsilon = match expected.scalar() {
            Scalar::F32 => f32::EPSILON.into(),
            Scalar::F64 => f64::EPSILON,
            _ => return expected == actual,
        };
        let (wanted, found) = (expected.float(), actual.float());
        if !wanted.is_finite() || !found.is_finite() {
            return wanted == found || wanted.is_nan() && found.is_nan();
        }
        let absolute = self.absolute.unwrap_or(epsilon * f64::from(self.ulps));
        rank(expected).abs_diff(rank(actual)) <= self.ulps.into()
            || (wanted - found).abs() <= absolute.max(self.relative * wanted.abs())
    }
}

/// A float's position among all of its type, with both zeros at 0.
fn rank(float: Literal) -> i64 {
    let sign = 1 << (float.scalar().bits() - 1);
    let magnitude = (float.bits() & (sign - 1)) as i64;
    if float.bits() & sign == 0 { magnitude } else { -magnitude }
}

#[cfg(test)]
mod tests {
    use super::Tolerance;

    fn accepts(tolerance: Tolerance, expected: f32, actual: f32) -> bool {
        tolerance.accepts(expected.into(), actual.into())
    }

    #[test]
    fn each_bound_accepts_up_to_its_limit() {
        let exact = Tolerance::exact();
        assert!(!accepts(exact, 1.0, 1f32.next_up()));
        assert!(accepts(exact.with_ulps(2), -f32::from_bits(1), f32::from_bits(1)));
        assert!(!accepts(exact.with_ulps(1), -f32::from_bits(1), f32::from_bits(1)));
        assert!(accepts(exact.with_relative(0.25), -8.0, -10.0));
        assert!(!accepts(exact.with_relative(0.25), -8.0, -10.5));
        assert!(accepts(exact.with_absolute(0.5), 0.0, -0.5));
        assert!(!accepts(exact.with_absolute(0.5), 100.0, 100.75));
    }

    #[test]
    fn the_default_scales_with_the_type() {
        assert!(accepts(Tolerance::default(), 0.0, 1e-5));
        assert!(!accepts(Tolerance::default(), 0.0, 1e-4));
        assert!(!Tolerance::default().accepts(0f64.into(), 1e-12f64.into()));
    }

    #[test]
    fn no_bound_lets_a_finite_value_match_one_that_is_not() {
        let loose = Tolerance::exact().with_ulps(u32::MAX).with_absolute(f64::INFINITY);
        assert!(!accepts(loose, f32::MAX, f32::INFINITY));
        assert!(!accepts(loose, f32::NAN, 0.0));
        assert!(!loose.accepts(1u32.into(), 2u32.into()));
        assert!(accepts(Tolerance::exact(), f32::NAN, -f32::NAN));
        assert!(accepts(Tolerance::exact(), 0.0, -0.0));
    }
}
