//! Each particle's density, from those in the nine cells around it.

use super::prelude::*;

const PER_CELL: usize = 8;

/// The particles are sorted by their cells, whose side is 1. Those of the rim are empty.
#[gpu_kernel]
#[inline(always)]
fn neighbours(
    own: [f32; 2],
    #[uniform] side: usize,
    particles: &[[f32; 2]],
    starts: &[u32],
) -> f32 {
    let (column, row) = (own[0] as usize, own[1] as usize);
    let mut density = 0.0;
    for y in row - 1..=row + 1 {
        for x in column - 1..=column + 1 {
            let cell = y * side + x;
            for other in &particles[starts[cell] as usize..starts[cell + 1] as usize] {
                let (dx, dy) = (other[0] - own[0], other[1] - own[1]);
                let closeness = 1.0 - (dx * dx + dy * dy);
                if closeness > 0.0 {
                    density += closeness * closeness * closeness;
                }
            }
        }
    }
    density
}

pub struct Data {
    side: usize,
    particles: Vec<[f32; 2]>,
    starts: Vec<u32>,
}

impl Job for Data {
    type Output = f32;

    const ISPC: &str = include_str!("neighbours.ispc");
    const TOLERANCE: f32 = 1e-4;

    fn new(scale: Scale) -> Self {
        let side = scale.side(64, 2);
        let cell = |point: &[f32; 2]| point[1] as usize * side + point[0] as usize;
        let inside = 1.0..(side - 1) as f32 - 0.01;
        let mut particles =
            random(1, side * side * PER_CELL, |r| [(); 2].map(|()| r.random_range(inside.clone())));
        particles.sort_by_key(cell);
        let starts =
            (0..=side * side).map(|at| particles.partition_point(|it| cell(it) < at) as u32);
        Self { side, starts: starts.collect(), particles }
    }

    fn items(&self) -> usize {
        self.particles.len()
    }

    fn size(&self) -> usize {
        self.side
    }

    fn inputs(&self) -> Vec<&[u8]> {
        vec![cast_slice(&self.particles), cast_slice(&self.starts)]
    }

    #[inline(always)]
    fn plain(&self, first: usize, output: &mut [f32]) {
        for (slot, &item) in output.iter_mut().zip(&self.particles[first..]) {
            *slot = neighbours(item, self.side, &self.particles, &self.starts);
        }
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<f32>> {
        let kernel = Neighbours::new(context, self.side, &self.particles, &self.starts);
        let particles = context.upload(&self.particles)?;
        Ok(move |output: &mut Buffer<f32>| kernel.map(&particles, output))
    }
}
