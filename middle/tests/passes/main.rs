//! Tests of the passes. Their kernels are Rust text, or IR from a seeded generator.

mod dependence;
mod generate;
mod large;
mod narrow;
mod random;
mod runs;
mod shader_shape;
mod snapshots;
mod stages;
mod survival;
mod wide;
