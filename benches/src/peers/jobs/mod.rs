//! One kernel a file, written as users write them, with its ISPC beside it.

pub mod bilinear;
pub mod checksum;
pub mod collatz;
pub mod edit_distance;
pub mod haversine;
pub mod heat;
pub mod hue;
pub mod inverse;
pub mod lattice;
pub mod life;
pub mod luma;
pub mod median;
pub mod nearest;
pub mod neighbours;
pub mod newton;
pub mod search;
pub mod sobel;
pub mod softplus;
pub mod sparse;
pub mod splitmix;

/// What a job's file needs.
mod prelude {
    pub use crate::bench::{Scale, random};
    pub use crate::comparison::Launch;
    pub use crate::peers::Job;
    pub use bytemuck::cast_slice;
    pub use rand::Rng as _;
    pub use twinkernel::Result;
    pub use twinkernel::prelude::*;
}
