//! Samples a texture at random points: four gathers each.

use super::prelude::*;

const SIDE: usize = 256;

#[gpu_kernel]
#[inline(always)]
fn bilinear(point: [f32; 2], #[uniform] side: usize, texture: &[f32]) -> f32 {
    let [x, y] = point.map(|part| part * (side - 1) as f32);
    let (column, row) = (x as usize, y as usize);
    let (across, down) = (x - column as f32, y - row as f32);
    let along = |row: usize| {
        texture[row * side + column] * (1.0 - across) + texture[row * side + column + 1] * across
    };
    along(row) * (1.0 - down) + along(row + 1) * down
}

pub struct Data {
    points: Vec<[f32; 2]>,
    texture: Vec<f32>,
    side: usize,
}

impl Job for Data {
    type Output = f32;

    const ISPC: &str = include_str!("bilinear.ispc");
    const TOLERANCE: f32 = 1e-4;

    fn new(scale: Scale) -> Self {
        let points =
            random(1, scale.items(1 << 19), |r| [(); 2].map(|()| r.random_range(0.0..0.999)));
        Self { points, texture: random(2, SIDE * SIDE, |r| r.random()), side: SIDE }
    }

    fn items(&self) -> usize {
        self.points.len()
    }

    fn size(&self) -> usize {
        self.side
    }

    fn inputs(&self) -> Vec<&[u8]> {
        vec![cast_slice(&self.points), cast_slice(&self.texture)]
    }

    #[inline(always)]
    fn plain(&self, first: usize, output: &mut [f32]) {
        for (slot, &item) in output.iter_mut().zip(&self.points[first..]) {
            *slot = bilinear(item, self.side, &self.texture);
        }
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<f32>> {
        let (points, kernel) =
            (context.upload(&self.points)?, Bilinear::new(context, self.side, &self.texture));
        Ok(move |output: &mut Buffer<f32>| kernel.map(&points, output))
    }
}
