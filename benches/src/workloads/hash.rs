//! An integer hash, which rustc vectorises by itself too.

use super::prelude::*;

#[gpu_kernel]
fn hash(key: u32) -> u32 {
    let mut mixed = key.wrapping_add(0x9e37_79b9);
    mixed = (mixed ^ (mixed >> 16)).wrapping_mul(0x85eb_ca6b);
    mixed = (mixed ^ (mixed >> 13)).wrapping_mul(0xc2b2_ae35);
    mixed ^ (mixed >> 16)
}

pub struct Data {
    keys: Vec<u32>,
}

impl Workload for Data {
    type Output = u32;

    const CPU_TARGET: Target = Target::AtLeast(0.9);

    fn new(scale: Scale) -> Self {
        Self { keys: random(1, scale.items(1 << 23), |r| r.random()) }
    }

    fn extent(&self) -> Extent {
        Extent::of(self.keys.len(), "items")
    }

    fn rayon(&self, output: &mut [u32]) {
        (output, &self.keys).into_par_iter().for_each(|(out, &key)| *out = hash(key));
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<u32>> {
        let (keys, kernel) = (context.upload(&self.keys)?, Hash::new(context));
        Ok(move |output: &mut Buffer<u32>| kernel.map(&keys, output))
    }

    fn source() -> KernelSource {
        Hash::source()
    }

    fn wgsl(&self) -> Shader<'_> {
        Shader {
            code: include_str!("hash.wgsl"),
            size: [self.keys.len() as u32, 0, 0, 0],
            inputs: vec![cast_slice(&self.keys)],
            dispatch: map(self.keys.len()),
        }
    }
}
