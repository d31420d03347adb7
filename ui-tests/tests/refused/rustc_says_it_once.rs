use twinkernel::prelude::*;

#[gpu_kernel]
fn mismatch(x: f32) -> u32 {
    x
}

#[gpu_kernel]
fn misspelt_method(x: f32) -> f32 {
    x.sqr()
}

#[gpu_kernel]
fn misspelt_variable(count: u32) -> u32 {
    cuont + 1
}

#[gpu_kernel]
fn immutable(x: u32) -> u32 {
    x += 1;
    x
}

fn main() {}
