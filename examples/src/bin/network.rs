//! A network with one hidden layer learns to tell a ring from its inside and outside.

use std::process::ExitCode;
use twinkernel::algorithms::{Matmul, matmul_with, reduce_columns};
use twinkernel::{fuse, prelude::*, random::Rng};
use twinkernel_examples::{Result, progress};

const HIDDEN: usize = 32;
const RATE: f32 = 0.5;

#[gpu_kernel]
fn normal(index: usize, #[uniform] seed: u64, #[uniform] spread: f32) -> f32 {
    Rng::new(seed, index as u64).normal_f32() * spread
}

#[gpu_kernel]
fn label([x, y]: [f32; 2]) -> f32 {
    f32::from((0.7..1.6).contains(&x.hypot(y)))
}

#[gpu_kernel]
fn activate(index: usize, sum: f32, biases: &[f32]) -> f32 {
    (sum + biases[index % HIDDEN]).tanh()
}

/// The gradient of the cross-entropy by a sample's score.
#[gpu_kernel]
fn miss(score: f32, label: f32) -> f32 {
    1.0 / (1.0 + (-score).exp()) - label
}

#[gpu_kernel]
fn is_right(miss: f32) -> u32 {
    (miss.abs() < 0.5).into()
}

/// Takes a gradient back through `tanh`.
#[gpu_kernel]
fn back(gradient: f32, activation: f32) -> f32 {
    gradient * (1.0 - activation * activation)
}

#[gpu_kernel]
fn descend(weight: f32, gradient: f32, #[uniform] rate: f32) -> f32 {
    weight - rate * gradient
}

#[gpu_kernel]
fn add(a: f32, b: f32) -> f32 {
    a + b
}

fn main() -> ExitCode {
    let about = "Trains a small network by gradient descent, and checks that it has learned.";
    twinkernel_examples::run(about, [("SAMPLES", 4096), ("STEPS", 600)], train)
}

fn train([samples, steps]: [u32; 2]) -> Result<()> {
    let (context, n, bar) = (&ComputeContext::new()?, samples as usize, progress(steps));
    let random = |len, seed, spread| {
        let mut values = context.zeros(len)?;
        Normal::new(context, seed, spread).map(0..len, &mut values).map(|()| values)
    };
    let (points, mut labels) = (random(2 * n, 1, 1.0)?.cast()?, context.zeros(n)?);
    Label::new(context).map(&points, &mut labels)?;
    let inputs = points.cast::<f32>()?;

    let mut weights =
        [random(2 * HIDDEN, 2, 2.0)?, random(HIDDEN, 3, 2.0)?, context.zeros(HIDDEN)?];
    let mut gradients =
        [context.zeros(2 * HIDDEN)?, context.zeros(HIDDEN)?, context.zeros(HIDDEN)?];
    let (mut hidden, mut hidden_misses) = (context.zeros(n * HIDDEN)?, context.zeros(n * HIDDEN)?);
    let (mut scores, mut misses) = (context.zeros(n)?, context.zeros(n)?);
    for _ in bar.wrap_iter(0..steps) {
        let ([first, biases, second], [by_first, by_biases, by_second]) =
            (&weights, &mut gradients);
        matmul_with(Matmul::new([n, 2, HIDDEN]), &inputs, first, &mut hidden)?;
        Activate::new(context, biases).map((0..n * HIDDEN, InPlace), &mut hidden)?;
        matmul_with(Matmul::new([n, HIDDEN, 1]), &hidden, second, &mut scores)?;
        Miss::new(context).map((&scores, &labels), &mut misses)?;

        let over_samples = |rows, columns| Matmul::new([rows, n, columns]).with_transposed_a(true);
        matmul_with(over_samples(HIDDEN, 1), &hidden, &misses, by_second)?;
        matmul_with(Matmul::new([n, 1, HIDDEN]), &misses, second, &mut hidden_misses)?;
        Back::new(context).map((InPlace, &hidden), &mut hidden_misses)?;
        matmul_with(over_samples(2, HIDDEN), &inputs, &hidden_misses, by_first)?;
        reduce_columns(HIDDEN, &hidden_misses, 0.0, &Add::new(context), by_biases)?;
        for (weights, gradients) in weights.iter_mut().zip(&gradients) {
            Descend::new(context, RATE / n as f32).map((InPlace, gradients), weights)?;
        }
    }
    let mut right = context.zeros(1)?;
    fuse(Miss::new(context), IsRight::new(context)).map_sum((&scores, &labels), &mut right)?;
    let share = f64::from(right.read().wait()?[0]) / f64::from(samples);
    bar.finish_and_clear();
    println!("device  {}", context.device());
    println!("right   {:.1}% of {samples} samples after {steps} steps", 100.0 * share);
    if share >= 0.9 { Ok(()) } else { Err("it has not learned; try more steps".into()) }
}
