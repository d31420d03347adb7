//! What the runtime costs around a kernel.

pub mod batch_memory;
pub mod estimate;
pub mod first_call;
pub mod launch;
pub mod pipeline;
pub mod transfer;
pub mod wide_numbers;

use crate::bench::random;
use crate::raw_gpu::{Shader, map};
use rand::Rng as _;
use twinkernel::gpu_kernel;

/// Next to no work, so that all else shows.
#[gpu_kernel]
fn double(x: f32) -> f32 {
    2.0 * x
}

/// Random inputs, and what [`double`] gives for them.
fn doubling(len: usize) -> (Vec<f32>, Vec<f32>) {
    let inputs = random(1, len, |r| r.random_range(-1.0..1.0));
    let expected = inputs.iter().map(|&x| double(x)).collect();
    (inputs, expected)
}

fn double_by_hand(inputs: &[f32]) -> Shader<'_> {
    Shader {
        code: include_str!("double.wgsl"),
        size: [inputs.len() as u32, 0, 0, 0],
        inputs: vec![bytemuck::cast_slice(inputs)],
        dispatch: map(inputs.len()),
    }
}
