#![deny(warnings)]
#![forbid(unsafe_code)]

use twinkernel::prelude::*;

#[gpu]
const WIDTH: u32 = 8;

#[gpu]
fn halve(x: f32) -> f32 {
    x / 2.0
}

#[gpu_kernel]
fn only_its_type_is_used(x: f32) -> f32 {
    halve(x)
}

#[gpu_kernel]
fn only_its_function_is_used(x: f32, _unused: &[u8]) -> f32 {
    x
}

#[gpu_kernel(workgroup_size(WIDTH))]
fn meet(t: Thread) {
    t.barrier();
}

fn main() -> twinkernel::Result<()> {
    let context = ComputeContext::new()?;
    let half = OnlyItsTypeIsUsed::new(&context).execute(only_its_function_is_used(3.0, &[])).wait()?;
    assert_eq!(half, 1.5);
    Meet::new(&context).launch(8)
}
