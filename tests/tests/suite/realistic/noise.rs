//! Procedural noise.

use twinkernel_tests::prelude::*;

#[gpu]
fn hash(cell: &[i32], seed: u32) -> u32 {
    let mixed = cell.iter().fold(seed, |state, coordinate| {
        (state ^ coordinate.cast_unsigned()).wrapping_mul(0x9E37_79B1).rotate_left(13)
    });
    (mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B)
}

#[gpu]
fn unit(bits: u32) -> f32 {
    (bits >> 8) as f32 / (1 << 24) as f32
}

#[gpu]
const PERMUTATION: [u8; 32] = {
    let mut table = [0; 32];
    let mut i = 0;
    while i < table.len() {
        table[i] = ((i * (2 * i + 7) + 11) % 32) as u8;
        i += 1;
    }
    table
};

#[gpu_kernel]
fn perlin(x: f64, y: f64) -> f64 {
    let fade = |t: f64| t * t * t * (t * (6.0 * t - 15.0) + 10.0);
    let lerp = |a, b, t: f64| a + (b - a) * t;
    let shuffle = |i: i32| i32::from(PERMUTATION[i.rem_euclid(32) as usize]);
    let (column, row) = (x.floor() as i32, y.floor() as i32);
    let (u, v) = (x - x.floor(), y - y.floor());
    let corner = |i: i32, j: i32| {
        let (dx, dy) = (u - i as f64, v - j as f64);
        match shuffle(shuffle(column + i) + row + j) & 3 {
            0 => dx + dy,
            1 => dy - dx,
            2 => dx - dy,
            _ => -dx - dy,
        }
    };
    let bottom = lerp(corner(0, 0), corner(1, 0), fade(u));
    let top = lerp(corner(0, 1), corner(1, 1), fade(u));
    lerp(bottom, top, fade(v))
}

