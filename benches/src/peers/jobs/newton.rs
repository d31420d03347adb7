//! Cube roots in `f64`, by Newton's method until it settles.

use super::prelude::*;

#[gpu_kernel]
#[inline(always)]
fn newton(cube: f64) -> f64 {
    let mut root = cube;
    for _ in 0..100 {
        let step = (root - cube / (root * root)) / 3.0;
        root -= step;
        if step.abs() < 1e-12 {
            break;
        }
    }
    root
}

pub struct Data {
    cubes: Vec<f64>,
}

impl Job for Data {
    type Output = f64;

    const ISPC: &str = include_str!("newton.ispc");
    const TOLERANCE: f32 = 1e-6;

    fn new(scale: Scale) -> Self {
        Self { cubes: random(1, scale.items(1 << 17), |r| r.random_range(1.0..1000.0)) }
    }

    fn items(&self) -> usize {
        self.cubes.len()
    }

    fn inputs(&self) -> Vec<&[u8]> {
        vec![cast_slice(&self.cubes)]
    }

    #[inline(always)]
    fn plain(&self, first: usize, output: &mut [f64]) {
        for (slot, &item) in output.iter_mut().zip(&self.cubes[first..]) {
            *slot = newton(item);
        }
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<f64>> {
        let (cubes, kernel) = (context.upload(&self.cubes)?, Newton::new(context));
        Ok(move |output: &mut Buffer<f64>| kernel.map(&cubes, output))
    }
}
