//! Each construct of the kernel language, compared with the plain function.

// The kernels spell things out in every way that Rust allows.
#![allow(clippy::style, clippy::complexity, clippy::perf, clippy::cast_abs_to_unsigned)]

mod array_vec;
mod closures;
mod constants;
mod control;
mod core_traits;
mod faults;
mod further_core;
mod generics;
mod indirect;
mod inference;
mod iterators;
mod methods;
mod own_iterators;
mod patterns;
mod pitfalls;
mod recursion;
mod references;
mod slices;
mod text;
mod unchecked;

use twinkernel_tests::prelude::*;

fn small() -> Vec<u32> {
    (0..40).collect()
}

fn small_pairs() -> Vec<(u32, u32)> {
    pairs(&small()[..13], &small()[..13])
}

fn arrays<const N: usize>() -> Vec<[u32; N]> {
    random(100, |generator| std::array::from_fn(|_| generator.random_range(0..10)))
}
