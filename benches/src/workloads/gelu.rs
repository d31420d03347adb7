//! The GELU activation in its `tanh` form.

use super::prelude::*;

#[gpu_kernel]
pub fn gelu(x: f32) -> f32 {
    0.5 * x * (1.0 + (0.797_884_6 * (x + 0.044_715 * x * x * x)).tanh())
}

pub struct Data {
    x: Vec<f32>,
}

impl Workload for Data {
    type Output = f32;

    const CPU_TARGET: Target = Target::AtLeast(3.0);
    const TOLERANCE: f32 = 1e-4;

    fn new(scale: Scale) -> Self {
        Self { x: random(1, scale.items(1 << 21), |r| r.random_range(-4.0..4.0)) }
    }

    fn extent(&self) -> Extent {
        Extent::of(self.x.len(), "items")
    }

    fn rayon(&self, output: &mut [f32]) {
        (output, &self.x).into_par_iter().for_each(|(out, &x)| *out = gelu(x));
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<f32>> {
        let (x, kernel) = (context.upload(&self.x)?, Gelu::new(context));
        Ok(move |output: &mut Buffer<f32>| kernel.map(&x, output))
    }

    fn source() -> KernelSource {
        Gelu::source()
    }

    fn wgsl(&self) -> Shader<'_> {
        Shader {
            code: include_str!("gelu.wgsl"),
            size: [self.x.len() as u32, 0, 0, 0],
            inputs: vec![cast_slice(&self.x)],
            dispatch: map(self.x.len()),
        }
    }
}
