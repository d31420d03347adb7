use twinkernel::prelude::*;

#[gpu_kernel(stack = 0)]
fn no_room(n: u32) -> u32 {
    n
}

#[gpu_kernel(stack = 1000)]
fn large_frames(n: u32) -> u32 {
    let table: [u32; 100] = std::array::from_fn(|i| n + i as u32);
    if n == 0 { 0 } else { table[large_frames(n - 1) as usize] }
}

#[gpu]
fn nested<T: Copy>(value: T, n: u32) -> u32 {
    if n == 0 { 0 } else { nested((value, value), n - 1) }
}

#[gpu_kernel]
fn ever_larger_types(n: u32) -> u32 {
    nested(n, n)
}

#[gpu]
fn ping(n: u32) -> u32 {
    if n == 0 { 0 } else { pong(n - 1) }
}

#[gpu]
fn pong(n: u32) -> u32 {
    ping(n)
}

fn main() {}
