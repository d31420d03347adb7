//! Edges in a grey image, with positions clamped to it.

use super::prelude::*;

#[gpu_kernel]
#[inline(always)]
fn sobel(i: u32, #[uniform] side: u32, image: &[u8]) -> u8 {
    let (x, y, last) = ((i % side) as i32, (i / side) as i32, side as i32 - 1);
    let at = |dx: i32, dy: i32| {
        let (x, y) = ((x + dx).clamp(0, last) as u32, (y + dy).clamp(0, last) as u32);
        i32::from(image[(y * side + x) as usize])
    };
    let across = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
    let down = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
    (across.abs() + down.abs()).min(255) as u8
}

pub struct Data {
    side: usize,
    image: Vec<u8>,
}

impl Job for Data {
    type Output = u8;

    const ISPC: &str = include_str!("sobel.ispc");

    fn new(scale: Scale) -> Self {
        let side = scale.side(1000, 2);
        Self { side, image: random(1, side * side, |r| r.random_range(0..80)) }
    }

    fn items(&self) -> usize {
        self.image.len()
    }

    fn size(&self) -> usize {
        self.side
    }

    fn row(&self) -> usize {
        self.side
    }

    fn inputs(&self) -> Vec<&[u8]> {
        vec![cast_slice(&self.image)]
    }

    #[inline(always)]
    fn plain(&self, first: usize, output: &mut [u8]) {
        for (slot, i) in output.iter_mut().zip(first..) {
            *slot = sobel(i as u32, self.side as u32, &self.image);
        }
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<u8>> {
        let (kernel, items) =
            (Sobel::new(context, self.side as u32, &self.image), self.items() as u32);
        Ok(move |output: &mut Buffer<u8>| kernel.map(0..items, output))
    }
}
