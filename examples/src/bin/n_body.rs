//! Two galaxies pass through each other. Each step reads one buffer and writes the other.

use glam::{Quat, Vec3};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::{process::ExitCode, time::Instant};
use twinkernel::{prelude::*, random::Rng};
use twinkernel_examples::{Result, progress};

const SOFTENING: f32 = 0.003;
const DT: f32 = 0.01;
const PIXELS: usize = 768;

#[gpu]
#[derive(Clone, Copy)]
struct Body {
    position: Vec3,
    mass: f32,
    velocity: Vec3,
}

/// Even bodies are in one disc and odd ones in the other. The first of each is its heavy core.
#[gpu_kernel]
fn start(index: u32, #[uniform] count: u32) -> Body {
    let side = if index.is_multiple_of(2) { 1.0 } else { -1.0 };
    let (centre, drift) = (Vec3::new(1.5, 0.9, 0.0) * side, Vec3::new(-0.4, 0.02, 0.0) * side);
    if index < 2 {
        return Body { position: centre, mass: 1.0, velocity: drift };
    }
    let mut random = Rng::new(1, index.into());
    let radius = 0.15 + 0.65 * random.uniform_f32();
    let turn = Quat::from_rotation_x(0.35 + 0.35 * side)
        * Quat::from_rotation_z(std::f32::consts::TAU * random.uniform_f32());
    Body {
        position: centre + turn * Vec3::X * radius,
        mass: 0.1 / count as f32,
        velocity: drift + turn * Vec3::Y / radius.sqrt(),
    }
}

#[gpu_kernel]
fn advance(body: Body, all: &[Body]) -> Body {
    let pull = |other: &Body| {
        let offset = other.position - body.position;
        let nearness = (offset.length_squared() + SOFTENING).sqrt().recip();
        offset * (other.mass * nearness * nearness * nearness)
    };
    let velocity = body.velocity + all.iter().map(pull).sum::<Vec3>() * DT;
    Body { position: body.position + velocity * DT, velocity, ..body }
}

#[gpu_kernel]
fn spin(body: Body) -> Vec3 {
    body.position.cross(body.velocity) * body.mass
}

/// Each galaxy has its own colour, and each body is a small cross.
#[gpu_kernel]
fn draw(t: Thread, bodies: &[Body], channels: &[AtomicU32]) {
    let colour = if t.index().is_multiple_of(2) { [120, 70, 30] } else { [40, 80, 130] };
    let at = (bodies[t.index()].position.truncate() / 7.0 + 0.5) * PIXELS as f32;
    if at.min_element() >= 1.0 && at.max_element() < (PIXELS - 1) as f32 {
        let pixel = at.y as usize * PIXELS + at.x as usize;
        for pixel in [pixel, pixel, pixel - 1, pixel + 1, pixel - PIXELS, pixel + PIXELS] {
            for (channel, light) in channels[3 * pixel..].iter().zip(colour) {
                channel.fetch_add(light, Relaxed);
            }
        }
    }
}

fn main() -> ExitCode {
    let about = "Simulates two galaxies, checks their angular momentum, and writes galaxies.png.";
    twinkernel_examples::run(about, [("BODIES", 4096), ("STEPS", 560)], simulate)
}

fn simulate([count, steps]: [u32; 2]) -> Result<()> {
    let (context, started) = (&ComputeContext::new()?, Instant::now());
    let (mut bodies, mut next) = (context.zeros(count as usize)?, context.zeros(count as usize)?);
    Start::new(context, count).map(0..count, &mut bodies)?;
    let mut spins = context.zeros::<Vec3>(2)?;
    Spin::new(context).map_sum(&bodies, &mut spins.slice_mut(..1))?;

    let bar = progress(steps);
    for step in 0..steps {
        Advance::new(context, &bodies).map(&bodies, &mut next)?;
        std::mem::swap(&mut bodies, &mut next);
        if step % 16 == 0 {
            context.synchronize().wait()?;
            bar.set_position(step.into());
        }
    }
    Spin::new(context).map_sum(&bodies, &mut spins.slice_mut(1..))?;
    let mut channels = context.zeros(3 * PIXELS * PIXELS)?;
    Draw::new(context).launch(count, &bodies, &mut channels)?;
    let channels: Vec<_> = channels.read().wait()?.iter().map(|&sum| sum.min(255) as u8).collect();
    bar.finish_and_clear();

    let spins = spins.read().wait()?;
    let drift = spins[0].distance(spins[1]) / spins[0].length();
    println!("device  {}", context.device());
    println!("ran     {steps} steps of {count} bodies in {:.2?}", started.elapsed());
    println!("check   the angular momentum changed by {drift:.1e} of itself");
    image::save_buffer(
        "galaxies.png",
        &channels,
        PIXELS as _,
        PIXELS as _,
        image::ColorType::Rgb8,
    )?;
    println!("wrote   galaxies.png");
    if drift < 1e-3 { Ok(()) } else { Err("the angular momentum was not conserved".into()) }
}
