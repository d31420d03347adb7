//! The inputs of the workloads that run on a square grid.

use crate::bench::{Scale, random};
use crate::comparison::Extent;
use crate::raw_gpu::{Shader, tiles};
use rand::Rng as _;

/// Random matrices or images of one size, row by row.
pub struct Squares<const N: usize> {
    pub side: usize,
    pub values: [Vec<f32>; N],
}

impl Squares<1> {
    pub fn image(scale: Scale) -> Self {
        let side = scale.side(2048, 2);
        Self { side, values: [random(1, side * side, |r| r.random())] }
    }
}

impl Squares<2> {
    pub fn factors(scale: Scale, default_side: usize) -> Self {
        let side = scale.side(default_side, 3);
        let matrix = |seed| random(seed, side * side, |r| r.random_range(-1.0..1.0));
        Self { side, values: [1, 2].map(matrix) }
    }
}

impl<const N: usize> Squares<N> {
    pub fn extent(&self) -> Extent {
        Extent { size: format!("{}²", self.side), output_len: self.side * self.side }
    }

    /// One thread for each element, with the squares as its inputs.
    pub fn shader(&self, code: &'static str) -> Shader<'_> {
        Shader {
            code,
            size: [self.side as u32, 0, 0, 0],
            inputs: self.values.iter().map(|values| bytemuck::cast_slice(values)).collect(),
            dispatch: tiles(self.side),
        }
    }
}
