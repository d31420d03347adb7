use twinkernel::prelude::*;

#[gpu_kernel]
fn add(t: Thread, n: u32, a: &[f32], b: &[f32], sum: &mut [f32]) {
    let i = t.index();
    if i < n as usize {
        sum[i] = a[i] + b[i];
    }
}
