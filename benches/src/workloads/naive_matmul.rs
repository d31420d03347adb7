//! A matrix product with one dot product a thread, and two checked indices in its loop.

use super::prelude::*;

#[gpu]
fn dot(side: usize, a: &[f32], b: &[f32], row: usize, column: usize) -> f32 {
    let mut sum = 0.0;
    for k in 0..side {
        sum += a[row * side + k] * b[k * side + column];
    }
    sum
}

#[gpu_kernel(workgroup_size(16, 16))]
fn naive_matmul(t: Thread, side: usize, a: &[f32], b: &[f32], product: &mut [f32]) {
    let id = t.global_id();
    product[id.y * side + id.x] = dot(side, a, b, id.y, id.x);
}

pub struct Data {
    side: usize,
    a: Vec<f32>,
    b: Vec<f32>,
}

impl Workload for Data {
    type Output = f32;

    const CPU_TARGET: Target = Target::AtLeast(0.9);
    const TOLERANCE: f32 = 1e-3;

    fn new(scale: Scale) -> Self {
        let side = scale.side(512, 3);
        let matrix = |seed| random(seed, side * side, |r| r.random_range(-1.0..1.0));
        Self { side, a: matrix(1), b: matrix(2) }
    }

    fn size(&self) -> String {
        format!("{}²", self.side)
    }

    fn output_len(&self) -> usize {
        self.side * self.side
    }

    fn rayon(&self, output: &mut [f32]) {
        output.par_chunks_mut(self.side).enumerate().for_each(|(row, sums)| {
            for (column, sum) in sums.iter_mut().enumerate() {
                *sum = dot(self.side, &self.a, &self.b, row, column);
            }
        });
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<f32>> {
        let (a, b) = (context.upload(&self.a)?, context.upload(&self.b)?);
        let (side, kernel) = (self.side, NaiveMatmul::new(context));
        Ok(move |output: &mut Buffer<f32>| kernel.launch([side, side], side, &a, &b, output))
    }

    fn wgsl(&self) -> Shader<'_> {
        Shader {
            code: include_str!("naive_matmul.wgsl"),
            size: [self.side as u32, 0, 0, 0],
            inputs: vec![cast_slice(&self.a), cast_slice(&self.b)],
            dispatch: tiles(self.side),
        }
    }
}
