//! What HLSL and MSL, or their compilers, do differently.

use twinkernel_tests::prelude::*;

#[gpu_kernel]
fn inclusive_sums(n: u8) -> (u32, i32) {
    let down = (-3..=(n as i8).min(5)).map(i32::from).sum();
    ((1..=n).map(u32::from).sum(), down)
}

#[test]
fn an_inclusive_loop_runs_its_last_round() {
    check(InclusiveSums::new, inclusive_sums, &[0, 1, 2, 5, 127, 254, 255]);
}

#[gpu_kernel]
fn remainders(x: i32, y: i32) -> (i32, i32, i8) {
    (x % y, x % -7, x as i8 % 5)
}

#[test]
fn a_remainder_takes_the_sign_of_the_dividend() {
    let inputs = pairs(&[i32::MIN, -9, -1, 0, 9, i32::MAX], &[i32::MIN, -4, 1, 4]);
    check(Remainders::new, remainders, &inputs);
    assert!(!Remainders::source().source_code().contains(" % "));
}

#[gpu_kernel]
#[expect(clippy::eq_op, clippy::neg_cmp_op_on_partial_ord, reason = "these are under test")]
fn unordered(x: f32, y: f32) -> ([bool; 6], u32) {
    let mut steps = 0;
    while steps < 5 && x + steps as f32 <= y {
        steps += 1;
    }
    let tests = [x != x, !(x < y), !(x >= y), x == f32::INFINITY, x.is_finite(), x.max(y) > 0.0];
    (tests, steps)
}

#[gpu_kernel]
fn extremes(x: f32) -> [f32; 2] {
    [x.min(f32::MAX), x.max(f32::MIN)]
}

#[test]
fn the_largest_float_is_not_written_in_digits() {
    check(Extremes::new, extremes, &[1.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN]);
    assert!(!Extremes::source().source_code().contains("34028235"));
}

#[test]
fn nan_and_infinity_steer_code_as_in_rust() {
    let values = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.0, 2.0];
    check(Unordered::new, unordered, &pairs(&values, &values));
}
