//! A loop whose length differs widely between neighbours.

use super::prelude::*;

#[gpu_kernel]
#[inline(always)]
fn collatz(mut n: u32) -> u32 {
    let mut steps = 0;
    while n != 1 {
        n = if n.is_multiple_of(2) { n / 2 } else { 3 * n + 1 };
        steps += 1;
    }
    steps
}

pub struct Data {
    starts: Vec<u32>,
}

impl Job for Data {
    type Output = u32;

    const ISPC: &str = include_str!("collatz.ispc");

    fn new(scale: Scale) -> Self {
        Self { starts: random(1, scale.items(1 << 16), |r| r.random_range(1..100_000)) }
    }

    fn items(&self) -> usize {
        self.starts.len()
    }

    fn inputs(&self) -> Vec<&[u8]> {
        vec![cast_slice(&self.starts)]
    }

    #[inline(always)]
    fn plain(&self, first: usize, output: &mut [u32]) {
        for (slot, &item) in output.iter_mut().zip(&self.starts[first..]) {
            *slot = collatz(item);
        }
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<u32>> {
        let (starts, kernel) = (context.upload(&self.starts)?, Collatz::new(context));
        Ok(move |output: &mut Buffer<u32>| kernel.map(&starts, output))
    }
}
