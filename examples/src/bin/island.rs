//! Draws an island with the published crate `fastnoise-lite`, which knows nothing of GPUs.

use fastnoise_lite::{FastNoiseLite, FractalType};
use std::process::ExitCode;
use twinkernel::prelude::*;
use twinkernel_examples::Result;

/// Each colour serves up to its height.
const BANDS: [(f32, [u8; 3]); 5] = [
    (-0.15, [20, 60, 120]),
    (0.0, [50, 120, 180]),
    (0.05, [220, 205, 150]),
    (0.4, [70, 140, 70]),
    (0.6, [120, 110, 100]),
];
const SNOW: [u8; 3] = [245; 3];

/// `x` and `y` go from -1 to 1.
fn height(x: f32, y: f32, seed: i32) -> f32 {
    let mut noise = FastNoiseLite::with_seed(seed);
    noise.set_fractal_type(Some(FractalType::FBm));
    noise.set_fractal_octaves(Some(7));
    noise.set_frequency(Some(1.2));
    0.5 * noise.get_noise_2d(x, y) + 0.55 - 1.1 * (x * x + y * y)
}

#[gpu_kernel]
fn paint(pixel: u32, #[uniform] side: u32, #[uniform] seed: i32) -> [u8; 3] {
    let [x, y] = [pixel % side, pixel / side].map(|at| 2.0 * at as f32 / side as f32 - 1.0);
    let height = height(x, y, seed);
    BANDS.iter().find(|(top, _)| height < *top).map_or(SNOW, |(_, colour)| *colour)
}

fn main() -> ExitCode {
    let about = "Draws an island, checks it against the plain function, and writes island.png.";
    twinkernel_examples::run(about, [("SIDE", 1024), ("SEED", 1)], draw)
}

fn draw([side, seed]: [u32; 2]) -> Result<()> {
    let (pixels, seed) = (side.checked_mul(side).ok_or("the picture is too large")?, seed as i32);
    let context = ComputeContext::new()?;
    let mut picture = context.zeros(pixels as usize)?;
    Paint::new(&context, side, seed).map(0..pixels, &mut picture)?;
    let picture = picture.read().wait()?;

    // A last bit can put a pixel into the next band, so a few may differ.
    let sample = (0..pixels).step_by(picture.len().div_ceil(5000));
    let count = sample.len();
    let same = sample.filter(|&at| picture[at as usize] == paint(at, side, seed)).count();
    println!("device  {}", context.device());
    println!("check   {same} of {count} pixels match the plain function's");
    image::save_buffer("island.png", picture.as_flattened(), side, side, image::ColorType::Rgb8)?;
    println!("wrote   island.png");
    if same * 100 >= count * 99 { Ok(()) } else { Err("too many differ".into()) }
}
