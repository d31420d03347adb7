//! The price of a European call option: a logarithm, a root and three exponentials an item.

use super::prelude::*;

pub const RATE: f32 = 0.02;
pub const VOLATILITY: f32 = 0.3;

/// The normal distribution's integral, by a polynomial that is good to 7 digits.
fn cumulative_normal(x: f32) -> f32 {
    let k = 1.0 / (1.0 + 0.231_641_9 * x.abs());
    let series = k
        * (0.319_381_54
            + k * (-0.356_563_78 + k * (1.781_477_9 + k * (-1.821_255_9 + k * 1.330_274_5))));
    let tail = 0.398_942_3 * (-0.5 * x * x).exp() * series;
    if x > 0.0 { 1.0 - tail } else { tail }
}

#[gpu_kernel]
pub fn black_scholes(
    spot: f32,
    strike: f32,
    years: f32,
    #[uniform] rate: f32,
    #[uniform] volatility: f32,
) -> f32 {
    let spread = volatility * years.sqrt();
    let d1 = ((spot / strike).ln() + (rate + 0.5 * volatility * volatility) * years) / spread;
    let d2 = d1 - spread;
    spot * cumulative_normal(d1) - strike * (-rate * years).exp() * cumulative_normal(d2)
}

pub struct Data {
    spot: Vec<f32>,
    strike: Vec<f32>,
    years: Vec<f32>,
}

impl Workload for Data {
    type Output = f32;

    const CPU_TARGET: Target = Target::AtLeast(3.0);
    const TOLERANCE: f32 = 1e-4;

    fn new(scale: Scale) -> Self {
        let len = scale.items(1 << 21);
        Self {
            spot: random(1, len, |r| r.random_range(5.0..30.0)),
            strike: random(2, len, |r| r.random_range(1.0..100.0)),
            years: random(3, len, |r| r.random_range(0.25..10.0)),
        }
    }

    fn extent(&self) -> Extent {
        Extent::of(self.spot.len(), "items")
    }

    fn rayon(&self, output: &mut [f32]) {
        let items = (output, &self.spot, &self.strike, &self.years).into_par_iter();
        items.for_each(|(out, &spot, &strike, &years)| {
            *out = black_scholes(spot, strike, years, RATE, VOLATILITY);
        });
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<f32>> {
        let spot = context.upload(&self.spot)?;
        let strike = context.upload(&self.strike)?;
        let years = context.upload(&self.years)?;
        let kernel = BlackScholes::new(context, RATE, VOLATILITY);
        Ok(move |output: &mut Buffer<f32>| kernel.map((&spot, &strike, &years), output))
    }

    fn source() -> KernelSource {
        BlackScholes::source()
    }

    fn wgsl(&self) -> Shader<'_> {
        Shader {
            code: include_str!("black_scholes.wgsl"),
            size: [self.spot.len() as u32, RATE.to_bits(), VOLATILITY.to_bits(), 0],
            inputs: vec![cast_slice(&self.spot), cast_slice(&self.strike), cast_slice(&self.years)],
            dispatch: map(self.spot.len()),
        }
    }
}
