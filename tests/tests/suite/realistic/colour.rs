//! Colour spaces, blending and palettes.

use twinkernel_tests::prelude::*;

#[gpu]
mod pixel {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Rgb {
        pub r: u8,
        pub g: u8,
        pub b: u8,
    }

    impl Rgb {
        pub fn channels(&self) -> [u8; 3] {
            [self.r, self.g, self.b]
        }

        pub fn normalised(&self) -> [f32; 3] {
            self.channels().map(|channel| f32::from(channel) / 255.0)
        }
    }

    impl From<[u8; 3]> for Rgb {
        fn from([r, g, b]: [u8; 3]) -> Self {
            Self { r, g, b }
        }
    }
}

use pixel::Rgb;

fn colours(count: usize) -> Vec<Rgb> {
    random(count, |rng| Rgb::from(rng.random::<[u8; 3]>()))
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Hsl {
    /// In turns. Greys have none.
    hue: Option<f32>,
    saturation: f32,
    lightness: f32,
}

#[gpu_kernel]
fn rgb_to_hsl(colour: Rgb) -> Hsl {
    let channels @ [r, g, b] = colour.normalised();
    let max = channels.into_iter().fold(f32::MIN, f32::max);
    let min = channels.into_iter().fold(f32::MAX, f32::min);
    let (chroma, lightness) = (max - min, (max + min) / 2.0);
    if chroma < 1e-6 {
        return Hsl { hue: None, saturation: 0.0, lightness };
    }
    let sector = if colour.r >= colour.g.max(colour.b) {
        (g - b) / chroma + if colour.g < colour.b { 6.0 } else { 0.0 }
    } else if colour.g >= colour.b {
        (b - r) / chroma + 2.0
    } else {
        (r - g) / chroma + 4.0
    };
    let saturation = chroma / (1.0 - (2.0 * lightness - 1.0).abs());
    Hsl { hue: Some(sector / 6.0), saturation, lightness }
}

#[test]
fn rgb_to_hsl_matches() {
    let mut inputs = colours(120);
    inputs.extend([[0; 3], [128; 3], [255, 0, 0]].map(Rgb::from));
    Check::ulps(256).or_within(1e-4).run(RgbToHsl::new, rgb_to_hsl, &inputs);
}

#[gpu]
const RGB_TO_LMS: [[f32; 3]; 3] =
    [[0.41222, 0.53633, 0.05145], [0.2119, 0.6807, 0.1074], [0.0883, 0.28172, 0.62998]];
#[gpu]
const LMS_TO_LAB: [[f32; 3]; 3] =
    [[0.21045, 0.79362, -0.00407], [1.978, -2.42859, 0.45059], [0.0259, 0.78277, -0.80868]];

#[gpu]
fn decode_gamma(value: f32) -> f32 {
    match value {
        ..=0.04045 => value / 12.92,
        _ => ((value + 0.055) / 1.055).powf(2.4),
    }
}

#[gpu]
fn transform(matrix: &[[f32; 3]; 3], vector: [f32; 3]) -> [f32; 3] {
    matrix.map(|row| row.iter().zip(&vector).map(|(m, v)| m * v).sum())
}

#[gpu_kernel]
fn oklab_distance(first: Rgb, second: Rgb) -> f32 {
    let [a, b] = [first, second].map(|colour| {
        let cones = transform(&RGB_TO_LMS, colour.normalised().map(decode_gamma));
        transform(&LMS_TO_LAB, cones.map(f32::cbrt))
    });
    std::iter::zip(a, b).map(|(x, y)| (x - y).powi(2)).sum::<f32>().sqrt()
}

#[test]
fn oklab_distance_matches() {
    let inputs = pairs(&colours(10), &colours(11));
    Check::ulps(256).or_within(1e-4).run(OklabDistance::new, oklab_distance, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
enum BlendMode {
    Normal,
    Multiply,
    Screen,
    Overlay,
    Add,
    Difference,
}

#[gpu_kernel]
fn blend_layers(backdrop: Rgb, source_rgba: u32, mode: BlendMode) -> Rgb {
    fn scale(a: u8, b: u8) -> u8 {
        ((a as u16 * b as u16 + 127) / 255) as u8
    }

    let [source @ .., alpha] = source_rgba.to_be_bytes();
    let mut out = backdrop.channels();
    for (under, over) in out.iter_mut().zip(source) {
        let mixed = match mode {
            BlendMode::Normal => over,
            BlendMode::Multiply => scale(*under, over),
            BlendMode::Screen => !scale(!*under, !over),
            BlendMode::Overlay if *under < 128 => scale(*under * 2, over),
            BlendMode::Overlay => !scale(!*under * 2, !over),
            BlendMode::Add => under.saturating_add(over),
            BlendMode::Difference => under.abs_diff(over),
        };
        *under = scale(mixed, alpha).saturating_add(scale(*under, u8::MAX - alpha));
    }
    out.into()
}

#[test]
fn blend_layers_matches() {
    use BlendMode::*;
    let modes = [Normal, Multiply, Screen, Overlay, Add, Difference];
    let inputs = random(150, |rng| {
        (Rgb::from(rng.random::<[u8; 3]>()), rng.random(), modes[rng.random_range(0..modes.len())])
    });
    check(BlendLayers::new, blend_layers, &inputs);
}

/// Palette indices for a row, with each pixel's error carried into the next.
#[gpu_kernel]
fn dither_row(row: [Rgb; 8], palette: &[Rgb]) -> [u8; 8] {
    let mut error = [0i32; 3];
    row.map(|pixel| {
        let wanted: [i32; 3] =
            std::array::from_fn(|c| (pixel.channels()[c] as i32 + error[c]).clamp(0, 255));
        let (index, chosen) = palette
            .iter()
            .map(Rgb::channels)
            .enumerate()
            .min_by_key(|(_, entry)| {
                entry
                    .iter()
                    .zip(wanted)
                    .map(|(&have, want)| (have as i32 - want).pow(2))
                    .sum::<i32>()
            })
            .expect("the palette is empty");
        for (c, carried) in error.iter_mut().enumerate() {
            *carried = (wanted[c] - chosen[c] as i32) * 7 / 8;
        }
        index as u8
    })
}

#[test]
fn dither_row_matches() {
    let palette = colours(16);
    let inputs = random(60, |rng| rng.random::<[[u8; 3]; 8]>().map(Rgb::from));
    check(|context| DitherRow::new(context, &palette), |row| dither_row(row, &palette), &inputs);
}

#[gpu]
const HEAT_STOPS: &[(f32, [f32; 3])] = &[
    (0.0, [0.0, 0.0, 0.1]),
    (0.3, [0.45, 0.05, 0.5]),
    (0.65, [0.95, 0.35, 0.1]),
    (1.0, [1.0, 1.0, 0.75]),
];

#[gpu_kernel]
fn heat_map(value: f32, low: f32, high: f32) -> [f32; 3] {
    if value.is_nan() {
        return [0.5; 3];
    }
    let t = ((value - low) / (high - low)).max(0.0);
    for pair in HEAT_STOPS.windows(2) {
        if let &[(start, from), (end, to)] = pair
            && t < end
        {
            let mix = (t - start) / (end - start);
            return std::array::from_fn(|c| (to[c] - from[c]).mul_add(mix, from[c]));
        }
    }
    HEAT_STOPS.last().map_or([0.0; 3], |stop| stop.1)
}

#[test]
fn heat_map_matches() {
    let mut inputs =
        random(100, |rng| (rng.random_range(-20.0..50.0), -10.0, rng.random_range(20.0..45.0)));
    inputs.push((f32::NAN, 0.0, 1.0));
    Check::ulps(256).or_within(1e-4).run(HeatMap::new, heat_map, &inputs);
}
