//! `execute_batch_into`: values go up, through a kernel and down again.

use super::{Double, double, double_by_hand, doubling};
use crate::bench::Bench;
use crate::error::Result;
use crate::raw_gpu::{RawGpu, RawKernel};
use crate::report::{Baseline, Row, Target};
use crate::results::check;
use crate::timing::repeated;
use rayon::prelude::*;
use twinkernel::ComputeContext;
use wgpu::{BufferUsages as Usage, MapMode};

/// Bytes that one thread copies at a time.
const BLOCK: usize = 1 << 20;

pub fn round_trip(bench: &mut Bench) -> Result<()> {
    run(bench, 256, Target::None, Target::AtLeast(1.0 / 1.25))
}

pub fn large_batch(bench: &mut Bench) -> Result<()> {
    run(bench, bench.scale.items(1 << 23), Target::AtLeast(0.9), Target::AtLeast(1.0 / 1.5))
}

fn run(bench: &mut Bench, len: usize, cpu_target: Target, gpu_target: Target) -> Result<()> {
    let (inputs, expected) = doubling(len);
    let size = || format!("{} KiB", size_of_val(&inputs[..]) >> 10);
    let mut outputs = vec![0.0; len];
    if let Some(context) = &bench.cpu {
        let mut rayon = repeated(|| {
            (&mut outputs, &inputs).into_par_iter().for_each(|(out, &x)| *out = double(x));
            Ok(())
        });
        let mut ours = batches(context, &inputs, &expected)?;
        let [ours, time] = bench.timer.medians([&mut ours, &mut rayon])?;
        let baseline = Some(Baseline { name: "rayon", time, target: cpu_target });
        bench.report.add(Row { size: size(), device: context.device(), ours, baseline });
    }
    if let Some(context) = &bench.native {
        let [ours] = bench.timer.medians([&mut batches(context, &inputs, &expected)?])?;
        bench.report.add(Row { size: size(), device: context.device(), ours, baseline: None });
    }
    if let Some(gpu) = &bench.gpu {
        let careful = Careful::new(&gpu.raw, len)?;
        outputs.fill(0.0);
        careful.run(&inputs, &mut outputs)?;
        check("plain wgpu", &outputs, &expected, 0.0, 0.0)?;
        let mut careful = repeated(|| careful.run(&inputs, &mut outputs));
        let mut ours = batches(&gpu.context, &inputs, &expected)?;
        let [ours, time] = bench.timer.medians([&mut ours, &mut careful])?;
        let baseline = Some(Baseline { name: "careful wgpu", time, target: gpu_target });
        bench.report.add(Row { size: size(), device: gpu.context.device(), ours, baseline });
    }
    Ok(())
}

fn batches(
    context: &ComputeContext,
    inputs: &[f32],
    expected: &[f32],
) -> Result<impl FnMut(u32) -> Result<()>> {
    let (kernel, mut outputs) = (Double::new(context), vec![0.0; inputs.len()]);
    kernel.execute_batch_into(inputs, &mut outputs).wait()?;
    check("the kernel", &outputs, expected, 0.0, 0.0)?;
    Ok(repeated(move || Ok(kernel.execute_batch_into(inputs, &mut outputs).wait()?)))
}

/// Plain wgpu with kept staging buffers, copies on all cores, and polling.
struct Careful<'a> {
    gpu: &'a RawGpu,
    kernel: RawKernel<'a>,
    up: wgpu::Buffer,
    down: wgpu::Buffer,
}

impl<'a> Careful<'a> {
    fn new(gpu: &'a RawGpu, len: usize) -> Result<Self> {
        let kernel = gpu.prepare(&double_by_hand(&vec![0.0; len]), len * size_of::<f32>())?;
        let up = gpu.buffer(kernel.output.size(), Usage::MAP_WRITE | Usage::COPY_SRC);
        let down = gpu.buffer(kernel.output.size(), Usage::MAP_READ | Usage::COPY_DST);
        up.map_async(MapMode::Write, .., drop);
        gpu.wait()?;
        Ok(Self { gpu, kernel, up, down })
    }

    fn run(&self, inputs: &[f32], outputs: &mut [f32]) -> Result<()> {
        let Self { gpu, kernel, up, down } = self;
        let blocks = bytemuck::cast_slice::<_, u8>(inputs).par_chunks(BLOCK).enumerate();
        blocks.try_for_each(|(index, block)| {
            let start = (index * BLOCK) as u64;
            let view = up.get_mapped_range_mut(start..start + block.len() as u64);
            view.map(|mut view| view.copy_from_slice(block))
        })?;
        up.unmap();

        let mut encoder = gpu.encoder();
        encoder.copy_buffer_to_buffer(up, 0, &kernel.inputs[0], 0, None);
        kernel.record(&mut encoder, 1);
        encoder.copy_buffer_to_buffer(&kernel.output, 0, down, 0, None);
        gpu.queue.submit([encoder.finish()]);
        up.map_async(MapMode::Write, .., drop);
        down.map_async(MapMode::Read, .., drop);
        gpu.wait()?;

        let view = down.get_mapped_range(..)?;
        let blocks = bytemuck::cast_slice_mut::<_, u8>(outputs).par_chunks_mut(BLOCK);
        blocks.zip(view.par_chunks(BLOCK)).for_each(|(to, from)| to.copy_from_slice(from));
        drop(view);
        down.unmap();
        Ok(())
    }
}
