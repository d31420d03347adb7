//! A binary search in a sorted table.

use super::prelude::*;

#[gpu_kernel]
#[inline(always)]
fn search(wanted: u32, keys: &[u32]) -> u32 {
    keys.partition_point(|&key| key < wanted) as u32
}

pub struct Data {
    queries: Vec<u32>,
    keys: Vec<u32>,
}

impl Job for Data {
    type Output = u32;

    const ISPC: &str = include_str!("search.ispc");

    fn new(scale: Scale) -> Self {
        let mut keys: Vec<u32> = random(2, 50_000, |r| r.random());
        keys.sort_unstable();
        Self { queries: random(1, scale.items(1 << 18), |r| r.random()), keys }
    }

    fn items(&self) -> usize {
        self.queries.len()
    }

    fn size(&self) -> usize {
        self.keys.len()
    }

    fn inputs(&self) -> Vec<&[u8]> {
        vec![cast_slice(&self.queries), cast_slice(&self.keys)]
    }

    #[inline(always)]
    fn plain(&self, first: usize, output: &mut [u32]) {
        for (slot, &item) in output.iter_mut().zip(&self.queries[first..]) {
            *slot = search(item, &self.keys);
        }
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<u32>> {
        let (queries, kernel) = (context.upload(&self.queries)?, Search::new(context, &self.keys));
        Ok(move |output: &mut Buffer<u32>| kernel.map(&queries, output))
    }
}
