//! `a * x + y`, which memory bandwidth limits.

use super::prelude::*;

pub const FACTOR: f32 = 2.5;

#[gpu_kernel]
pub fn saxpy(x: f32, y: f32, #[uniform] a: f32) -> f32 {
    a * x + y
}

pub struct Data {
    x: Vec<f32>,
    y: Vec<f32>,
}

impl Workload for Data {
    type Output = f32;

    const CPU_TARGET: Target = Target::AtLeast(0.9);
    const TOLERANCE: f32 = 1e-6;

    fn new(scale: Scale) -> Self {
        let column = |seed| random(seed, scale.items(1 << 23), |r| r.random_range(-1.0..1.0));
        Self { x: column(1), y: column(2) }
    }

    fn extent(&self) -> Extent {
        Extent::of(self.x.len(), "items")
    }

    fn rayon(&self, output: &mut [f32]) {
        (output, &self.x, &self.y)
            .into_par_iter()
            .for_each(|(out, &x, &y)| *out = saxpy(x, y, FACTOR));
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<f32>> {
        let (x, y) = (context.upload(&self.x)?, context.upload(&self.y)?);
        let kernel = Saxpy::new(context, FACTOR);
        Ok(move |output: &mut Buffer<f32>| kernel.map((&x, &y), output))
    }

    fn source() -> KernelSource {
        Saxpy::source()
    }

    fn wgsl(&self) -> Shader<'_> {
        Shader {
            code: include_str!("saxpy.wgsl"),
            size: [self.x.len() as u32, FACTOR.to_bits(), 0, 0],
            inputs: vec![cast_slice(&self.x), cast_slice(&self.y)],
            dispatch: map(self.x.len()),
        }
    }
}
