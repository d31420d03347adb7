//! The kernels that these tests share.

use twinkernel::prelude::*;

#[gpu_kernel]
pub fn add(x: u32, y: u32) -> u32 {
    x + y
}

#[gpu_kernel]
pub fn look_up(index: u32, table: &[u16]) -> u16 {
    table[index as usize]
}

#[gpu_kernel]
pub fn reverse(t: Thread, from: &[u32], to: &mut [u32]) {
    to[t.index()] = from[from.len() - 1 - t.index()];
}

/// Takes long and moves next to nothing. It stays below the 65,535 rounds at which Mesa cuts loops.
#[gpu_kernel]
pub fn churn(t: Thread, last: &mut [u32]) {
    let state = scramble(t.index() as u32);
    if state == 1 || t.index() == 0 {
        last[t.index().min(1)] = state;
    }
}

#[gpu]
pub fn scramble(mut state: u32) -> u32 {
    for round in 0..50_000 {
        state = state.wrapping_mul(state | 3) ^ round;
    }
    state
}

pub fn churning(threads: usize) -> ChurnInput {
    ChurnInput { launch: threads.into(), last: vec![0; 2] }
}
