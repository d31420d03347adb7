//! A picture to grade when the user names none: a sunset behind hills, over a lake.

use crate::grade::mix;
use twinkernel::prelude::*;

/// The lake's edge, as a share of the picture's height from the top.
const SHORE: f32 = 0.66;

/// The colour of the pixel at `index`, row by row.
#[gpu_kernel]
pub fn sunset(index: u32, #[uniform] width: u32, #[uniform] height: u32) -> [u8; 3] {
    let x = (index % width) as f32 / height as f32;
    let y = (index / width) as f32 / height as f32;
    let colour = if y < SHORE {
        landscape(x, y)
    } else {
        let depth = y - SHORE;
        let ripple = (9.0 / (depth + 0.04) + 6.0 * x).sin() * depth * 0.05;
        blend(landscape(x + ripple, SHORE - depth), [0.05, 0.12, 0.2], 0.2 + depth)
    };
    colour.map(|channel| (channel * 255.0) as u8)
}

fn landscape(x: f32, y: f32) -> [f32; 3] {
    let sky = blend([0.16, 0.27, 0.52], [0.98, 0.62, 0.4], y / 0.55);
    let from_sun = ((x - 0.95).powi(2) + (y - 0.38).powi(2)).sqrt();
    let glow = 0.8 * (-7.0 * from_sun).exp() + (0.05 - from_sun).max(0.0) * 300.0;
    let mut colour = blend(sky, [1.0, 0.95, 0.8], glow);
    for ridge in 0..4 {
        let nearness = ridge as f32;
        let along = x * (3.0 + nearness) + 2.4 * nearness;
        let outline =
            0.035 * along.sin() + 0.014 * (2.7 * along).sin() + 0.004 * (9.1 * along).sin();
        let below_top = y - (0.45 + 0.052 * nearness + outline);
        let hill = blend([0.6, 0.42, 0.48], [0.07, 0.1, 0.15], nearness / 3.0);
        colour = blend(colour, hill, below_top * 700.0);
    }
    colour
}

fn blend(from: [f32; 3], to: [f32; 3], share: f32) -> [f32; 3] {
    [0, 1, 2].map(|channel| mix(from[channel], to[channel], share.clamp(0.0, 1.0)))
}
