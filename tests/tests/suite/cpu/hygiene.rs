//! Generated code in a strict crate that has items with the same names as the runtime's.

#![forbid(unsafe_code)]
#![deny(unused, unused_results, unused_qualifications, trivial_numeric_casts, clippy::pedantic)]

use super::CPU;
use twinkernel::{gpu, gpu_kernel};
use twinkernel_tests::Check;

#[gpu]
#[derive(Clone, Copy)]
struct Mask(u32);

#[gpu]
const L: u32 = 3;

#[gpu]
type Memory = u32;

#[gpu]
fn failed(mask: Mask) -> Memory {
    mask.0 % L
}

#[gpu_kernel]
fn strict(x: u32) -> u32 {
    failed(Mask(x)) + 100 / x
}

#[test]
fn users_names_and_lints_do_not_reach_generated_code() {
    Check::exact().on(CPU).run(Strict::new, strict, &[1, 2, 3, 50]);
}
