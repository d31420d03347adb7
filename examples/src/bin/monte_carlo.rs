//! Prices options over a billion random paths, none of which is ever stored.

use std::{process::ExitCode, time::Instant};
use twinkernel::{prelude::*, random::Rng};
use twinkernel_examples::{Result, progress};

const SPOT: f32 = 100.0;
const STRIKE: f32 = 105.0;
const RATE: f32 = 0.05;
const VOLATILITY: f32 = 0.2;

/// The one-year call's price by the Black-Scholes formula.
const EXACT: f64 = 8.021_352;
/// Draws in one sum, which is read back to show progress.
const BATCH: u32 = 1 << 23;

/// The discounted payoff and its square. A draw is the mean of four paths: two, and their mirrors.
#[gpu_kernel]
fn payoff(draw: u32) -> [f32; 2] {
    let mut random = Rng::new(1, draw.into());
    let [first, second] = [random.normal_f32(), random.normal_f32()];
    let forward = SPOT * (RATE - VOLATILITY * VOLATILITY / 2.0).exp();
    let call = |growth: f32| (forward * growth - STRIKE).max(0.0);
    let growths = [first, second].map(|shock| (VOLATILITY * shock).exp());
    let total: f32 = growths.iter().map(|&growth| call(growth) + call(growth.recip())).sum();
    let mean = total / 4.0 * (-RATE).exp();
    [mean, mean * mean]
}

fn main() -> ExitCode {
    let about = "Prices a European call by simulation, and compares that with the formula.";
    twinkernel_examples::run(about, [("PATHS", 1_000_000_000)], |[paths]| price(paths.div_ceil(4)))
}

fn price(draws: u32) -> Result<()> {
    let context = ComputeContext::new()?;
    let (kernel, mut total) = (Payoff::new(&context), context.zeros(1)?);
    let (started, bar, mut sums) = (Instant::now(), progress(draws), [0.0; 2]);
    for first in (0..draws).step_by(BATCH as usize) {
        let batch = first..draws.min(first + BATCH);
        bar.set_position(first.into());
        kernel.map_sum(batch, &mut total)?;
        let [payoffs, squares] = total.read().wait()?[0].map(f64::from);
        sums = [sums[0] + payoffs, sums[1] + squares];
    }
    bar.finish_and_clear();

    let [price, mean_square] = sums.map(|sum| sum / f64::from(draws));
    let error = ((mean_square - price * price).max(0.0) / f64::from(draws)).sqrt();
    println!("device     {}", context.device());
    println!("paths      {} in {:.2?}", 4 * u64::from(draws), started.elapsed());
    println!("simulated  {price:.5} ± {error:.5}");
    println!("formula    {EXACT:.5}");
    if draws >= 100 && (price - EXACT).abs() > 5.0 * error {
        return Err("the two differ by more than five standard errors".into());
    }
    Ok(())
}
