//! A median filter, with an insertion sort in a private array.

use super::prelude::*;

const WINDOW: usize = 9;

#[gpu_kernel]
#[inline(always)]
fn median(i: usize, signal: &[f32]) -> f32 {
    let mut sorted = [0.0; WINDOW];
    for (count, &sample) in signal[i..i + WINDOW].iter().enumerate() {
        let mut at = count;
        while at > 0 && sorted[at - 1] > sample {
            sorted[at] = sorted[at - 1];
            at -= 1;
        }
        sorted[at] = sample;
    }
    sorted[WINDOW / 2]
}

pub struct Data {
    signal: Vec<f32>,
}

impl Job for Data {
    type Output = f32;

    const ISPC: &str = include_str!("median.ispc");

    fn new(scale: Scale) -> Self {
        Self { signal: random(1, scale.items(1 << 17) + WINDOW, |r| r.random()) }
    }

    fn items(&self) -> usize {
        self.signal.len() - WINDOW
    }

    fn inputs(&self) -> Vec<&[u8]> {
        vec![cast_slice(&self.signal)]
    }

    #[inline(always)]
    fn plain(&self, first: usize, output: &mut [f32]) {
        for (slot, i) in output.iter_mut().zip(first..) {
            *slot = median(i, &self.signal);
        }
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<f32>> {
        let (kernel, items) = (Median::new(context, &self.signal), self.items());
        Ok(move |output: &mut Buffer<f32>| kernel.map(0..items, output))
    }
}
