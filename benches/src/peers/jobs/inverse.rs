//! Inverses modulo a prime, by powers with 64-bit remainders.

use super::prelude::*;

const PRIME: u64 = 1_000_000_007;

#[gpu_kernel]
#[inline(always)]
fn inverse(number: u32) -> u32 {
    let (mut square, mut exponent, mut power) = (u64::from(number), PRIME - 2, 1);
    while exponent > 0 {
        if exponent & 1 == 1 {
            power = power * square % PRIME;
        }
        square = square * square % PRIME;
        exponent >>= 1;
    }
    power as u32
}

pub struct Data {
    numbers: Vec<u32>,
}

impl Job for Data {
    type Output = u32;

    const ISPC: &str = include_str!("inverse.ispc");

    fn new(scale: Scale) -> Self {
        Self { numbers: random(1, scale.items(1 << 15), |r| r.random()) }
    }

    fn items(&self) -> usize {
        self.numbers.len()
    }

    fn inputs(&self) -> Vec<&[u8]> {
        vec![cast_slice(&self.numbers)]
    }

    #[inline(always)]
    fn plain(&self, first: usize, output: &mut [u32]) {
        for (slot, &item) in output.iter_mut().zip(&self.numbers[first..]) {
            *slot = inverse(item);
        }
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<u32>> {
        let (numbers, kernel) = (context.upload(&self.numbers)?, Inverse::new(context));
        Ok(move |output: &mut Buffer<u32>| kernel.map(&numbers, output))
    }
}
