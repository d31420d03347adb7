//! A matrix product with tiles in shared memory. The baseline's loops are in the order that
//! streams through rows, which rustc vectorises.

use super::prelude::*;

const TILE: usize = 16;

#[gpu_kernel(workgroup_size(TILE, TILE))]
fn tiled_matmul(
    t: Thread,
    side: usize,
    a: &[f32],
    b: &[f32],
    product: &mut [f32],
    #[shared] a_tile: &mut [[f32; TILE]; TILE],
    #[shared] b_tile: &mut [[f32; TILE]; TILE],
) {
    let (id, local) = (t.global_id(), t.local_id());
    let mut sum = 0.0;
    for block in 0..side / TILE {
        a_tile[local.y][local.x] = a[id.y * side + block * TILE + local.x];
        b_tile[local.y][local.x] = b[(block * TILE + local.y) * side + id.x];
        t.barrier();
        for k in 0..TILE {
            sum += a_tile[local.y][k] * b_tile[k][local.x];
        }
        t.barrier();
    }
    product[id.y * side + id.x] = sum;
}

pub fn by_rows(side: usize, a: &[f32], b: &[f32], product: &mut [f32]) {
    product.par_chunks_mut(side).zip(a.par_chunks(side)).for_each(|(sums, row)| {
        sums.fill(0.0);
        for (a, b_row) in row.iter().zip(b.chunks(side)) {
            for (sum, b) in sums.iter_mut().zip(b_row) {
                *sum += a * b;
            }
        }
    });
}

pub struct Data(Squares<2>);

impl Workload for Data {
    type Output = f32;

    const CPU_TARGET: Target = Target::AtLeast(1.0);
    const TOLERANCE: f32 = 1e-3;

    fn new(scale: Scale) -> Self {
        Self(Squares::factors(scale, 512))
    }

    fn extent(&self) -> Extent {
        self.0.extent()
    }

    fn rayon(&self, output: &mut [f32]) {
        let Squares { side, values: [ref a, ref b] } = self.0;
        by_rows(side, a, b, output);
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<f32>> {
        let Squares { side, values: [ref a, ref b] } = self.0;
        let (a, b) = (context.upload(a)?, context.upload(b)?);
        let kernel = TiledMatmul::new(context);
        Ok(move |output: &mut Buffer<f32>| kernel.launch([side, side], side, &a, &b, output))
    }

    fn source() -> KernelSource {
        TiledMatmul::source()
    }

    fn wgsl(&self) -> Shader<'_> {
        self.0.shader(include_str!("tiled_matmul.wgsl"))
    }
}
