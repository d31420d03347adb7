use twinkernel::prelude::*;

#[gpu_kernel]
fn no_item(#[uniform] scale: f32) -> f32 {
    scale
}

#[gpu_kernel]
fn no_result(x: f32) {}

#[gpu_kernel]
fn writes_a_slice(x: f32, out: &mut [f32]) -> f32 {
    x
}

#[gpu_kernel]
fn owned_and_borrowed(items: Vec<f32>, one: &f32) -> f32 {
    0.0
}

#[gpu_kernel]
fn generic<T: Copy>(x: T) -> T {
    x
}

#[gpu_kernel(instances(<u32, u32>))]
fn wrong_instance<T: Copy>(x: T) -> T {
    x
}

#[gpu_kernel]
fn grid_with_result(t: Thread, launch: u32) -> u32 {
    launch
}

#[gpu_kernel]
fn late_thread(x: u32, t: Thread) -> u32 {
    x
}

#[gpu_kernel]
fn two_dynamic(t: Thread, #[shared] a: &mut [f32], #[shared] b: &mut [f32], #[shared] c: f32) {}

#[gpu]
#[derive(Clone)]
struct NotCopy(u32);

#[gpu_kernel]
fn takes_not_copy(value: NotCopy) -> u32 {
    value.0
}

#[gpu_kernel]
fn takes_text(index: usize, text: &str) -> u8 {
    text.as_bytes()[index]
}

fn main() {}
