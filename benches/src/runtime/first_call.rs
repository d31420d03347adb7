//! The time from a new kernel value to its first result, which on a GPU includes the driver's
//! compiler. It can be measured once in a process, and a driver's disk cache may shorten it.

use crate::bench::Bench;
use crate::error::Result;
use crate::report::Row;
use crate::results::check;
use std::time::Instant;
use twinkernel::prelude::*;

/// No other benchmark runs it.
#[gpu_kernel]
fn softplus(x: f32) -> f32 {
    (1.0 + x.exp()).ln()
}

pub fn run(bench: &mut Bench) -> Result<()> {
    for context in bench.contexts() {
        let started = Instant::now();
        let result = Softplus::new(&context).execute(0.5).wait()?;
        let ours = started.elapsed();
        check("the kernel", &[result], &[softplus(0.5)], 1e-6, 0.0)?;
        let size = "1 item".to_owned();
        bench.report.add(Row { size, device: context.device(), ours, baseline: None });
    }
    Ok(())
}
