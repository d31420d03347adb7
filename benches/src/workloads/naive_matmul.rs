//! A matrix product with one dot product a thread, and two checked indices in its loop.

use super::prelude::*;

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

pub struct Data(Squares<2>);

impl Workload for Data {
    type Output = f32;

    const CPU_TARGET: Target = Target::AtLeast(0.9);
    const TOLERANCE: f32 = 1e-3;

    fn new(scale: Scale) -> Self {
        Self(Squares::factors(scale, 512))
    }

    fn extent(&self) -> Extent {
        self.0.extent()
    }

    fn rayon(&self, output: &mut [f32]) {
        let Squares { side, values: [ref a, ref b] } = self.0;
        output.par_chunks_mut(side).enumerate().for_each(|(row, sums)| {
            for (column, sum) in sums.iter_mut().enumerate() {
                *sum = dot(side, a, b, row, column);
            }
        });
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<f32>> {
        let Squares { side, values: [ref a, ref b] } = self.0;
        let (a, b) = (context.upload(a)?, context.upload(b)?);
        let kernel = NaiveMatmul::new(context);
        Ok(move |output: &mut Buffer<f32>| kernel.launch([side, side], side, &a, &b, output))
    }

    fn source() -> KernelSource {
        NaiveMatmul::source()
    }

    fn wgsl(&self) -> Shader<'_> {
        self.0.shader(include_str!("naive_matmul.wgsl"))
    }
}
