//! Generates programs over the whole kernel language, for the differential fuzzer.
//!
//! `twinkernel_tests::differential` runs them, and the binary of this package drives both.

mod batch;
mod generator;

pub use batch::Batch;
pub use generator::program;
