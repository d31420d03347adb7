//! Solves Poisson's equation on a square. Vectors and scalars stay on the device, and the host
//! reads only the residual, every few steps.

use std::{process::ExitCode, time::Instant};
use twinkernel::{algorithms, prelude::*};
use twinkernel_examples::Result;

const STEPS_PER_CHECK: usize = 25;
const TOLERANCE: f32 = 1e-5;

/// The answer, from which the right-hand side is made.
#[gpu_kernel]
fn answer(cell: usize, #[uniform] side: usize) -> f32 {
    let [x, y] = [cell % side, cell / side].map(|at| (at + 1) as f32 / (side + 1) as f32);
    (3.0 * std::f32::consts::PI * x * x).sin() * 4.0 * y * (1.0 - y)
}

/// The five-point stencil, with zeros all round.
#[gpu_kernel]
fn laplacian(t: Thread, field: &[f32], out: &mut [f32]) {
    let (id, side, cell) = (t.global_id(), t.global_size().x, t.index());
    let left = if id.x > 0 { field[cell - 1] } else { 0.0 };
    let right = if id.x + 1 < side { field[cell + 1] } else { 0.0 };
    let above = if id.y > 0 { field[cell - side] } else { 0.0 };
    let below = if id.y + 1 < side { field[cell + side] } else { 0.0 };
    out[cell] = 4.0 * field[cell] - left - right - above - below;
}

#[gpu_kernel]
fn product(x: f32, y: f32) -> f32 {
    x * y
}

/// `x + sign * ratio * y`, where the ratio is that of two numbers on the device.
#[gpu_kernel]
fn add_scaled(x: f32, y: f32, #[uniform] sign: f32, above: &[f32], below: &[f32]) -> f32 {
    if below[0] == 0.0 { x } else { x + sign * (above[0] / below[0]) * y }
}

#[gpu_kernel]
fn distance(x: f32, y: f32) -> f32 {
    (x - y).abs()
}

fn main() -> ExitCode {
    let about = "Solves Poisson's equation by conjugate gradients, and checks the solution.";
    twinkernel_examples::run(about, [("SIDE", 512)], |[side]| solve(side as usize))
}

fn solve(side: usize) -> Result<()> {
    let (context, started) = (&ComputeContext::new()?, Instant::now());
    let (stencil, dot) = (Laplacian::new(context), Product::new(context));
    let (field, scalar) = (|| context.zeros::<f32>(side * side), || context.zeros::<f32>(1));
    let (mut exact, mut x, mut residual) = (field()?, field()?, field()?);
    let (mut direction, mut bent) = (field()?, field()?);
    let (mut square, mut next_square, mut curvature) = (scalar()?, scalar()?, scalar()?);
    Answer::new(context, side).map(0..side * side, &mut exact)?;
    stencil.launch([side, side], &exact, &mut residual)?;
    direction.copy_from(&residual)?;
    dot.map_sum((&residual, &residual), &mut square)?;

    println!("device  {}\n\n  step   residual", context.device());
    let first = square.read().wait()?[0];
    for step in 1..=STEPS_PER_CHECK * (side + 1) {
        stencil.launch([side, side], &direction, &mut bent)?;
        dot.map_sum((&direction, &bent), &mut curvature)?;
        AddScaled::new(context, 1.0, &square, &curvature).map((InPlace, &direction), &mut x)?;
        AddScaled::new(context, -1.0, &square, &curvature).map((InPlace, &bent), &mut residual)?;
        dot.map_sum((&residual, &residual), &mut next_square)?;
        AddScaled::new(context, 1.0, &next_square, &square)
            .map((&residual, InPlace), &mut direction)?;
        std::mem::swap(&mut square, &mut next_square);
        if step % STEPS_PER_CHECK == 0 {
            let left = (square.read().wait()?[0] / first).sqrt();
            if step % (4 * STEPS_PER_CHECK) == 0 || left < TOLERANCE {
                println!("{step:6}   {left:.2e}");
            }
            if left < TOLERANCE {
                break;
            }
        }
    }

    Distance::new(context).map((InPlace, &exact), &mut x)?;
    algorithms::max(&x, &mut square)?;
    let worst = square.read().wait()?[0];
    println!(
        "\n{} unknowns in {:.2?}; the largest error is {worst:.1e}",
        side * side,
        started.elapsed()
    );
    if worst < 1e-2 { Ok(()) } else { Err("that is not the solution".into()) }
}
