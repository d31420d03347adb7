//! One step of a bitonic sort, in which each key meets the one `distance` away.

use super::prelude::*;

/// Runs of this many keys go up and down in turn.
const RUN: usize = 128;
const DISTANCE: usize = 32;

fn exchanged(keys: &[u32], own: usize, run: usize, distance: usize) -> u32 {
    let (key, other) = (keys[own], keys[own ^ distance]);
    if (own & run == 0) == (own & distance == 0) { key.min(other) } else { key.max(other) }
}

#[gpu_kernel(workgroup_size(256))]
fn bitonic_step(t: Thread, run: usize, distance: usize, keys: &[u32], merged: &mut [u32]) {
    merged[t.index()] = exchanged(keys, t.index(), run, distance);
}

pub struct Data {
    keys: Vec<u32>,
    run: usize,
    distance: usize,
}

impl Workload for Data {
    type Output = u32;

    const CPU_TARGET: Target = Target::AtLeast(0.9);

    fn new(scale: Scale) -> Self {
        Self { keys: random(1, scale.items(1 << 22), |r| r.random()), run: RUN, distance: DISTANCE }
    }

    fn extent(&self) -> Extent {
        Extent::of(self.keys.len(), "items")
    }

    fn rayon(&self, output: &mut [u32]) {
        output.par_iter_mut().enumerate().for_each(|(own, out)| {
            *out = exchanged(&self.keys, own, self.run, self.distance);
        });
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<u32>> {
        let (keys, kernel) = (context.upload(&self.keys)?, BitonicStep::new(context));
        Ok(move |output: &mut Buffer<u32>| {
            kernel.launch(keys.len(), self.run, self.distance, &keys, output)
        })
    }

    fn source() -> KernelSource {
        BitonicStep::source()
    }

    fn wgsl(&self) -> Shader<'_> {
        Shader {
            code: include_str!("bitonic_step.wgsl"),
            size: [self.keys.len() as u32, self.run as u32, self.distance as u32, 0],
            inputs: vec![cast_slice(&self.keys)],
            dispatch: map(self.keys.len()),
        }
    }
}
