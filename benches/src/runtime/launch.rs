//! The cost of one queued launch, among many.

use super::{Double, double_by_hand, doubling};
use crate::bench::Bench;
use crate::error::Result;
use crate::export::export;
use crate::report::{Baseline, Row, Target};
use crate::results::check;
use twinkernel::ComputeContext;

pub fn run(bench: &mut Bench) -> Result<()> {
    let (inputs, expected) = doubling(256);
    let size = || format!("{} items", inputs.len());
    if let Some(folder) = &bench.export {
        export(&folder.join("launch"), &double_by_hand(&inputs), &expected, (0.0, 0.0))?;
    }
    for context in bench.cpu.iter().chain(&bench.native) {
        let [ours] = bench.timer.medians([&mut launches(context, &inputs, &expected)?])?;
        bench.report.add(Row { size: size(), device: context.device(), ours, baseline: None });
    }
    if let Some(gpu) = &bench.gpu {
        let raw = gpu.raw.prepare(&double_by_hand(&inputs), size_of_val(&expected[..]))?;
        raw.run(1)?;
        check("plain wgpu", &raw.read()?, &expected, 0.0, 0.0)?;
        let mut ours = launches(&gpu.context, &inputs, &expected)?;
        let [ours, time] = bench.timer.medians([&mut ours, &mut |repeats| raw.run(repeats)])?;
        let baseline = Some(Baseline { name: "one wgpu pass", time, target: Target::None });
        bench.report.add(Row { size: size(), device: gpu.context.device(), ours, baseline });
    }
    Ok(())
}

fn launches(
    context: &ComputeContext,
    inputs: &[f32],
    expected: &[f32],
) -> Result<impl FnMut(u32) -> Result<()>> {
    let (kernel, inputs) = (Double::new(context), context.upload(inputs)?);
    let mut output = context.zeros(inputs.len())?;
    kernel.map(&inputs, &mut output)?;
    check("the kernel", &output.read().wait()?, expected, 0.0, 0.0)?;
    Ok(move |repeats| {
        (0..repeats).try_for_each(|_| kernel.map(&inputs, &mut output))?;
        Ok(context.synchronize().wait()?)
    })
}
