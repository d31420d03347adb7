//! What `execute_batch_into` holds besides the caller's slices.
//!
//! A driver's memory is not on Rust's heap, so this reads the process's resident size from Linux.

use super::{Double, doubling};
use crate::bench::Bench;
use crate::error::Result;
use crate::report::Row;
use crate::results::check;
use std::{fs, time::Instant};
use twinkernel::{ComputeContext, GpuKernel};

const MOST_MEBIBYTES: u64 = 256;

/// Each row's size says how far the process has grown since before the first.
pub fn run(bench: &mut Bench) -> Result<()> {
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    let (inputs, expected) = doubling(10 * bench.scale.items(1 << 24));
    let mut outputs = vec![1.0; inputs.len()];
    for listed in bench.contexts() {
        let context = match listed.device().backend() {
            "CPU" => ComputeContext::cpu(),
            "CUDA" => ComputeContext::cuda()?,
            "OpenCL" => ComputeContext::opencl()?,
            _ => ComputeContext::gpu()?,
        };
        let kernel = Double::new(&context);
        kernel.warmup().wait()?;
        fs::write("/proc/self/clear_refs", "5")?;
        let before = peak_mebibytes()?;
        for len in [inputs.len() / 10, inputs.len()] {
            let started = Instant::now();
            kernel.execute_batch_into(&inputs[..len], &mut outputs[..len]).wait()?;
            let (ours, grown) = (started.elapsed(), peak_mebibytes()?.saturating_sub(before));
            check("the kernel", &outputs[..len], &expected[..len], 0.0, 0.0)?;
            let size = format!("{} MiB in {grown} MiB", size_of_val(&inputs[..len]) >> 20);
            let verdict = (format!("≤ {MOST_MEBIBYTES} MiB"), grown <= MOST_MEBIBYTES);
            let row = Row { size, device: context.device(), ours, baseline: None };
            bench.report.add_judged(row, Some(verdict));
        }
    }
    Ok(())
}

fn peak_mebibytes() -> Result<u64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    Ok(peak.ok_or("Linux gives no peak size")?.trim().parse::<u64>()? >> 10)
}
