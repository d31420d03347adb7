//! Pixels of three bytes to hue, saturation and value.

use super::prelude::*;

#[gpu_kernel]
#[inline(always)]
fn hue(pixel: [u8; 3]) -> [f32; 3] {
    let [red, green, blue] = pixel.map(f32::from);
    let most = red.max(green).max(blue);
    let spread = most - red.min(green).min(blue);
    if spread == 0.0 {
        return [0.0, 0.0, most];
    }
    let sixths = if most == red {
        (green - blue) / spread
    } else if most == green {
        2.0 + (blue - red) / spread
    } else {
        4.0 + (red - green) / spread
    };
    [60.0 * if sixths < 0.0 { sixths + 6.0 } else { sixths }, spread / most, most]
}

pub struct Data {
    pixels: Vec<[u8; 3]>,
}

impl Job for Data {
    type Output = [f32; 3];

    const ISPC: &str = include_str!("hue.ispc");
    const TOLERANCE: f32 = 1e-4;

    fn new(scale: Scale) -> Self {
        Self { pixels: random(1, scale.items(1 << 19), |r| r.random()) }
    }

    fn items(&self) -> usize {
        self.pixels.len()
    }

    fn inputs(&self) -> Vec<&[u8]> {
        vec![cast_slice(&self.pixels)]
    }

    #[inline(always)]
    fn plain(&self, first: usize, output: &mut [[f32; 3]]) {
        for (slot, &item) in output.iter_mut().zip(&self.pixels[first..]) {
            *slot = hue(item);
        }
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<[f32; 3]>> {
        let (pixels, kernel) = (context.upload(&self.pixels)?, Hue::new(context));
        Ok(move |output: &mut Buffer<[f32; 3]>| kernel.map(&pixels, output))
    }
}
