//! half's `f16`.

use super::compare::{compare, edges_and_random, equal, identical};
use half::f16;
use rand::{Rng, SeedableRng, rngs::SmallRng};
use std::cmp::Ordering;
use std::num::FpCategory;

fn operands() -> Vec<(f16, f16)> {
    let edges = [0, 1, 0x03ff, 0x0400, 0x3c00, 0x4200, 0x7bff, 0x7c00, 0x7e00];
    let edges: Vec<_> =
        edges.iter().flat_map(|bits| [*bits, bits | 0x8000].map(f16::from_bits)).collect();
    let mut random = SmallRng::seed_from_u64(4);
    edges_and_random(&edges, 500, || f16::from_bits(random.random()))
}

/// A GPU may add in another order, in which a tiny term is rounded away.
fn regrouped(actual: f16, expected: f16) -> bool {
    let is_next = actual.to_bits().abs_diff(expected.to_bits()) == 1;
    expected.is_finite() && (is_next || (actual.to_f32() - expected.to_f32()).abs() <= f32::EPSILON)
}

compare! {
    fn methods(a: f16, b: f16) in operands();
    arithmetic: [f16; 11] = [
        a + b, a - b, a * b, a / b, a % b, { let mut a = a; a *= &b; a += b; a },
        [a, b, f16::PI].into_iter().product(),
        a.min(b), a.max(b), a.signum(), a.clamp(f16::NEG_ONE, f16::E),
    ] by identical;
    sum: [f16; 1] = [[a, b, f16::ONE].iter().sum()] by identical, or on a GPU regrouped;
    bits: [u16; 6] = [
        (-a).to_bits(), a.copysign(b).to_bits(), f16::from_be_bytes(a.to_le_bytes()).to_bits(),
        f16::from_ne_bytes(a.to_be_bytes()).to_bits(),
        f16::from(a.to_bits() as u8).to_bits(), f16::from(a.to_bits() as i8).to_bits(),
    ] by equal;
    widened: [f32; 2] = [a.to_f32(), f32::from(a)] by identical;
    tests: [bool; 12] = [
        a == b, a != b, a < b, a >= b, a.is_nan(), a.is_infinite(), a.is_finite(), a.is_normal(),
        a.is_sign_negative(), a.is_sign_positive(),
        a.classify() == FpCategory::Subnormal, a.classify() == FpCategory::Zero,
    ] by equal;
    order: [Option<Ordering>; 2] = [a.partial_cmp(&b), Some(a.total_cmp(&b))] by equal;
}

/// Each point that is halfway between two `f16`s, or just beside that, and values out of range.
fn ties() -> Vec<(f32, f64)> {
    let value = |bits| f16::from_bits(bits).to_f32();
    let halfway = (0..0x7bff).step_by(31).map(|bits| (value(bits) + value(bits + 1)) / 2.0);
    let extremes = [65520.0, 1e-30, 1e30, f32::INFINITY, f32::NAN];
    let near = halfway.chain(extremes).flat_map(|x| [x.next_down(), -x, x.next_up()]);
    near.map(|x| (x, f64::from(x) * (1.0 + 1e-12))).collect()
}

compare! {
    fn rounding(x: f32, y: f32) in ties().into_iter().map(|(x, _)| (x, x)).collect();
    rounded: [f16; 2] = [f16::from_f32(x), f16::from_f32_const(y)] by identical;
}

compare! {
    fn to_and_from_f64(a: f16, wide: f64)
        in operands().into_iter().cycle().zip(ties()).map(|((a, _), (_, wide))| (a, wide)).collect();
    widened: [f64; 2] = [a.to_f64(), a.into()] by identical;
    rounded: [f16; 2] = [f16::from_f64(wide * 1.3), f16::from_f64_const(wide)] by identical;
}

compare! {
    fn constants(a: f16, b: f16) in vec![(f16::ONE, f16::ZERO)];
    values: [f16; 33] = [
        a + b, f16::default(), f16::EPSILON, f16::INFINITY, f16::NEG_INFINITY, f16::NAN, f16::MAX,
        f16::MIN, f16::MIN_POSITIVE, f16::MIN_POSITIVE_SUBNORMAL, f16::MAX_SUBNORMAL, f16::ZERO,
        f16::NEG_ZERO, f16::ONE, f16::NEG_ONE, f16::E, f16::PI, f16::FRAC_1_PI, f16::FRAC_1_SQRT_2,
        f16::FRAC_2_PI, f16::FRAC_2_SQRT_PI, f16::FRAC_PI_2, f16::FRAC_PI_3, f16::FRAC_PI_4,
        f16::FRAC_PI_6, f16::FRAC_PI_8, f16::LN_10, f16::LN_2, f16::LOG10_E, f16::LOG10_2,
        f16::LOG2_E, f16::LOG2_10, f16::SQRT_2,
    ] by identical;
    format: [i32; 7] = [
        f16::RADIX as i32, f16::MANTISSA_DIGITS as i32, f16::DIGITS as i32,
        f16::MIN_EXP, f16::MAX_EXP, f16::MIN_10_EXP, f16::MAX_10_EXP,
    ] by equal;
}
