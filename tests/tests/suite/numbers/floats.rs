//! The constants of floats, and the methods whose results are exact or nearly so.

use super::compare::{compare, edges_and_random, equal, identical};
use rand::{Rng, SeedableRng, rngs::SmallRng};
use std::cmp::Ordering;
use std::num::FpCategory;

/// No subnormals, which a GPU may flush.
fn operands() -> Vec<(f64, f64)> {
    let mut random = SmallRng::seed_from_u64(2);
    let edges = [0.0, 0.49999997, 0.5, 1.0, 1.5, 2.5, 3.0, 8388609.0, 1e15, f64::INFINITY];
    let edges: Vec<f64> = edges.into_iter().flat_map(|x| [x, -x]).chain([f64::NAN]).collect();
    edges_and_random(&edges, 200, || {
        random.random_range(-1.0..1.0) * 2f64.powi(random.random_range(-9..20))
    })
}

/// For `+ - * /`, whose zero a GPU may give either sign, and whose `f32` quotient is approximate.
fn close<T: Into<f64>>(actual: T, expected: T) -> bool {
    let epsilon = if size_of::<T>() == 4 { f32::EPSILON.into() } else { f64::EPSILON };
    let (actual, expected) = (actual.into(), expected.into());
    let near = expected.is_finite() && (actual - expected).abs() <= 4.0 * epsilon * expected.abs();
    near || identical(actual, expected)
}

macro_rules! any_float {
    ($($methods:ident, $bits:ident: $t:ident, $word:ident;)*) => {$(
        compare! {
            fn $methods(x: $t, y: $t) in operands().into_iter().map(|(x, y)| (x as $t, y as $t)).collect();
            exact: [$t; 15] = [
                x.abs(), x.floor(), x.ceil(), x.trunc(), x.round(), x.round_ties_even(), x.fract(),
                x.signum(), x.copysign(if y.is_nan() { 1.0 } else { y }), x.clamp(-1.0, 2.0), x % y,
                x.rem_euclid(y), x.powi(2), x.powf(2.0), x.mul_add(y, 0.1),
            ] by identical;
            rounded: [$t; 13] = [
                x.min(y), x.max(y), x.midpoint(y), x.recip(), x.sqrt(), x.div_euclid(y),
                x.to_degrees(), x.to_radians(), x.powi(3), (x % 9.0).powi(-2),
                (x % 2.0 + 3.0).powi(y as i32 % 9), x.sin_cos().0, x.sin_cos().1,
            ] by close;
            comparisons: [bool; 6] = [x == y, x != y, x < y, x <= y, x > y, x >= y] by equal;
            order: [Option<Ordering>; 1] = [x.partial_cmp(&y)] by equal;
        }

        compare! {
            fn $bits(a: $word, b: $word) in {
                let edges = [0.0, $t::from_bits(1), $t::MIN_POSITIVE, 1.0, $t::MAX, $t::INFINITY, $t::NAN];
                let edges: Vec<_> = edges.iter().flat_map(|x| [x.to_bits(), (-x).to_bits()]).collect();
                let mut random = SmallRng::seed_from_u64(3);
                edges_and_random(&edges, 50, || random.random())
            };
            classes: [bool; 12] = [
                $t::from_bits(a).is_nan(), $t::from_bits(a).is_infinite(),
                $t::from_bits(a).is_finite(), $t::from_bits(a).is_normal(),
                $t::from_bits(a).is_subnormal(), $t::from_bits(a).is_sign_negative(),
                $t::from_bits(a).is_sign_positive(),
                $t::from_bits(a).classify() == FpCategory::Nan,
                $t::from_bits(a).classify() == FpCategory::Infinite,
                $t::from_bits(a).classify() == FpCategory::Zero,
                $t::from_bits(a).classify() == FpCategory::Subnormal,
                $t::from_bits(a).classify() == FpCategory::Normal,
            ] by equal;
            order: [Ordering; 1] = [$t::from_bits(a).total_cmp(&$t::from_bits(b))] by equal;
            bits: [$word; 5] = [
                $t::from_bits(a).next_up().to_bits(), $t::from_bits(a).next_down().to_bits(),
                $word::from_be_bytes($t::from_bits(a).to_le_bytes()),
                $t::from_be_bytes(a.to_le_bytes()).to_bits(),
                $t::from_ne_bytes($t::from_bits(a).to_be_bytes()).to_bits(),
            ] by equal;
            constants: [$t; 28] = [
                $t::MIN, $t::MAX, $t::MIN_POSITIVE, $t::EPSILON, $t::INFINITY, $t::NEG_INFINITY, $t::NAN,
                std::$t::consts::PI, std::$t::consts::TAU, std::$t::consts::E,
                std::$t::consts::FRAC_PI_2, std::$t::consts::FRAC_PI_3, std::$t::consts::FRAC_PI_4,
                std::$t::consts::FRAC_PI_6, std::$t::consts::FRAC_PI_8, std::$t::consts::FRAC_1_PI,
                std::$t::consts::FRAC_2_PI, std::$t::consts::FRAC_2_SQRT_PI, std::$t::consts::SQRT_2,
                std::$t::consts::FRAC_1_SQRT_2, std::$t::consts::LN_2, std::$t::consts::LN_10,
                std::$t::consts::LOG2_E, std::$t::consts::LOG2_10, std::$t::consts::LOG10_E,
                std::$t::consts::LOG10_2, std::$t::consts::GOLDEN_RATIO, std::$t::consts::EULER_GAMMA,
            ] by identical;
            format: [i32; 7] = [
                $t::RADIX as i32, $t::MANTISSA_DIGITS as i32, $t::DIGITS as i32,
                $t::MIN_EXP, $t::MAX_EXP, $t::MIN_10_EXP, $t::MAX_10_EXP,
            ] by equal;
        }
    )*};
}

any_float! {
    methods_of_f32, bits_of_f32: f32, u32;
    methods_of_f64, bits_of_f64: f64, u64;
}

compare! {
    fn results_that_a_float_can_hold_are_exact(n: u32, k: u32) in (1..=40).flat_map(|n| (0..=4).map(move |k| (n, k))).collect();
    single: [f32; 8] = [
        (n as f32).powf(k as f32), (-(n as f32)).powf(k as f32), (n as f32).exp2(),
        (n as f32).exp2().log2(), (10u32.pow(n % 10) as f32).log10(), (n.pow(3) as f32).cbrt(),
        ((n * k) as f32).div_euclid(n as f32), (2.0 * n as f32 * 0.1) % (n as f32 * 0.1),
    ] by identical;
    double: [f64; 5] = [
        f64::from(n).powf(f64::from(2 * k)), f64::from(n).exp2().log2(),
        (10u64.pow(n % 20) as f64).log10(), f64::from(n.pow(3)).cbrt(),
        f64::from(3 * n).hypot(f64::from(4 * n)),
    ] by identical;
}
