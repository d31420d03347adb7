//! `twinkernel::algorithms` against `std`. On the reference backend, a race would be a fault.

mod counting;
mod indices;
mod matmul;
mod operators;
mod refusals;
mod segments;
mod sorting;
mod sums;

use rand::rngs::SmallRng;
use twinkernel::Element;
use twinkernel_tests::prelude::*;

/// Around the edges of a thread's run and of a tile, with one long enough for three tiles.
const SHORT: [usize; 7] = [0, 1, 9, 300, 2048, 2049, 4500];
/// The last needs a second level of tile sums.
const LONG: [usize; 2] = [70_001, (1 << 22) + 1];

/// The reference backend runs a GPU's kernels. The CPU runs routines, whatever its mode.
fn at_each_size(test: impl FnMut(&ComputeContext, usize)) {
    at_sizes(&LONG, test);
}

/// For what takes long in a debug build.
fn at_modest_sizes(test: impl FnMut(&ComputeContext, usize)) {
    at_sizes(&LONG[..1], test);
}

fn at_sizes(long: &[usize], mut test: impl FnMut(&ComputeContext, usize)) {
    on_every_backend(|context| SHORT.into_iter().for_each(|len| test(context, len)));
    on_backends(Backend::DEVICES_AND_CPU, |context| {
        long.iter().for_each(|&len| test(context, len))
    });
}

/// The function `x * self.0 + self.1`, wrapping. No two of them commute, to speak of.
type Line = (u32, u32);

const SAME: Line = (1, 0);

#[gpu_kernel]
fn then(first: Line, second: Line) -> Line {
    (first.0.wrapping_mul(second.0), first.1.wrapping_mul(second.0).wrapping_add(second.1))
}

fn lines(len: usize) -> Vec<Line> {
    (0..len as u32).map(|at| (at.wrapping_mul(0x9e37_79b9) | 1, at ^ 0x5bd1_e995)).collect()
}

fn chained(lines: &[Line]) -> Line {
    lines.iter().copied().fold(SAME, then)
}

/// Asserts that a fault of an algorithm's own is on the line of the user's `call`.
#[track_caller]
fn assert_blames<T: Element>(call: u32, buffer: &Buffer<T>, details: &str) -> twinkernel::Fault {
    let Err(twinkernel::Error::Fault(fault)) = buffer.read().wait() else { panic!("no fault") };
    let file = std::panic::Location::caller().file();
    assert_eq!((fault.file(), fault.line(), fault.details()), (file, call, details));
    fault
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
fn assert_holds<T: Element + PartialEq + std::fmt::Debug>(buffer: &Buffer<T>, expected: &[T]) {
    let actual = buffer.read().wait().unwrap();
    let wrong = (0..expected.len()).find(|&at| actual[at] != expected[at]);
    assert_eq!(wrong.map(|at| (at, actual[at], expected[at])), None, "of {}", expected.len());
}
