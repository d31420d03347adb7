use twinkernel::prelude::*;

use std::sync::atomic::{AtomicU32, Ordering};

#[gpu_kernel(workgroup_size(64))]
fn in_a_branch(t: Thread) {
    if t.local_index() < 32 {
        t.barrier();
    }
}

#[gpu]
fn meet(t: Thread) {
    t.barrier();
}

#[gpu_kernel(workgroup_size(64))]
fn after_a_return(t: Thread, data: &[f32]) {
    if t.index() >= data.len() {
        return;
    }
    meet(t);
}

#[gpu_kernel(workgroup_size(64))]
fn in_a_loop(t: Thread, #[shared] rounds: &mut [u32; 1]) {
    for _ in 0..rounds[0] {
        t.barrier();
    }
}

#[gpu_kernel]
fn strong_ordering(t: Thread, count: &[AtomicU32]) {
    count[t.index()].fetch_add(1, Ordering::SeqCst);
}

fn main() {}
