//! The pull between two places on a sphere: `sin`, `cos`, `atan2` and `powf`.

use super::prelude::*;

#[gpu_kernel]
#[inline(always)]
fn haversine(places: [f32; 4]) -> f32 {
    let [north_a, east_a, north_b, east_b] = places;
    let (up, across) = (((north_b - north_a) * 0.5).sin(), ((east_b - east_a) * 0.5).sin());
    let chord = up * up + north_a.cos() * north_b.cos() * across * across;
    let distance = 2.0 * chord.sqrt().atan2((1.0 - chord).sqrt());
    (1.0 + distance).powf(-1.7)
}

pub struct Data {
    places: Vec<[f32; 4]>,
}

impl Job for Data {
    type Output = f32;

    const ISPC: &str = include_str!("haversine.ispc");
    const TOLERANCE: f32 = 1e-4;

    fn new(scale: Scale) -> Self {
        Self {
            places: random(1, scale.items(1 << 18), |r| {
                [(); 4].map(|()| r.random_range(-1.2..1.2))
            }),
        }
    }

    fn items(&self) -> usize {
        self.places.len()
    }

    fn inputs(&self) -> Vec<&[u8]> {
        vec![cast_slice(&self.places)]
    }

    #[inline(always)]
    fn plain(&self, first: usize, output: &mut [f32]) {
        for (slot, &item) in output.iter_mut().zip(&self.places[first..]) {
            *slot = haversine(item);
        }
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<f32>> {
        let (places, kernel) = (context.upload(&self.places)?, Haversine::new(context));
        Ok(move |output: &mut Buffer<f32>| kernel.map(&places, output))
    }
}
