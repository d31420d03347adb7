//! The kernels of these tests.

use twinkernel::{KernelLanguage, KernelSource, prelude::*};

#[gpu_kernel]
pub fn share(parts: u32) -> u32 {
    1_000_000 / parts
}

#[gpu_kernel]
pub fn mix(mut value: u32, #[uniform] rounds: u32) -> u32 {
    for _ in 0..rounds {
        value = value.wrapping_mul(1_664_525) ^ (value >> 7);
    }
    value
}

/// Each thread adds its position to its own cell, so one that runs twice or never shows.
#[gpu_kernel]
pub fn locate(t: Thread, cells: &mut [u32]) {
    let id = t.global_id();
    cells[t.index()] += (1 + id.x + 3 * id.y + 7 * id.z) as u32;
}

pub fn increment() -> KernelSource {
    let wgsl = "
        @group(0) @binding(0) var<storage, read_write> values: array<u32>;

        @compute @workgroup_size(1)
        fn increment(@builtin(global_invocation_id) id: vec3u) { values[id.x] += 1u; }";
    KernelSource::new("increment", wgsl, KernelLanguage::Wgsl)
}
