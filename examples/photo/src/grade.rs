//! A colour grade in Oklab, where lightness and colour can be changed one at a time.

use twinkernel::prelude::*;

/// How to change a picture.
#[gpu]
#[derive(Clone, Copy)]
pub struct Look {
    /// From 0, no change, to 1, a full S-curve.
    pub contrast: f32,
    /// What each colour's distance from grey is multiplied by.
    pub saturation: f32,
    /// Added to Oklab's two colour axes in the shadows.
    pub shadow_tint: [f32; 2],
    /// Added to them in the highlights.
    pub highlight_tint: [f32; 2],
}

pub const TEAL_AND_ORANGE: Look = Look {
    contrast: 0.35,
    saturation: 1.15,
    shadow_tint: [-0.03, -0.035],
    highlight_tint: [0.02, 0.05],
};

/// Grades one 8-bit RGBA pixel.
#[gpu_kernel]
pub fn grade_8(pixel: [u8; 4], #[uniform] look: Look) -> [u8; 4] {
    let [r, g, b, alpha] = pixel;
    let [r, g, b] = grade([r as f32, g as f32, b as f32], 255.0, look);
    [r as u8, g as u8, b as u8, alpha]
}

/// Grades one 16-bit RGBA pixel.
#[gpu_kernel]
pub fn grade_16(pixel: [u16; 4], #[uniform] look: Look) -> [u16; 4] {
    let [r, g, b, alpha] = pixel;
    let [r, g, b] = grade([r as f32, g as f32, b as f32], 65535.0, look);
    [r as u16, g as u16, b as u16, alpha]
}

/// Takes and gives sRGB channels from 0 to `white`.
fn grade(colour: [f32; 3], white: f32, look: Look) -> [f32; 3] {
    let linear = colour.map(|channel| decode_srgb(channel / white));
    let [lightness, a, b] =
        multiply(CONES_TO_OKLAB, multiply(RGB_TO_CONES, linear).map(|c| c.cbrt()));

    let curve = lightness * lightness * (3.0 - 2.0 * lightness);
    let lightness = mix(lightness, curve, look.contrast);
    // Black and white stay neutral.
    let strength = 4.0 * lightness * (1.0 - lightness);
    let tint =
        |axis: usize| strength * mix(look.shadow_tint[axis], look.highlight_tint[axis], lightness);
    let graded = [lightness, a * look.saturation + tint(0), b * look.saturation + tint(1)];

    let linear = multiply(CONES_TO_RGB, multiply(OKLAB_TO_CONES, graded).map(|c| c * c * c));
    linear.map(|channel| (encode_srgb(channel) * white).round())
}

fn decode_srgb(channel: f32) -> f32 {
    if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
}

fn encode_srgb(light: f32) -> f32 {
    let light = light.clamp(0.0, 1.0);
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

pub fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

fn multiply(matrix: [[f32; 3]; 3], vector: [f32; 3]) -> [f32; 3] {
    matrix.map(|row| row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2])
}

// The matrices that define Björn Ottosson's Oklab.
const RGB_TO_CONES: [[f32; 3]; 3] = [
    [0.412_221_5, 0.536_332_5, 0.051_445_99],
    [0.211_903_5, 0.680_699_5, 0.107_397],
    [0.088_302_46, 0.281_718_8, 0.629_978_7],
];
const CONES_TO_OKLAB: [[f32; 3]; 3] = [
    [0.210_454_3, 0.793_617_8, -0.004_072_047],
    [1.977_998_5, -2.428_592_2, 0.450_593_7],
    [0.025_904_04, 0.782_771_8, -0.808_675_8],
];
const OKLAB_TO_CONES: [[f32; 3]; 3] = [
    [1.0, 0.396_337_8, 0.215_803_8],
    [1.0, -0.105_561_3, -0.063_854_17],
    [1.0, -0.089_484_18, -1.291_485_5],
];
const CONES_TO_RGB: [[f32; 3]; 3] = [
    [4.076_741_7, -3.307_711_6, 0.230_969_9],
    [-1.268_438, 2.609_757_4, -0.341_319_4],
    [-0.004_196_086, -0.703_418_6, 1.707_614_7],
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_neutral_look_changes_nothing() {
        let neutral = Look {
            contrast: 0.0,
            saturation: 1.0,
            shadow_tint: [0.0; 2],
            highlight_tint: [0.0; 2],
        };
        for pixel in [[0, 0, 0, 0], [255; 4], [255, 0, 0, 9], [1, 200, 30, 255], [12, 7, 250, 1]] {
            assert_eq!(grade_8(pixel, neutral), pixel);
        }
    }
}
