//! What streaming costs: Black-Scholes through a pipeline, beside one `execute_batch`.

use crate::bench::Bench;
use crate::error::Result;
use crate::heap;
use crate::report::{Baseline, Row, Target};
use crate::results::check;
use crate::timing::repeated;
use crate::workloads::black_scholes::{BlackScholes, RATE, VOLATILITY, black_scholes};
use futures_util::{TryStreamExt, future, stream};
use std::hint::black_box;
use std::time::Instant;
use twinkernel::{GpuKernel, GpuPipeline};

const ITEMS: usize = 10_000_000;

fn option(index: usize) -> (f32, f32, f32) {
    let part = |shift: u32| f32::from((index >> shift) as u8);
    (5.0 + 0.1 * part(0), 1.0 + 0.4 * part(8), 0.25 + 0.04 * part(16))
}

pub fn throughput(bench: &mut Bench) -> Result<()> {
    let inputs = Vec::from_iter((0..bench.scale.items(ITEMS)).map(option));
    let price = |&(spot, strike, years)| black_scholes(spot, strike, years, RATE, VOLATILITY);
    let expected = Vec::from_iter(inputs.iter().map(price));
    for context in bench.contexts() {
        let kernel = BlackScholes::new(&context, RATE, VOLATILITY);
        let pipeline = GpuPipeline::new().add_kernel(kernel.clone()).build();
        let many = || pipeline.process_many(inputs.iter().copied()).wait();
        check("the pipeline", &many()?, &expected, 1e-4, 0.0)?;
        let mut ours = repeated(|| Ok(black_box(many()).map(drop)?));
        let mut batch = repeated(|| Ok(black_box(kernel.execute_batch(&inputs).wait()).map(drop)?));
        let [ours, time] = bench.timer.medians([&mut ours, &mut batch])?;
        let baseline = Some(Baseline { name: "execute_batch", time, target: Target::AtLeast(0.5) });
        let size = format!("{} items", inputs.len());
        bench.report.add(Row { size, device: context.device(), ours, baseline });
    }
    Ok(())
}

/// Each row's size says how far the heap grew. Ten times the items must not take more.
pub fn memory(bench: &mut Bench) -> Result<()> {
    for context in bench.contexts() {
        let kernel = BlackScholes::new(&context, RATE, VOLATILITY);
        kernel.warmup().wait()?;
        let pipeline = GpuPipeline::new().add_kernel(kernel).build();
        for len in [1, 10].map(|factor| factor * bench.scale.items(ITEMS)) {
            let started = Instant::now();
            let (count, peak) = heap::peak_during(|| {
                let prices = pipeline.process_stream(stream::iter((0..len).map(option)));
                pollster::block_on(prices.try_fold(0, |count, _| future::ok(count + 1)))
            });
            if count? != len {
                return Err("the stream lost or repeated items".into());
            }
            let size = format!("{len} items in {:.1} MiB", peak as f64 / f64::from(1 << 20));
            let ours = started.elapsed();
            bench.report.add(Row { size, device: context.device(), ours, baseline: None });
        }
    }
    Ok(())
}
