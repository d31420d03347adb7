use twinkernel::prelude::*;

fn helper(x: f32) -> f32 {
    x
}

const SCALE: f32 = 2.0;

#[gpu_kernel]
fn uses_helper(x: f32) -> f32 {
    helper(x) * SCALE
}

#[derive(Clone, Copy)]
struct Point(f32);

#[gpu_kernel]
fn uses_type(point: Point) -> f32 {
    point.0
}

fn run(context: &ComputeContext) {
    let _ = UsesHelper::new(context).execute(uses_helper(1.0));
}

fn main() {}
