//! A ray caster in everyday style, with iterators, an enum and `Option`.

use super::prelude::*;

#[gpu]
#[derive(Clone, Copy)]
enum Obstacle {
    Disc { x: f32, y: f32, radius: f32 },
    Wall { x: f32 },
}

/// How far a ray from the origin goes along the unit vector `(dx, dy)` before it hits.
fn hit(obstacle: Obstacle, dx: f32, dy: f32) -> Option<f32> {
    let distance = match obstacle {
        Obstacle::Disc { x, y, radius } => {
            let (along, across) = (x * dx + y * dy, x * dy - y * dx);
            let depth = radius * radius - across * across;
            if depth < 0.0 {
                return None;
            }
            along - depth.sqrt()
        }
        Obstacle::Wall { x } => x / dx,
    };
    if distance > 0.0 { Some(distance) } else { None }
}

#[gpu_kernel]
fn nearest_hit(dx: f32, dy: f32, scene: &[Obstacle]) -> f32 {
    let horizon = 100.0;
    scene.iter().map(|&obstacle| hit(obstacle, dx, dy).unwrap_or(horizon)).fold(horizon, f32::min)
}

pub struct Data {
    dx: Vec<f32>,
    dy: Vec<f32>,
    scene: Vec<Obstacle>,
    /// For WGSL: a wall is a disc with no radius.
    packed: Vec<[f32; 4]>,
}

impl Workload for Data {
    type Output = f32;

    const CPU_TARGET: Target = Target::AtLeast(0.9);
    const TOLERANCE: f32 = 1e-4;
    const GPU_STRAYS: f64 = 0.001;

    fn new(scale: Scale) -> Self {
        let angles =
            random(1, scale.items(1 << 19), |r| r.random_range(0.0..std::f32::consts::TAU));
        let packed = random(2, 32, |r| {
            let radius = if r.random_bool(0.9) { r.random_range(0.5..3.0) } else { 0.0 };
            [r.random_range(-40.0..40.0), r.random_range(-40.0..40.0), radius, 0.0]
        });
        let obstacle = |&[x, y, radius, _]: &[f32; 4]| {
            if radius > 0.0 { Obstacle::Disc { x, y, radius } } else { Obstacle::Wall { x } }
        };
        let (dy, dx) = angles.iter().map(|angle| angle.sin_cos()).unzip();
        Self { dx, dy, scene: packed.iter().map(obstacle).collect(), packed }
    }

    fn extent(&self) -> Extent {
        Extent::of(self.dx.len(), "rays")
    }

    fn rayon(&self, output: &mut [f32]) {
        let rays = (output, &self.dx, &self.dy).into_par_iter();
        rays.for_each(|(out, &dx, &dy)| *out = nearest_hit(dx, dy, &self.scene));
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<f32>> {
        let (dx, dy) = (context.upload(&self.dx)?, context.upload(&self.dy)?);
        let kernel = NearestHit::new(context, &self.scene);
        Ok(move |output: &mut Buffer<f32>| kernel.map((&dx, &dy), output))
    }

    fn source() -> KernelSource {
        NearestHit::source()
    }

    fn wgsl(&self) -> Shader<'_> {
        Shader {
            code: include_str!("everyday.wgsl"),
            size: [self.dx.len() as u32, self.packed.len() as u32, 0, 0],
            inputs: vec![cast_slice(&self.dx), cast_slice(&self.dy), cast_slice(&self.packed)],
            dispatch: map(self.dx.len()),
        }
    }
}
