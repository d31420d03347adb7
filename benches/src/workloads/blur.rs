//! A 5×5 box blur, with a tile and its halo in shared memory.

use super::prelude::*;

const TILE: usize = 16;
const RADIUS: usize = 2;
const TAPS: usize = 2 * RADIUS + 1;
const PADDED: usize = TILE + 2 * RADIUS;

/// The pixel `RADIUS` before `position`, or the nearest one in the image.
fn clamped(position: usize, side: usize) -> usize {
    position.saturating_sub(RADIUS).min(side - 1)
}

#[gpu_kernel(workgroup_size(TILE, TILE))]
fn blur(
    t: Thread,
    side: usize,
    image: &[f32],
    blurred: &mut [f32],
    #[shared] tile: &mut [[f32; PADDED]; PADDED],
) {
    let (group, local) = (t.group_id(), t.local_id());
    for y in (local.y..PADDED).step_by(TILE) {
        for x in (local.x..PADDED).step_by(TILE) {
            let row = clamped(group.y * TILE + y, side);
            tile[y][x] = image[row * side + clamped(group.x * TILE + x, side)];
        }
    }
    t.barrier();
    let mut sum = 0.0;
    for dy in 0..TAPS {
        for dx in 0..TAPS {
            sum += tile[local.y + dy][local.x + dx];
        }
    }
    blurred[t.global_id().y * side + t.global_id().x] = sum / (TAPS * TAPS) as f32;
}

pub struct Data(Squares<1>);

impl Workload for Data {
    type Output = f32;

    const CPU_TARGET: Target = Target::AtLeast(1.0);
    const TOLERANCE: f32 = 1e-5;

    fn new(scale: Scale) -> Self {
        Self(Squares::image(scale))
    }

    fn extent(&self) -> Extent {
        self.0.extent()
    }

    fn rayon(&self, output: &mut [f32]) {
        let Squares { side, values: [ref image] } = self.0;
        output.par_chunks_mut(side).enumerate().for_each(|(y, pixels)| {
            for (x, pixel) in pixels.iter_mut().enumerate() {
                let mut sum = 0.0;
                for dy in 0..TAPS {
                    for dx in 0..TAPS {
                        sum += image[clamped(y + dy, side) * side + clamped(x + dx, side)];
                    }
                }
                *pixel = sum / (TAPS * TAPS) as f32;
            }
        });
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<f32>> {
        let Squares { side, values: [ref image] } = self.0;
        let (image, kernel) = (context.upload(image)?, Blur::new(context));
        Ok(move |output: &mut Buffer<f32>| kernel.launch([side; 2], side, &image, output))
    }

    fn source() -> KernelSource {
        Blur::source()
    }

    fn wgsl(&self) -> Shader<'_> {
        self.0.shader(include_str!("blur.wgsl"))
    }
}
