//! SplitMix64 to a float: 64-bit products, and a cast from `u64`.

use super::prelude::*;

#[gpu_kernel]
#[inline(always)]
fn splitmix(counter: u64) -> f32 {
    let mut bits = counter.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    (bits ^ bits >> 31) as f32 / u64::MAX as f32
}

pub struct Data {
    counters: Vec<u64>,
}

impl Job for Data {
    type Output = f32;

    const ISPC: &str = include_str!("splitmix.ispc");
    const TOLERANCE: f32 = 1e-6;

    fn new(scale: Scale) -> Self {
        Self { counters: random(1, scale.items(1 << 19), |r| r.random()) }
    }

    fn items(&self) -> usize {
        self.counters.len()
    }

    fn inputs(&self) -> Vec<&[u8]> {
        vec![cast_slice(&self.counters)]
    }

    #[inline(always)]
    fn plain(&self, first: usize, output: &mut [f32]) {
        for (slot, &item) in output.iter_mut().zip(&self.counters[first..]) {
            *slot = splitmix(item);
        }
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<f32>> {
        let (counters, kernel) = (context.upload(&self.counters)?, Splitmix::new(context));
        Ok(move |output: &mut Buffer<f32>| kernel.map(&counters, output))
    }
}
