//! A histogram of bytes. Each workgroup counts a block in shared memory, and adds that up once.

use super::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

const BYTES_PER_THREAD: usize = 64;

#[gpu_kernel(workgroup_size(256))]
fn histogram(t: Thread, bytes: &[u8], bins: &[AtomicU32], #[shared] counts: &[AtomicU32; 256]) {
    let first = t.group_index() * 256 * BYTES_PER_THREAD + t.local_index();
    for round in 0..BYTES_PER_THREAD {
        if let Some(&byte) = bytes.get(first + round * 256) {
            counts[byte as usize].fetch_add(1, Relaxed);
        }
    }
    t.barrier();
    let bin = t.local_index();
    bins[bin].fetch_add(counts[bin].load(Relaxed), Relaxed);
}

pub struct Data {
    bytes: Vec<u8>,
    threads: usize,
}

impl Workload for Data {
    type Output = u32;

    const CPU_TARGET: Target = Target::AtLeast(0.9);

    fn new(scale: Scale) -> Self {
        let len = scale.items(1 << 24);
        let threads = len.div_ceil(BYTES_PER_THREAD).next_multiple_of(256);
        Self { bytes: random(1, len, |r| r.random()), threads }
    }

    fn extent(&self) -> Extent {
        Extent { size: format!("{} bytes", self.bytes.len()), output_len: 256 }
    }

    fn rayon(&self, output: &mut [u32]) {
        let count = |block: &[u8]| {
            let mut counts = [0; 256];
            for &byte in block {
                counts[usize::from(byte)] += 1;
            }
            counts
        };
        let add = |a: [u32; 256], b: [u32; 256]| std::array::from_fn(|bin| a[bin] + b[bin]);
        output.copy_from_slice(&self.bytes.par_chunks(1 << 16).map(count).reduce(|| [0; 256], add));
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<u32>> {
        let (bytes, kernel) = (context.upload(&self.bytes)?, Histogram::new(context));
        Ok(move |output: &mut Buffer<u32>| kernel.launch(self.threads, &bytes, output))
    }

    fn source() -> KernelSource {
        Histogram::source()
    }

    fn wgsl(&self) -> Shader<'_> {
        Shader {
            code: include_str!("histogram.wgsl"),
            size: [self.bytes.len() as u32, 0, 0, 0],
            inputs: vec![&self.bytes],
            dispatch: linear(self.threads),
        }
    }
}
