//! Expressions whose obvious WGSL is not Rust, and the `math` option.

use super::compare::{compare, equal, identical};
use twinkernel_tests::prelude::*;

/// A few ULP, and no tolerance at all for zero, infinity and NaN.
fn accurate(actual: f32, expected: f32) -> bool {
    identical(actual, expected)
        || (expected.is_normal() && actual.to_bits().abs_diff(expected.to_bits()) <= 4)
}

/// A GPU may take a subnormal number for zero.
fn flushed(actual: f32, expected: f32) -> bool {
    expected.is_subnormal() && identical(actual, 0f32.copysign(expected))
}

fn awkward() -> Vec<(f32, f32)> {
    let values = [0.0, 1e-6, -0.5, -2.0, 2.5, 3.0, 44.0, -1000.0, -1e8, 1e9, 3e9, 5e9, 1e20];
    let values = [&values[..], &[f32::INFINITY, f32::NAN]].concat();
    pairs(&values, &values)
}

compare! {
    fn operands_from_buffers(x: f32, y: f32) in awkward();
    exact: [f32; 6] = [
        x.round(), x.fract(), x.signum(), x % y, (2.0 * x) % x, x.mul_add(y, -2.5e-6),
    ] by identical;
    functions: [f32; 6] = [x.powf(y), x.powi(2), x.sin(), x.sinh(), x.tanh(), x.atan2(y)]
        by accurate, or on a GPU flushed;
    casts: [i32; 4] = [x as u32 as i32, x as i32, (x as u8).into(), (x as i16).into()] by equal;
    comparisons: [bool; 3] = [x != y, x == y, x.max(f32::NEG_INFINITY) > y] by equal;
}

compare! {
    fn casts_to_64_bits(x: f32, y: f32) in awkward();
    casts: [i64; 2] = [x as i64, y as u64 as i64] by equal;
}

compare! {
    fn integers_just_off_a_tie(x: u32, y: u32) in pairs(&[0xc000_0081, 0xc000_017f, 0xc000_0080], &[0, 1]);
    casts: [f32; 2] = [x as f32, (u64::from(x) << 32 | u64::from(y)) as f32] by identical;
}

compare! {
    fn operands_known_at_build_time(x: f32, y: f32) in vec![(1.0, 0.0)];
    exact: [f32; 6] = [
        2.5f32.round() * x + y, (-0.5f32).fract(), 0.0f32.signum(), (-0.5f32).powf(0.0),
        0.0 % f32::INFINITY, 0.1f32.mul_add(10.0, -1.0),
    ] by identical;
    functions: [f32; 4] = [1e-6f32.sin(), 1e9f32.sin(), 1e-6f32.sinh(), 0.0f32.atan2(0.0)] by accurate;
    casts: [i32; 3] = [5e9 as u32 as i32, 3e9 as i32, (y / y) as i32] by equal;
}

compare! {
    fn widened_integers_compare_with_constants(x: i32, y: u32) in pairs(&[i32::MIN, -7, -1, 0, 5], &[0, u32::MAX]);
    comparisons: [bool; 6] = [
        i64::from(x) <= 2, i64::from(x) >= -2, i64::from(x as i8) < -5, (x as u64) < 1 << 40,
        i64::from(y) > 3, u64::from(y) < 1 << 31,
    ] by equal;
}

#[gpu_kernel(math = "strict")]
fn compensated_sum(count: u32, terms: &[f32]) -> (f32, f32) {
    let (mut sum, mut lost) = (0.0, 0.0);
    for term in &terms[..count as usize] {
        let corrected = term - lost;
        let next = sum + corrected;
        lost = (next - sum) - corrected;
        sum = next;
    }
    (sum, lost)
}

#[gpu(math = "strict")]
fn rounding_errors(x: f32, y: f32) -> [f32; 3] {
    [(x + y) - x, x - (x + y), x * y - y * 3.0]
}

#[gpu_kernel(math = "fast")]
fn strict_helper_in_fast_kernel(x: f32, y: f32) -> [f32; 3] {
    rounding_errors(x, y)
}

