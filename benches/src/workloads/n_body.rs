//! The pull of all bodies on each, with a tile of them at a time in shared memory.

use super::prelude::*;

const TILE: usize = 256;

/// Adds the pull of `other` on `own`. A body is a position and a mass.
fn attract(sum: [f32; 4], own: [f32; 4], other: [f32; 4]) -> [f32; 4] {
    let (dx, dy, dz) = (other[0] - own[0], other[1] - own[1], other[2] - own[2]);
    let square = dx * dx + dy * dy + dz * dz + 0.01;
    let inverse = square.sqrt().recip();
    let pull = other[3] * inverse * inverse * inverse;
    [sum[0] + dx * pull, sum[1] + dy * pull, sum[2] + dz * pull, 0.0]
}

#[gpu_kernel(workgroup_size(TILE))]
fn n_body(
    t: Thread,
    bodies: &[[f32; 4]],
    pulls: &mut [[f32; 4]],
    #[shared] tile: &mut [[f32; 4]; TILE],
) {
    let own = bodies[t.index()];
    let mut sum = [0.0; 4];
    for block in 0..bodies.len() / TILE {
        tile[t.local_index()] = bodies[block * TILE + t.local_index()];
        t.barrier();
        for &other in tile.iter() {
            sum = attract(sum, own, other);
        }
        t.barrier();
    }
    pulls[t.index()] = sum;
}

pub struct Data {
    bodies: Vec<[f32; 4]>,
}

impl Workload for Data {
    type Output = [f32; 4];

    const CPU_TARGET: Target = Target::AtLeast(0.9);
    const TOLERANCE: f32 = 1e-3;

    fn new(scale: Scale) -> Self {
        let len = scale.side(4096, 2).next_multiple_of(TILE);
        let bodies = random(1, len, |r| {
            let [x, y, z] = [(); 3].map(|()| r.random_range(-1.0..1.0));
            [x, y, z, r.random_range(0.5..1.5) / len as f32]
        });
        Self { bodies }
    }

    fn extent(&self) -> Extent {
        Extent::of(self.bodies.len(), "bodies")
    }

    fn rayon(&self, output: &mut [[f32; 4]]) {
        (output, &self.bodies).into_par_iter().for_each(|(out, &own)| {
            *out = self.bodies.iter().fold([0.0; 4], |sum, &other| attract(sum, own, other));
        });
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<[f32; 4]>> {
        let (bodies, kernel) = (context.upload(&self.bodies)?, NBody::new(context));
        Ok(move |output: &mut Buffer<[f32; 4]>| kernel.launch(bodies.len(), &bodies, output))
    }

    fn source() -> KernelSource {
        NBody::source()
    }

    fn wgsl(&self) -> Shader<'_> {
        Shader {
            code: include_str!("n_body.wgsl"),
            size: [self.bodies.len() as u32, 0, 0, 0],
            inputs: vec![cast_slice(&self.bodies)],
            dispatch: linear(self.bodies.len()),
        }
    }
}
