//! Particles that push each other apart. A spatial hash finds each one's neighbours.

use glam::{IVec2, Vec2};
use std::process::ExitCode;
use twinkernel::{algorithms, prelude::*, random::Rng};
use twinkernel_examples::{Result, progress};

/// The box has so many cells along each side, and a push reaches across one.
const SIDE: i32 = 128;
const PIXELS: u32 = 768;

#[gpu]
#[derive(Clone, Copy)]
struct Particle {
    position: Vec2,
    velocity: Vec2,
}

/// Two blobs that are about to collide.
#[gpu_kernel]
fn place(index: u32) -> Particle {
    let (mut random, side) =
        (Rng::new(1, index.into()), if index.is_multiple_of(2) { 1.0 } else { -1.0 });
    let offset = Vec2::new(random.normal_f32(), random.normal_f32()) * 9.0;
    let position = Vec2::new(64.0 - 26.0 * side, 64.0 - 6.0 * side) + offset;
    Particle { position, velocity: Vec2::new(0.2 * side, 0.0) }
}

fn cell_at(position: Vec2) -> IVec2 {
    position.as_ivec2().clamp(IVec2::ZERO, IVec2::splat(SIDE - 1))
}

#[gpu_kernel]
fn cell_of(particle: Particle) -> u32 {
    let cell = cell_at(particle.position);
    (cell.y * SIDE + cell.x) as u32
}

fn push(own: Particle, others: &[Particle]) -> Vec2 {
    let away = others.iter().map(|other| own.position - other.position);
    away.map(|away| away * (1.0 - away.length()).max(0.0)).sum()
}

/// `all` is sorted by cell, and `starts` says where each cell's particles begin.
#[gpu_kernel]
fn advance(own: Particle, all: &[Particle], starts: &[u32]) -> Particle {
    let (cell, mut force) = (cell_at(own.position), Vec2::ZERO);
    for row in (cell.y - 1).max(0)..(cell.y + 2).min(SIDE) {
        let start = |column: i32| starts[(row * SIDE + column.clamp(0, SIDE)) as usize] as usize;
        force += push(own, &all[start(cell.x - 1)..start(cell.x + 2)]);
    }
    moved(own, force)
}

fn moved(own: Particle, force: Vec2) -> Particle {
    let velocity = own.velocity * 0.995 + force * 0.004;
    Particle { position: own.position + velocity, velocity }
}

fn main() -> ExitCode {
    let about =
        "Lets two blobs collide, checks a step against all pairs, and writes particles.png.";
    twinkernel_examples::run(about, [("PARTICLES", 100_000), ("STEPS", 150)], simulate)
}

fn simulate([count, steps]: [u32; 2]) -> Result<()> {
    let (context, len, bar) = (ComputeContext::new()?, count as usize, progress(steps));
    let (mut now, mut next, mut cells) =
        (context.zeros(len)?, context.zeros(len)?, context.zeros(len)?);
    let [counts, starts] = [(); 2].map(|()| context.zeros((SIDE * SIDE + 1) as usize));
    let (mut counts, mut starts) = (counts?, starts?);
    Place::new(&context).map(0..count, &mut next)?;
    for _ in bar.wrap_iter(0..steps) {
        std::mem::swap(&mut now, &mut next);
        CellOf::new(&context).map(&now, &mut cells)?;
        algorithms::sort_by_key(&mut cells, &mut now)?;
        algorithms::histogram(&cells, 0, 1, &mut counts)?;
        algorithms::exclusive_scan(&counts, &mut starts)?;
        Advance::new(&context, &now, &starts).map(&now, &mut next)?;
    }
    let (before, after) = (now.read().wait()?, next.read().wait()?);
    bar.finish_and_clear();

    let error = |at: usize| {
        moved(before[at], push(before[at], &before)).velocity.distance(after[at].velocity)
    };
    let error = (0..len).step_by(len.div_ceil(100)).map(error).fold(0.0, f32::max);
    println!("device  {}", context.device());
    println!(
        "check   {steps} steps of {count} particles; against all pairs, the last is off by {error:.1e}"
    );
    draw(&after).save("particles.png")?;
    println!("wrote   particles.png");
    if error < 1e-4 { Ok(()) } else { Err("the hash has missed a neighbour".into()) }
}

/// Those that move right are red, and the others blue.
fn draw(particles: &[Particle]) -> image::RgbImage {
    let mut picture = image::RgbImage::new(PIXELS, PIXELS);
    for Particle { position, velocity } in particles {
        let at = (position * PIXELS as f32 / SIDE as f32).floor().as_ivec2();
        if let Some(pixel) = picture.get_pixel_mut_checked(at.x as u32, at.y as u32) {
            pixel.0 = if velocity.x > 0.0 { [255, 140, 60] } else { [70, 160, 255] };
        }
    }
    picture
}
