//! Random numbers for kernels. Each item seeds its own generator, so no state is shared.

use std::f32::consts::TAU;

/// A counter that passes through an integer hash.
pub struct Random(u32);

impl Random {
    pub fn new(seed: u32) -> Self {
        Self(hash(seed))
    }

    /// Between 0 and 1, and never either.
    pub fn uniform(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9);
        ((hash(self.0) >> 9) as f32 + 0.5) / (1 << 23) as f32
    }

    /// Two independent standard normal numbers, by the Box-Muller transform.
    pub fn normals(&mut self) -> [f32; 2] {
        let radius = (-2.0 * self.uniform().ln()).sqrt();
        let (sin, cos) = (TAU * self.uniform()).sin_cos();
        [radius * cos, radius * sin]
    }
}

/// The finaliser of MurmurHash3.
fn hash(x: u32) -> u32 {
    let x = (x ^ (x >> 16)).wrapping_mul(0x85eb_ca6b);
    let x = (x ^ (x >> 13)).wrapping_mul(0xc2b2_ae35);
    x ^ (x >> 16)
}
