//! The distance to the nearest centre, as in a step of k-means.

use super::prelude::*;

#[gpu_kernel]
#[inline(always)]
fn nearest(point: [f32; 8], centres: &[[f32; 8]]) -> f32 {
    let distance =
        |centre: &[f32; 8]| centre.iter().zip(point).map(|(a, b)| (a - b) * (a - b)).sum();
    centres.iter().map(distance).fold(f32::INFINITY, f32::min).sqrt()
}

pub struct Data {
    points: Vec<[f32; 8]>,
    centres: Vec<[f32; 8]>,
}

impl Job for Data {
    type Output = f32;

    const ISPC: &str = include_str!("nearest.ispc");
    const TOLERANCE: f32 = 1e-5;

    fn new(scale: Scale) -> Self {
        Self {
            points: random(1, scale.items(1 << 16), |r| r.random()),
            centres: random(2, 32, |r| r.random()),
        }
    }

    fn items(&self) -> usize {
        self.points.len()
    }

    fn size(&self) -> usize {
        self.centres.len()
    }

    fn inputs(&self) -> Vec<&[u8]> {
        vec![cast_slice(&self.points), cast_slice(&self.centres)]
    }

    #[inline(always)]
    fn plain(&self, first: usize, output: &mut [f32]) {
        for (slot, &item) in output.iter_mut().zip(&self.points[first..]) {
            *slot = nearest(item, &self.centres);
        }
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<f32>> {
        let (points, kernel) =
            (context.upload(&self.points)?, Nearest::new(context, &self.centres));
        Ok(move |output: &mut Buffer<f32>| kernel.map(&points, output))
    }
}
