//! An activation of `exp` and `ln`.

use super::prelude::*;

#[gpu_kernel]
#[inline(always)]
fn softplus(x: f32) -> f32 {
    x.max(0.0) + (1.0 + (-x.abs()).exp()).ln()
}

pub struct Data {
    values: Vec<f32>,
}

impl Job for Data {
    type Output = f32;

    const ISPC: &str = include_str!("softplus.ispc");
    const TOLERANCE: f32 = 1e-4;

    fn new(scale: Scale) -> Self {
        Self { values: random(1, scale.items(1 << 19), |r| r.random_range(-8.0..8.0)) }
    }

    fn items(&self) -> usize {
        self.values.len()
    }

    fn inputs(&self) -> Vec<&[u8]> {
        vec![cast_slice(&self.values)]
    }

    #[inline(always)]
    fn plain(&self, first: usize, output: &mut [f32]) {
        for (slot, &item) in output.iter_mut().zip(&self.values[first..]) {
            *slot = softplus(item);
        }
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<f32>> {
        let (values, kernel) = (context.upload(&self.values)?, Softplus::new(context));
        Ok(move |output: &mut Buffer<f32>| kernel.map(&values, output))
    }
}
