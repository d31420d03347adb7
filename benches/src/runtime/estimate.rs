//! `estimated_execution_time` beside the measured time of `execute_batch`.
//!
//! Each estimate is taken before its size has run, from warm-up batches of other sizes.

use crate::bench::{Bench, random};
use crate::error::Result;
use crate::report::{Baseline, Row, Target};
use crate::results::check;
use crate::timing::repeated;
use crate::workloads::gelu::{Gelu, gelu};
use rand::Rng as _;
use twinkernel::GpuKernel;

const WARM_UP_SIZES: [usize; 3] = [300, 30_000, 3_000_000];
const WARM_UP_ROUNDS: usize = 10;

pub fn run(bench: &mut Bench) -> Result<()> {
    let inputs = random(1, bench.scale.items(10_000_000), |r| r.random_range(-4.0..4.0));
    let sizes = (3..=7).map(|power| 10usize.pow(power)).filter(|&size| size <= inputs.len());
    for context in bench.contexts() {
        let kernel = Gelu::new(&context);
        for size in WARM_UP_SIZES {
            let inputs = &inputs[..size.min(inputs.len())];
            let expected: Vec<_> = inputs.iter().map(|&x| gelu(x)).collect();
            for _ in 0..WARM_UP_ROUNDS {
                check("the kernel", &kernel.execute_batch(inputs).wait()?, &expected, 1e-4, 0.0)?;
            }
        }
        let estimates = sizes.clone().map(|size| (size, kernel.estimated_execution_time(size)));
        for (size, time) in estimates.collect::<Vec<_>>() {
            let mut batch =
                repeated(|| Ok(kernel.execute_batch(&inputs[..size]).wait().map(drop)?));
            let [ours] = bench.timer.medians([&mut batch])?;
            let baseline =
                Some(Baseline { name: "its estimate", time, target: Target::Within(2.0) });
            let size = format!("{size} items");
            bench.report.add(Row { size, device: context.device(), ours, baseline });
        }
    }
    Ok(())
}
