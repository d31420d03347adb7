//! The kernel.

use std::f64::consts::TAU;
use twinkernel::prelude::*;

#[gpu]
#[derive(Clone, Copy)]
pub enum Kind {
    Call,
    Put,
}

/// A European option.
#[gpu]
#[derive(Clone, Copy)]
pub struct Contract {
    pub kind: Kind,
    pub spot: f64,
    pub strike: f64,
    pub years: f64,
    pub rate: f64,
    pub volatility: f64,
}

/// The chance that a standard normal variable is below `x`, from the integral's power series.
fn normal_below(x: f64) -> f64 {
    let x = x.clamp(-8.5, 8.5);
    let (mut sum, mut term, mut divisor) = (0.0, x, 1.0);
    while term.abs() > 1e-17 * f64::abs(sum) {
        sum += term;
        divisor += 2.0;
        term *= x * x / divisor;
    }
    0.5 + sum * (-0.5 * x * x).exp() / TAU.sqrt()
}

/// A failed assertion fails its own row, on any device.
#[gpu_kernel]
pub fn black_scholes(contract: Contract) -> f64 {
    let Contract { kind, spot, strike, years, rate, volatility } = contract;
    assert!(spot > 0.0, "`spot` must be above 0");
    assert!(strike > 0.0, "`strike` must be above 0");
    assert!(years >= 0.0, "`years` must not be negative");
    assert!(volatility >= 0.0, "`volatility` must not be negative");

    let sign = match kind {
        Kind::Call => 1.0,
        Kind::Put => -1.0,
    };
    let discounted = strike * (-rate * years).exp();
    let spread = volatility * years.sqrt();
    let price = if spread > 0.0 {
        let d = (spot / discounted).ln() / spread + 0.5 * spread;
        sign * (spot * normal_below(sign * d) - discounted * normal_below(sign * (d - spread)))
    } else {
        sign * (spot - discounted)
    };
    assert!(price.is_finite(), "the numbers are too large to give a price");
    if price > 0.0 { price } else { 0.0 }
}
