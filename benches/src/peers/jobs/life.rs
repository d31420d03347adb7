//! Conway's game of life, whose neighbours wrap with `%`.

use super::prelude::*;

#[gpu_kernel]
#[inline(always)]
fn life(i: usize, #[uniform] side: usize, cells: &[u8]) -> u8 {
    let (x, y) = (i % side, i / side);
    let mut alive = 0;
    for dy in [side - 1, 0, 1] {
        for dx in [side - 1, 0, 1] {
            alive += cells[(y + dy) % side * side + (x + dx) % side];
        }
    }
    u8::from(alive == 3 || alive == 4 && cells[i] == 1)
}

pub struct Data {
    side: usize,
    cells: Vec<u8>,
}

impl Job for Data {
    type Output = u8;

    const ISPC: &str = include_str!("life.ispc");

    fn new(scale: Scale) -> Self {
        let side = scale.side(1000, 2);
        Self { side, cells: random(1, side * side, |r| r.random_range(0..2)) }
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
    fn plain(&self, first: usize, output: &mut [u8]) {
        for (slot, i) in output.iter_mut().zip(first..) {
            *slot = life(i, self.side, &self.cells);
        }
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<u8>> {
        let (kernel, items) = (Life::new(context, self.side, &self.cells), self.items());
        Ok(move |output: &mut Buffer<u8>| kernel.map(0..items, output))
    }
}
