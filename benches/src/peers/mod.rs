//! Runs a kernel on the CPU beside its strongest peers: ISPC, and a plain loop that is built for
//! this processor.

mod ispc;
pub mod jobs;

use crate::bench::{Bench, Scale};
use crate::comparison::{Launch, checked_launch};
use crate::error::Result;
use crate::report::{Baseline, Row, Target};
use crate::results::{Output, check};
use crate::timing::repeated;
use bytemuck::Zeroable;
use fearless_simd::dispatch;
use rayon::prelude::*;
use std::hint::black_box;
use twinkernel::{__private::best_level, ComputeContext};

const PLAIN_TARGET: Target = Target::AtLeast(1.0 / 1.1);
const ISPC_TARGET: Target = Target::AtLeast(1.0 / 1.5);
const PARTS_PER_THREAD: usize = 8;

/// The inputs of a job, and three ways to do it.
pub trait Job: Sync {
    type Output: Output + Send;

    /// It exports `run(first, end, size, output, inputs..)`, with `int`s for the first three.
    const ISPC: &str;
    /// The error allowed in a float, relative to the larger of its size and 1.
    const TOLERANCE: f32 = 0.0;

    fn new(scale: Scale) -> Self;

    fn items(&self) -> usize;

    /// The one number that the ISPC takes.
    fn size(&self) -> usize {
        0
    }

    /// The peers get whole rows of so many items.
    fn row(&self) -> usize {
        256
    }

    fn inputs(&self) -> Vec<&[u8]>;

    /// The plain function's results from item `first` on. It must be inlined, to be built for this
    /// processor.
    fn plain(&self, first: usize, output: &mut [Self::Output]);

    /// Uploads the inputs.
    fn twinkernel(&self, context: &ComputeContext)
    -> twinkernel::Result<impl Launch<Self::Output>>;
}

pub fn compare<J: Job>(bench: &mut Bench) -> Result<()> {
    let Some(context) = bench.cpu.clone() else { return Ok(()) };
    let job = &J::new(bench.scale);
    let mut expected = vec![J::Output::zeroed(); job.items()];
    in_parts(job, &mut expected, |first, part| plain_loop(job, first, part));
    let mut ours =
        checked_launch(job.twinkernel(&context)?, &context, &expected, (J::TOLERANCE, 0.0))?;
    let mut race = |bench: &mut Bench, name, target, peer: &Peer<'_, J::Output>| -> Result<()> {
        let mut output = vec![J::Output::zeroed(); expected.len()];
        in_parts(job, &mut output, peer);
        check(name, &output, &expected, J::TOLERANCE, 0.0)?;
        let mut theirs = repeated(|| {
            in_parts(job, black_box(&mut output), peer);
            Ok(())
        });
        let [ours, time] = bench.timer.medians([&mut ours, &mut theirs])?;
        let (size, baseline) = (format!("{} items", job.items()), Baseline { name, time, target });
        bench.report.add(Row { size, device: context.device(), ours, baseline: Some(baseline) });
        Ok(())
    };
    race(bench, "plain loop", PLAIN_TARGET, &|first, part| plain_loop(job, first, part))?;

    let (inputs, mut output, mut best) = (job.inputs(), expected.clone(), None);
    for build in ispc::builds(J::ISPC)? {
        let run = |first, part: &mut _| build.run(first, job.size(), part, &inputs);
        let time = bench.timer.glance(&mut || in_parts(job, &mut output, run));
        if best.as_ref().is_none_or(|(least, _)| time < *least) {
            best = Some((time, build));
        }
    }
    let Some((_, build)) = best else { return Ok(()) };
    race(bench, "ISPC", ISPC_TARGET, &|first, part| build.run(first, job.size(), part, &inputs))
}

/// Fills a part of the output, given its first item.
type Peer<'a, T> = dyn Fn(usize, &mut [T]) + Sync + 'a;

fn in_parts<J: Job>(
    job: &J,
    output: &mut [J::Output],
    peer: impl Fn(usize, &mut [J::Output]) + Sync,
) {
    let parts = rayon::current_num_threads() * PARTS_PER_THREAD;
    let len = output.len().div_ceil(parts).next_multiple_of(job.row());
    output.par_chunks_mut(len).enumerate().for_each(|(part, output)| peer(part * len, output));
}

fn plain_loop<J: Job>(job: &J, first: usize, output: &mut [J::Output]) {
    dispatch!(best_level(), _ => job.plain(first, output));
}
