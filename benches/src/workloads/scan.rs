//! Prefix sums within each workgroup, by doubling: eight additions an item where one core needs one.

use super::prelude::*;

const BLOCK: usize = 256;

#[gpu_kernel(workgroup_size(BLOCK))]
fn scan(t: Thread, values: &[u32], sums: &mut [u32], #[shared] partial: &mut [u32; BLOCK]) {
    let own = t.local_index();
    let mut sum = values[t.index()];
    let mut reach = 1;
    while reach < BLOCK {
        partial[own] = sum;
        t.barrier();
        if own >= reach {
            sum += partial[own - reach];
        }
        t.barrier();
        reach *= 2;
    }
    sums[t.index()] = sum;
}

pub struct Data {
    values: Vec<u32>,
}

impl Workload for Data {
    type Output = u32;

    const CPU_TARGET: Target = Target::None;

    fn new(scale: Scale) -> Self {
        Self { values: random(1, scale.items(1 << 22), |r| r.random_range(0..1000)) }
    }

    fn extent(&self) -> Extent {
        Extent::of(self.values.len(), "items")
    }

    fn rayon(&self, output: &mut [u32]) {
        output.par_chunks_mut(BLOCK).zip(self.values.par_chunks(BLOCK)).for_each(
            |(sums, values)| {
                let mut sum = 0;
                for (out, value) in sums.iter_mut().zip(values) {
                    sum += value;
                    *out = sum;
                }
            },
        );
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<u32>> {
        let (values, kernel) = (context.upload(&self.values)?, Scan::new(context));
        Ok(move |output: &mut Buffer<u32>| kernel.launch(values.len(), &values, output))
    }

    fn source() -> KernelSource {
        Scan::source()
    }

    fn wgsl(&self) -> Shader<'_> {
        Shader {
            code: include_str!("scan.wgsl"),
            size: [self.values.len() as u32, 0, 0, 0],
            inputs: vec![cast_slice(&self.values)],
            dispatch: linear(self.values.len()),
        }
    }
}
