//! Generated code in a strict crate that has items with the same names as its own.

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

/// Each of these would change the meaning of generated code that could see it.
#[allow(dead_code, non_upper_case_globals, non_camel_case_types, clippy::similar_names)]
mod clashing {
    use twinkernel::gpu_kernel;

    const mask: u32 = 0;
    static args: u32 = 0;
    struct v1;

    trait TakesOver: Sized {
        fn at(self, _: usize) {}
    }

    impl<T> TakesOver for T {}

    #[gpu_kernel]
    pub fn run(
        größe: u64,
        grüße: u64,
        #[uniform] r#type: u64,
        #[uniform] r#gen: u64,
        uniform_bytes: &[u64],
    ) -> u64 {
        größe / grüße + r#type * r#gen + uniform_bytes[0]
    }
}

#[test]
fn users_items_and_parameters_can_have_any_name() {
    Check::exact().on(CPU).run(
        |context| clashing::Run::new(context, 2, 3, &[4]),
        |a, b| clashing::run(a, b, 2, 3, &[4]),
        &[(7, 2), (9, 3), (100, 7)],
    );
}
