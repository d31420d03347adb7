//! A method that would panic is a fault on the caller's line.

use twinkernel_tests::prelude::*;

#[gpu_kernel]
fn failing(case: u32, zero: u32) -> u32 {
    match case {
        0 => zero.checked_sub(1).unwrap(),
        1 => zero.checked_sub(1).expect("not below zero"),
        2 => u32::try_from(zero as i32 - 1).unwrap(),
        3 => zero.ilog2(),
        4 => (zero as i32 - 1).isqrt() as u32,
        5 => 7u32.div_ceil(zero),
        6 => (zero as f32).clamp(1.0, 0.0) as u32,
        7 => 'a'.to_digit(zero).unwrap_or(0),
        _ => glam::UVec2::ONE[zero as usize + 2],
    }
}

#[test]
fn faults_name_the_line_of_the_call() {
    let expected = [
        ("called `Option::unwrap()` on a `None` value", "checked_sub(1).unwrap()"),
        ("not below zero", "expect"),
        ("called `Result::unwrap()` on an `Err` value", "u32::try_from"),
        ("argument of integer logarithm must be positive", "ilog2"),
        ("argument of integer square root cannot be negative", "isqrt"),
        ("divide by zero", "div_ceil"),
        ("min > max", "clamp"),
        ("invalid radix", "to_digit"),
        ("index out of bounds", "UVec2"),
    ];
    on_every_backend(|context| {
        for (case, (message, code)) in (0..).zip(expected) {
            fault(message, code, 0).assert(Failing::new(context).execute((case, 0)).wait());
        }
    });
}
