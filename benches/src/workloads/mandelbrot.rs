//! The Mandelbrot set: a loop whose length differs from item to item.

use super::prelude::*;

const STEPS: u32 = 256;

#[gpu_kernel]
fn mandelbrot(pixel: u32, #[uniform] side: u32, #[uniform] limit: u32) -> u32 {
    let step = 3.0 / side as f32;
    let (re, im) = ((pixel % side) as f32 * step - 2.0, (pixel / side) as f32 * step - 1.5);
    let (mut x, mut y, mut steps) = (0.0, 0.0, 0);
    while steps < limit && x * x + y * y <= 4.0 {
        (x, y) = (x * x - y * y + re, 2.0 * x * y + im);
        steps += 1;
    }
    steps
}

pub struct Data {
    side: u32,
    limit: u32,
}

impl Workload for Data {
    type Output = u32;

    const CPU_TARGET: Target = Target::AtLeast(3.0);
    const GPU_STRAYS: f64 = 0.01;

    fn new(scale: Scale) -> Self {
        Self { side: scale.side(768, 2) as u32, limit: STEPS }
    }

    fn extent(&self) -> Extent {
        Extent {
            size: format!("{}², {} steps", self.side, self.limit),
            output_len: (self.side * self.side) as usize,
        }
    }

    fn rayon(&self, output: &mut [u32]) {
        output.par_iter_mut().enumerate().for_each(|(pixel, out)| {
            *out = mandelbrot(pixel as u32, self.side, self.limit);
        });
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<u32>> {
        let kernel = Mandelbrot::new(context, self.side, self.limit);
        Ok(move |output: &mut Buffer<u32>| kernel.map(0..self.side * self.side, output))
    }

    fn source() -> KernelSource {
        Mandelbrot::source()
    }

    fn wgsl(&self) -> Shader<'_> {
        Shader {
            code: include_str!("mandelbrot.wgsl"),
            size: [self.side * self.side, self.side, self.limit, 0],
            inputs: Vec::new(),
            dispatch: map(self.extent().output_len),
        }
    }
}
