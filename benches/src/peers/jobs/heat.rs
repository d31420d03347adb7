//! A five-point stencil, whose position comes from `%` and `/`.

use super::prelude::*;

#[gpu_kernel]
#[inline(always)]
fn heat(i: usize, #[uniform] side: usize, plate: &[f32]) -> f32 {
    let (x, y) = (i % side, i / side);
    if x == 0 || y == 0 || x == side - 1 || y == side - 1 {
        return plate[i];
    }
    let around = plate[i - 1] + plate[i + 1] + plate[i - side] + plate[i + side];
    plate[i] + 0.2 * (around - 4.0 * plate[i])
}

pub struct Data {
    side: usize,
    plate: Vec<f32>,
}

impl Job for Data {
    type Output = f32;

    const ISPC: &str = include_str!("heat.ispc");
    const TOLERANCE: f32 = 1e-5;

    fn new(scale: Scale) -> Self {
        let side = scale.side(1000, 2);
        Self { side, plate: random(1, side * side, |r| r.random()) }
    }

    fn items(&self) -> usize {
        self.plate.len()
    }

    fn size(&self) -> usize {
        self.side
    }

    fn row(&self) -> usize {
        self.side
    }

    fn inputs(&self) -> Vec<&[u8]> {
        vec![cast_slice(&self.plate)]
    }

    #[inline(always)]
    fn plain(&self, first: usize, output: &mut [f32]) {
        for (slot, i) in output.iter_mut().zip(first..) {
            *slot = heat(i, self.side, &self.plate);
        }
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<f32>> {
        let (kernel, items) = (Heat::new(context, self.side, &self.plate), self.items());
        Ok(move |output: &mut Buffer<f32>| kernel.map(0..items, output))
    }
}