#[test]
fn strict_math_rounds_each_operation_as_written() {
    let terms: Vec<f32> = (1..=2000).map(|n| 0.1 + 1.0 / n as f32).collect();
    let sum = |count| compensated_sum(count, &terms);
    assert_ne!(sum(2000).0, terms.iter().sum::<f32>());
    check(|context| CompensatedSum::new(context, &terms), sum, &[0, 1, 17, 2000]);
    let operands = [(1e8, 1.0), (3.000001, 0.1), (0.7, 1e-3)];
    check(StrictHelperInFastKernel::new, strict_helper_in_fast_kernel, &operands);
}

#[gpu_kernel(math = "fast")]
fn approximations(x: f32) -> ([f32; 8], [f32; 7]) {
    (
        [x.exp(), x.exp2(), x.ln(), x.log2(), x.powf(1.7), x.sinh(), x.cosh(), x.tanh()],
        [x.sin(), x.cos(), x.tan(), x.asin(), x.acos(), x.atan(), x.atan2(0.3)],
    )
}

#[gpu_kernel(math = "fast")]
fn fast_double(x: f32) -> f64 {
    f64::from(x).exp()
}

#[test]
fn fast_math_takes_the_hardware_functions_for_f32() {
    let source = Approximations::source();
    for function in ["exp", "exp2", "log", "log2", "pow", "sinh", "tanh", "sin", "acos", "atan2"] {
        assert!(source.source_code().contains(&format!(" {function}(")), "no call of `{function}`");
    }
    let inputs: Vec<f32> = (1..50).map(|n| n as f32 / 50.0).collect();
    Check::exact().or_within(1e-3).run(Approximations::new, approximations, &inputs);
    Check::ulps(4).run(FastDouble::new, fast_double, &inputs);
}

#[gpu_kernel]
fn narrow(x: f32, n: i32) -> (f32, Option<i32>) {
    let hard = x.sin() + x.powf(x) + x % 0.1 + x.mul_add(x, 1.0) + half::f16::from_f32(x).to_f32();
    (hard, n.checked_mul(n).and_then(|n| n.midpoint(7).checked_pow(3)))
}

#[test]
fn methods_of_32_bit_types_need_no_64_bit_types() {
    let source = Narrow::source();
    for wide in ["u64", "i64", "f64"] {
        assert!(!source.source_code().contains(wide), "{wide} in {}", source.source_code());
    }
}

#[gpu_kernel]
fn best_value(parcels: [(u8, u32); 8], capacity: usize) -> u32 {
    assert!(capacity <= 10);
    let mut best = [[0; 11]; 9];
    for (i, &(weight, value)) in parcels.iter().enumerate() {
        best[i + 1] = best[i];
        for room in weight as usize..=capacity {
            best[i + 1][room] = best[i][room].max(best[i][room - weight as usize] + value);
        }
    }
    best[8][capacity]
}

#[test]
fn a_row_is_not_confused_with_the_next() {
    let parcels = [(3, 210), (4, 102), (3, 419), (1, 12), (1, 196), (1, 226), (2, 110), (1, 372)];
    check(BestValue::new, best_value, &pairs(&[parcels], &[0, 4, 9]));
}

#[gpu_kernel]
fn cancelled(x: f32, wide: f64) -> (f32, f32, f64) {
    let (same, same_wide) = (x, wide);
    (x - same, x / same, wide - same_wide)
}

#[gpu_kernel(math = "strict")]
fn cancelled_strictly(x: f32) -> [f32; 5] {
    // Only a driver finds out that this is zero.
    let hidden_zero = [0.0, 0.0, 1.0][x.to_bits() as usize & 1];
    [x * 0.0, 0.0 * x, x + -x, -x + 0.0, hidden_zero * x]
}

/// Only a driver finds out that the loop changes nothing.
#[gpu_kernel(math = "strict")]
fn cancelled_after_a_loop(x: f32) -> [f32; 3] {
    let same = (0..x.to_bits() % 3).fold(x, |_, _| x);
    [same - x, same + -x, same / x]
}

#[test]
fn what_is_not_finite_does_not_cancel() {
    let values = [0.0, 2.0, f32::INFINITY, f32::NAN];
    check(Cancelled::new, cancelled, &values.map(|x| (x, f64::from(x))));
    check(CancelledStrictly::new, cancelled_strictly, &values);
    check(CancelledAfterALoop::new, cancelled_after_a_loop, &values);
}
