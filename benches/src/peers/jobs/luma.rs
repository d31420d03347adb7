//! Pixels of four bytes to grey ones.

use super::prelude::*;

#[gpu_kernel]
#[inline(always)]
fn luma(pixel: [u8; 4]) -> u8 {
    let [red, green, blue, _] = pixel.map(u32::from);
    ((77 * red + 150 * green + 29 * blue) >> 8) as u8
}

pub struct Data {
    pixels: Vec<[u8; 4]>,
}

impl Job for Data {
    type Output = u8;

    const ISPC: &str = include_str!("luma.ispc");

    fn new(scale: Scale) -> Self {
        Self { pixels: random(1, scale.items(1 << 21), |r| r.random()) }
    }

    fn items(&self) -> usize {
        self.pixels.len()
    }

    fn inputs(&self) -> Vec<&[u8]> {
        vec![cast_slice(&self.pixels)]
    }

    #[inline(always)]
    fn plain(&self, first: usize, output: &mut [u8]) {
        for (slot, &item) in output.iter_mut().zip(&self.pixels[first..]) {
            *slot = luma(item);
        }
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<u8>> {
        let (pixels, kernel) = (context.upload(&self.pixels)?, Luma::new(context));
        Ok(move |output: &mut Buffer<u8>| kernel.map(&pixels, output))
    }
}
