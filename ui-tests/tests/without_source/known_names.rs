use twinkernel::prelude::*;

fn min(a: u32, b: u32) -> u32 {
    a + b
}

const PI: f32 = 3.0;

struct Wrapping<T>(T);

#[gpu_kernel]
fn own_items(x: u32) -> f32 {
    min(Wrapping(x).0, 1) as f32 * PI
}

#[allow(non_upper_case_globals)]
const limit: u32 = 5;

#[gpu_kernel]
fn constant_as_pattern(x: u32) -> u32 {
    match x {
        limit => 1,
        _ => 0,
    }
}

mod double {
    use std::f64::consts::E;

    #[twinkernel::gpu_kernel]
    fn either_type(x: u64) -> u64 {
        x + (E * 1e9) as u64
    }
}

fn main() {}
