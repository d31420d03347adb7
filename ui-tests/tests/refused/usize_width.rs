use twinkernel::prelude::*;

#[gpu_kernel]
fn largest(x: usize) -> bool {
    x == usize::MAX
}

#[gpu_kernel]
fn bits(x: usize) -> u32 {
    x.leading_zeros()
}

#[gpu_kernel]
fn inverted(x: usize) -> usize {
    !x
}

#[gpu_kernel]
fn literal(x: usize) -> usize {
    x % 5_000_000_000
}

fn main() {}
