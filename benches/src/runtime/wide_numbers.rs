//! What 64 bits cost: the same arithmetic as in 32, on a device that may lack them.

use crate::bench::Bench;
use crate::error::Result;
use crate::report::{Baseline, Row, Target};
use crate::timing::repeated;
use std::time::Duration;
use twinkernel::{ComputeContext, GpuKernel, gpu_kernel};

const ITEMS: usize = 1 << 16;
const ROUNDS: u32 = 64;

#[gpu_kernel]
fn mix_u32(seed: u32) -> u32 {
    (0..ROUNDS).fold(seed, |x, _| (x ^ x >> 15).wrapping_mul(0x9e37_79b9).wrapping_add(1))
}

#[gpu_kernel]
fn mix_u64(seed: u32) -> u32 {
    let round = |x: u64, _| (x ^ x >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1);
    ((0..ROUNDS).fold(seed.into(), round) >> 32) as u32
}

#[gpu_kernel]
fn settle_f32(seed: u32) -> u32 {
    (0..ROUNDS).fold(seed as f32, |x, _| x * 0.5 + 1.25) as u32
}

#[gpu_kernel]
fn settle_f64(seed: u32) -> u32 {
    (0..ROUNDS).fold(f64::from(seed), |x, _| x * 0.5 + 1.25) as u32
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let seeds = Vec::from_iter(0..bench.scale.items(ITEMS) as u32);
    for context in bench.contexts() {
        let integers = [
            time(bench, &context, &seeds, MixU64::new, mix_u64)?,
            time(bench, &context, &seeds, MixU32::new, mix_u32)?,
        ];
        let floats = [
            time(bench, &context, &seeds, SettleF64::new, settle_f64)?,
            time(bench, &context, &seeds, SettleF32::new, settle_f32)?,
        ];
        for ([wide, name], [ours, time]) in [(["u64", "u32"], integers), (["f64", "f32"], floats)] {
            let baseline = Some(Baseline { name, time, target: Target::None });
            let size = format!("{} {wide}", seeds.len());
            bench.report.add(Row { size, device: context.device(), ours, baseline });
        }
    }
    Ok(())
}

fn time<K: GpuKernel<u32, u32>>(
    bench: &Bench,
    context: &ComputeContext,
    seeds: &[u32],
    new: fn(&ComputeContext) -> K,
    plain: fn(u32) -> u32,
) -> Result<Duration> {
    let kernel = new(context);
    if !kernel.execute_batch(seeds).wait()?.into_iter().eq(seeds.iter().copied().map(plain)) {
        return Err("a result is wrong".into());
    }
    let mut job = repeated(|| Ok(kernel.execute_batch(seeds).wait().map(drop)?));
    Ok(bench.timer.medians([&mut job])?[0])
}
