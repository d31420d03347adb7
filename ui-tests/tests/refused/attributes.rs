use twinkernel::prelude::*;

#[gpu_kernel(workgroup(64))]
fn unknown_option(t: Thread) {}

#[gpu_kernel(math = "quick")]
fn unknown_math(x: f32) -> f32 {
    x
}

#[gpu_kernel(workgroup_size(64, 64))]
fn too_many_threads(t: Thread) {}

#[gpu_kernel(workgroup_size(64))]
fn map_with_workgroup(x: f32) -> f32 {
    x
}

#[gpu_kernel]
struct NotAFunction;

#[gpu]
pub use std::mem;

fn main() {}
