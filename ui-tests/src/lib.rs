//! One kernel of each form, so that the listing of the public API has what the attribute generates.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use twinkernel::{Thread, gpu_kernel};

#[gpu_kernel]
pub fn map(first: u32, second: f32, table: &[f32], #[uniform] scale: f32) -> f32 {
    table[first as usize] + second * scale
}

#[gpu_kernel]
pub fn grid(t: Thread, scale: f32, input: &[f32], output: &mut [f32], count: &[AtomicU32]) {
    output[t.index()] = input[t.index()] * scale;
    count[0].fetch_add(1, Relaxed);
}