#[test]
fn perlin_matches() {
    let inputs = random(150, |rng| (rng.random_range(-50.0..50.0), rng.random_range(-50.0..50.0)));
    Check::ulps(256).or_within(1e-9).run(Perlin::new, perlin, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
enum Metric {
    Euclidean,
    Manhattan,
    Chebyshev,
}

/// The distances to the two nearest feature points.
#[gpu_kernel]
fn worley(point: [f32; 2], metric: Metric, seed: u32) -> [f32; 2] {
    let [column, row] = point.map(|p| p.floor() as i32);
    let mut nearest = [f32::MAX; 2];
    for (i, j) in (-1..=1).flat_map(|i| (-1..=1).map(move |j| (column + i, row + j))) {
        let bits = hash(&[i, j], seed);
        let dx = i as f32 + unit(bits) - point[0];
        let dy = j as f32 + unit(bits.swap_bytes()) - point[1];
        let distance = match metric {
            Metric::Euclidean => dx.hypot(dy),
            Metric::Manhattan => dx.abs() + dy.abs(),
            Metric::Chebyshev => dx.abs().max(dy.abs()),
        };
        if distance < nearest[0] {
            nearest = [distance, nearest[0]];
        } else if distance < nearest[1] {
            nearest[1] = distance;
        }
    }
    nearest
}

#[test]
fn worley_matches() {
    let metrics = [Metric::Euclidean, Metric::Manhattan, Metric::Chebyshev];
    let inputs = random(120, |rng| {
        let point = [rng.random_range(-20.0..20.0), rng.random_range(-20.0..20.0)];
        (point, metrics[rng.random_range(0..3)], rng.random())
    });
    Check::ulps(256).or_within(1e-4).run(Worley::new, worley, &inputs);
}

#[gpu]
mod source {
    pub trait Noise {
        fn sample(&self, x: f64, y: f64) -> f64;

        fn ridged(self) -> Ridged<Self>
        where
            Self: Sized,
        {
            Ridged(self)
        }
    }

    pub struct Gradient;

    impl Noise for Gradient {
        fn sample(&self, x: f64, y: f64) -> f64 {
            super::perlin(x, y)
        }
    }

    pub struct Ridged<N>(N);

    impl<N: Noise> Noise for Ridged<N> {
        fn sample(&self, x: f64, y: f64) -> f64 {
            (1.0 - self.0.sample(x, y).abs()).powi(2)
        }
    }

    pub struct Fractal<N> {
        pub source: N,
        pub octaves: u32,
    }

    impl<N: Noise> Noise for Fractal<N> {
        fn sample(&self, x: f64, y: f64) -> f64 {
            let (mut sum, mut weight) = (0.0, 0.0);
            for octave in 0..self.octaves {
                let frequency = f64::from(2u32.pow(octave));
                sum += self.source.sample(x * frequency, y * frequency) / frequency;
                weight += 1.0 / frequency;
            }
            sum / weight
        }
    }
}
use source::{Fractal, Gradient, Noise};

#[gpu_kernel]
fn terrain_height(x: f64, y: f64, octaves: u32) -> f64 {
    let hills = Fractal { source: Gradient, octaves: 2 };
    let mountains = Fractal { source: Gradient.ridged(), octaves };
    let land = hills.sample(x * 0.1, y * 0.1);
    if land < 0.0 {
        return 200.0 * land;
    }
    let warp = 0.4 * hills.sample(x + 5.2, y + 1.3);
    land * (100.0 + 1500.0 * mountains.sample(x + warp, y - warp))
}

#[test]
fn terrain_height_matches() {
    let inputs = random(100, |rng| {
        (rng.random_range(-40.0..40.0), rng.random_range(-40.0..40.0), rng.random_range(1..6))
    });
    Check::ulps(256).or_within(1e-7).run(TerrainHeight::new, terrain_height, &inputs);
}

#[gpu_kernel]
fn simplex(x: f32, y: f32, #[uniform] seed: u32) -> f32 {
    const SKEW: f32 = 0.366_025_4;
    const UNSKEW: f32 = (3.0 - 1.732_050_8) / 6.0;
    let skew = (x + y) * SKEW;
    let (i, j) = ((x + skew).floor(), (y + skew).floor());
    let unskew = (i + j) * UNSKEW;
    let (x0, y0) = (x - i + unskew, y - j + unskew);
    let middle = if x0 > y0 { (1, 0) } else { (0, 1) };
    let mut total = 0.0;
    for &(di, dj) in &[(0, 0), middle, (1, 1)] {
        let offset = (di + dj) as f32 * UNSKEW;
        let (dx, dy) = (x0 - di as f32 + offset, y0 - dj as f32 + offset);
        let falloff = 0.5 - dx * dx - dy * dy;
        if falloff > 0.0 {
            let degrees = 360.0 * unit(hash(&[i as i32 + di, j as i32 + dj], seed));
            let (sin, cos) = degrees.to_radians().sin_cos();
            total += falloff.powi(4) * (cos * dx + sin * dy);
        }
    }
    99.0 * total
}

#[test]
fn simplex_matches() {
    let inputs = random(150, |rng| (rng.random_range(-6.0..6.0), rng.random_range(-6.0..6.0)));
    Check::ulps(256).or_within(1e-4).run(
        |context| Simplex::new(context, 7),
        |x, y| simplex(x, y, 7),
        &inputs,
    );
}

/// A skyline by midpoint displacement, scaled to lie between 0 and 1.
#[gpu_kernel]
fn skyline(seed: u32, roughness: f32) -> [f32; 33] {
    let mut heights = [0.0; 33];
    let mut amplitude = 1.0;
    for level in (0..(heights.len() - 1).ilog2()).rev() {
        let half = 1 << level;
        for i in (half..heights.len()).step_by(2 * half) {
            let jitter = unit(hash(&[i as i32], seed)) - 0.5;
            heights[i] = (heights[i - half] + heights[i + half]) / 2.0 + amplitude * jitter;
        }
        amplitude *= roughness;
    }
    let low = heights.iter().copied().fold(f32::INFINITY, f32::min);
    let high = heights.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    heights.map(|height| (height - low) / (high - low))
}

#[test]
fn skyline_matches() {
    let inputs = random(60, |rng| (rng.random(), rng.random_range(0.4..0.8)));
    Check::ulps(256).or_within(1e-4).run(Skyline::new, skyline, &inputs);
}
