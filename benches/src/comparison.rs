//! Runs one kernel beside its baselines, once their results agree.

use crate::bench::{Bench, Scale};
use crate::error::Result;
use crate::export::export;
use crate::raw_gpu::Shader;
use crate::report::{Baseline, Row, Target};
use crate::results::{Output, check};
use crate::timing::repeated;
use bytemuck::Zeroable;
use std::hint::black_box;
use twinkernel::{Buffer, ComputeContext, KernelLanguage, KernelSource};

/// A kernel may take 1.10 times as long as hand-written WGSL with no checks.
const GPU_TARGET: Target = Target::AtLeast(1.0 / 1.1);

/// Queues a kernel that writes the given buffer, which starts as zeros.
pub trait Launch<T>: FnMut(&mut Buffer<T>) -> twinkernel::Result<()> {}

impl<T, F: FnMut(&mut Buffer<T>) -> twinkernel::Result<()>> Launch<T> for F {}

pub struct Extent {
    /// For the table.
    pub size: String,
    pub output_len: usize,
}

impl Extent {
    /// One result for each of so many things.
    pub fn of(count: usize, things: &str) -> Self {
        Self { size: format!("{count} {things}"), output_len: count }
    }
}

/// The inputs of a job, and three ways to do it.
pub trait Workload {
    type Output: Output;

    /// Against [`rayon`](Self::rayon).
    const CPU_TARGET: Target;
    /// The error allowed in a float, relative to the larger of its size and 1.
    const TOLERANCE: f32 = 0.0;
    /// The share of results that may be anything on a GPU, where fused arithmetic tips a branch.
    const GPU_STRAYS: f64 = 0.0;

    fn new(scale: Scale) -> Self;

    fn extent(&self) -> Extent;

    /// What a Rust programmer would write without twinkernel. The others must agree with it.
    fn rayon(&self, output: &mut [Self::Output]);

    /// Uploads the inputs.
    fn twinkernel(&self, context: &ComputeContext)
    -> twinkernel::Result<impl Launch<Self::Output>>;

    fn source() -> KernelSource;

    /// The kernel's algorithm, written by hand.
    fn wgsl(&self) -> Shader<'_>;
}

pub fn compare<W: Workload>(bench: &mut Bench) -> Result<()> {
    let workload = W::new(bench.scale);
    let Extent { size, output_len } = workload.extent();
    let mut expected = vec![W::Output::zeroed(); output_len];
    workload.rayon(&mut expected);
    if let Some(folder) = &bench.export {
        let folder = folder.join(bench.report.benchmark());
        export(&folder, &workload.wgsl(), &expected, (W::TOLERANCE, W::GPU_STRAYS))?;
        std::fs::write(
            folder.join("kernel.cu"),
            W::source().translate(KernelLanguage::Cuda)?.as_bytes(),
        )?;
    }

    if let Some(context) = &bench.cpu {
        let mut ours = checked_job(&workload, context, &expected, 0.0)?;
        let mut output = expected.clone();
        let mut rayon = repeated(|| {
            black_box(&workload).rayon(black_box(&mut output));
            Ok(())
        });
        let [ours, time] = bench.timer.medians([&mut ours, &mut rayon])?;
        let baseline = Some(Baseline { name: "rayon", time, target: W::CPU_TARGET });
        bench.report.add(Row { size: size.clone(), device: context.device(), ours, baseline });
    }
    if let Some(context) = &bench.native {
        let [ours] = bench.timer.medians([&mut checked_job(
            &workload,
            context,
            &expected,
            W::GPU_STRAYS,
        )?])?;
        bench.report.add(Row {
            size: size.clone(),
            device: context.device(),
            ours,
            baseline: None,
        });
    }
    if let Some(gpu) = &bench.gpu {
        let mut ours = checked_job(&workload, &gpu.context, &expected, W::GPU_STRAYS)?;
        let raw = gpu.raw.prepare(&workload.wgsl(), size_of_val(&expected[..]))?;
        raw.run(1)?;
        check("the hand-written WGSL", &raw.read()?, &expected, W::TOLERANCE, W::GPU_STRAYS)?;
        let [ours, time] = bench.timer.medians([&mut ours, &mut |repeats| raw.run(repeats)])?;
        let baseline = Some(Baseline { name: "WGSL by hand", time, target: GPU_TARGET });
        let device = gpu.context.device();
        bench.report.add(Row { size, device, ours, baseline });
    }
    Ok(())
}

fn checked_job<W: Workload>(
    workload: &W,
    context: &ComputeContext,
    expected: &[W::Output],
    strays: f64,
) -> Result<impl FnMut(u32) -> Result<()>> {
    checked_launch(workload.twinkernel(context)?, context, expected, (W::TOLERANCE, strays))
}

/// A job to time, once the launch has given the expected results.
pub fn checked_launch<T: Output>(
    mut launch: impl Launch<T>,
    context: &ComputeContext,
    expected: &[T],
    (tolerance, strays): (f32, f64),
) -> Result<impl FnMut(u32) -> Result<()>> {
    let mut output = context.zeros(expected.len())?;
    launch(&mut output)?;
    let name = format!("the kernel on {}", context.device());
    check(&name, &output.read().wait()?, expected, tolerance, strays)?;
    Ok(move |repeats| {
        (0..repeats).try_for_each(|_| launch(&mut output))?;
        Ok(context.synchronize().wait()?)
    })
}
