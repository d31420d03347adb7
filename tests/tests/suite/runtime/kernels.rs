//! Small kernels that several topics use.

use twinkernel::prelude::*;

#[gpu_kernel]
pub fn saxpy(x: f32, y: f32, #[uniform] a: f32) -> f32 {
    a * x + y
}

#[gpu_kernel]
pub fn increment(x: u32) -> u32 {
    x + 1
}

#[gpu_kernel]
pub fn share(parts: u32) -> u32 {
    120 / parts
}

#[gpu_kernel]
pub fn look_up(index: usize, table: &[u32]) -> u32 {
    table[index]
}

#[gpu_kernel]
pub fn shift(t: Thread, by: usize, from: &[u32], to: &mut [u32]) {
    to[t.index()] = from[t.index() + by];
}
