//! A transpose through a tile in shared memory, so that reads and writes both go along rows.

use super::prelude::*;

#[gpu]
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

pub struct Data {
    side: usize,
    image: Vec<f32>,
}

impl Workload for Data {
    type Output = f32;

    const CPU_TARGET: Target = Target::AtLeast(0.9);

    fn new(scale: Scale) -> Self {
        let side = scale.side(2048, 2);
        Self { side, image: random(1, side * side, |r| r.random()) }
    }

    fn size(&self) -> String {
        format!("{}²", self.side)
    }

    fn output_len(&self) -> usize {
        self.side * self.side
    }

    fn rayon(&self, output: &mut [f32]) {
        output.par_chunks_mut(self.side).enumerate().for_each(|(y, pixels)| {
            for (x, pixel) in pixels.iter_mut().enumerate() {
                *pixel = self.image[x * self.side + y];
            }
        });
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<f32>> {
        let (image, kernel) = (context.upload(&self.image)?, Transpose::new(context));
        Ok(move |output: &mut Buffer<f32>| kernel.launch([self.side; 2], self.side, &image, output))
    }

    fn wgsl(&self) -> Shader<'_> {
        Shader {
            code: include_str!("transpose.wgsl"),
            size: [self.side as u32, 0, 0, 0],
            inputs: vec![cast_slice(&self.image)],
            dispatch: tiles(self.side),
        }
    }
}
