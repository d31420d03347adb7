use twinkernel::prelude::*;

#[gpu]
fn factorial(n: u32) -> u32 {
    if n == 0 { 1 } else { n * factorial(n - 1) }
}

#[gpu_kernel]
fn is_not_blamed_again(n: u32) -> u32 {
    factorial(n)
}

#[gpu]
mod parity {
    pub fn is_even(n: u32) -> bool {
        n == 0 || is_odd(n - 1)
    }

    fn is_odd(n: u32) -> bool {
        n != 0 && is_even(n - 1)
    }
}

#[gpu_kernel]
fn even(n: u32) -> bool {
    parity::is_even(n)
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
