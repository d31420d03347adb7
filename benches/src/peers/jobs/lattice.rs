//! A lattice-Boltzmann step on D2Q9: each cell pulls from its neighbours, and relaxes.

use super::prelude::*;

const DIRECTIONS: [(i32, i32); 9] =
    [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
const WEIGHTS: [f32; 9] = [16.0, 4.0, 4.0, 4.0, 4.0, 1.0, 1.0, 1.0, 1.0];

#[gpu_kernel]
#[inline(always)]
fn lattice(i: u32, #[uniform] side: i32, cells: &[[f32; 9]]) -> [f32; 9] {
    let (x, y) = (i as i32 % side, i as i32 / side);
    let (mut flows, mut density, mut u, mut v) = ([0.0; 9], 0.0, 0.0, 0.0);
    for (k, (dx, dy)) in DIRECTIONS.into_iter().enumerate() {
        let from = (y - dy).rem_euclid(side) * side + (x - dx).rem_euclid(side);
        flows[k] = cells[from as usize][k];
        density += flows[k];
        u += flows[k] * dx as f32;
        v += flows[k] * dy as f32;
    }
    let (u, v) = (u / density, v / density);
    for (k, (dx, dy)) in DIRECTIONS.into_iter().enumerate() {
        let along = 3.0 * (u * dx as f32 + v * dy as f32);
        let settled = WEIGHTS[k]
            * (1.0 / 36.0)
            * density
            * (1.0 + along + 0.5 * along * along - 1.5 * (u * u + v * v));
        flows[k] += 1.2 * (settled - flows[k]);
    }
    flows
}

pub struct Data {
    side: usize,
    cells: Vec<[f32; 9]>,
}

impl Job for Data {
    type Output = [f32; 9];

    const ISPC: &str = include_str!("lattice.ispc");
    const TOLERANCE: f32 = 1e-5;

    fn new(scale: Scale) -> Self {
        let side = scale.side(400, 2);
        Self {
            side,
            cells: random(1, side * side, |r| {
                WEIGHTS.map(|weight| weight * r.random_range(0.02..0.03))
            }),
        }
    }

    fn items(&self) -> usize {
        self.cells.len()
    }

    fn size(&self) -> usize {
        self.side
    }

    fn row(&self) -> usize {
        self.side
    }

    fn inputs(&self) -> Vec<&[u8]> {
        vec![cast_slice(&self.cells)]
    }

    #[inline(always)]
    fn plain(&self, first: usize, output: &mut [[f32; 9]]) {
        for (slot, i) in output.iter_mut().zip(first..) {
            *slot = lattice(i as u32, self.side as i32, &self.cells);
        }
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<[f32; 9]>> {
        let (kernel, items) =
            (Lattice::new(context, self.side as i32, &self.cells), self.items() as u32);
        Ok(move |output: &mut Buffer<[f32; 9]>| kernel.map(0..items, output))
    }
}
