//! A transpose through a tile in shared memory, so that reads and writes both go along rows.

use super::prelude::*;

const TILE: usize = 16;

#[gpu_kernel(workgroup_size(TILE, TILE))]
fn transpose(
    t: Thread,
    side: usize,
    image: &[f32],
    transposed: &mut [f32],
    #[shared] tile: &mut [[f32; TILE + 1]; TILE],
) {
    let (group, local) = (t.group_id(), t.local_id());
    tile[local.y][local.x] = image[t.global_id().y * side + t.global_id().x];
    t.barrier();
    transposed[(group.x * TILE + local.y) * side + group.y * TILE + local.x] =
        tile[local.x][local.y];
}

pub struct Data(Squares<1>);

impl Workload for Data {
    type Output = f32;

    const CPU_TARGET: Target = Target::AtLeast(0.9);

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
                *pixel = image[x * side + y];
            }
        });
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<f32>> {
        let Squares { side, values: [ref image] } = self.0;
        let (image, kernel) = (context.upload(image)?, Transpose::new(context));
        Ok(move |output: &mut Buffer<f32>| kernel.launch([side; 2], side, &image, output))
    }

    fn source() -> KernelSource {
        Transpose::source()
    }

    fn wgsl(&self) -> Shader<'_> {
        self.0.shader(include_str!("transpose.wgsl"))
    }
}
