//! `twinkernel::algorithms` against `std`. On the reference backend, a race would be a fault.

mod counting;
mod matmul;
mod refusals;
mod sorting;
mod sums;

use rand::rngs::SmallRng;
use twinkernel::Plain;
use twinkernel_tests::prelude::*;

/// Around the edges of a thread's run and of a tile, with one long enough for three tiles.
const SHORT: [usize; 7] = [0, 1, 9, 300, 2048, 2049, 4500];
/// The last needs a second level of tile sums.
const LONG: [usize; 2] = [70_001, (1 << 22) + 1];

/// `Scalar` and `Lanes` run the kernels, and the CPU as users get it runs library routines.
fn at_each_size(mut test: impl FnMut(&ComputeContext, usize)) {
    on_every_backend(|context| SHORT.into_iter().for_each(|len| test(context, len)));
    on_backends(Backend::DEVICES, |context| LONG.into_iter().for_each(|len| test(context, len)));
    println!("on the CPU's libraries");
    SHORT.into_iter().chain(LONG).for_each(|len| test(&ComputeContext::cpu(), len));
}

/// Half of them repeat, and as floats they include both zeros, both infinities and NaNs.
fn awkward_bits(len: usize) -> Vec<u32> {
    let special = [0.0, -0.0, 1.0, -1.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN, -f32::NAN];
    let bits = |r: &mut SmallRng| match r.random_range(0..20) {
        index @ 0..8 => special[index].to_bits(),
        8 => u32::MAX,
        9 => i32::MAX as u32,
        _ => r.random(),
    };
    random(len, bits)
}

#[track_caller]
fn assert_holds<T: Plain + PartialEq + std::fmt::Debug>(buffer: &Buffer<T>, expected: &[T]) {
    let actual = buffer.read().wait().unwrap();
    let wrong = (0..expected.len()).find(|&at| actual[at] != expected[at]);
    assert_eq!(wrong.map(|at| (at, actual[at], expected[at])), None, "of {}", expected.len());
}
