//! One kernel a file, with its rayon baseline, and its hand-written WGSL beside it.

pub mod bitonic_step;
pub mod black_scholes;
pub mod blur;
pub mod everyday;
pub mod gelu;
pub mod hash;
pub mod histogram;
pub mod mandelbrot;
pub mod n_body;
pub mod naive_matmul;
pub mod saxpy;
pub mod scan;
pub mod squares;
pub mod tiled_matmul;
pub mod transpose;

/// What a workload's file needs.
mod prelude {
    pub use super::squares::Squares;
    pub use crate::bench::{Scale, random};
    pub use crate::comparison::{Extent, Launch, Workload};
    pub use crate::raw_gpu::{Shader, linear, map};
    pub use crate::report::Target;
    pub use bytemuck::cast_slice;
    pub use rand::Rng as _;
    pub use rayon::prelude::*;
    pub use twinkernel::prelude::*;
    pub use twinkernel::{KernelSource, Result};
}
