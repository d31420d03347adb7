//! Generates programs over the whole kernel language, for the differential fuzzer.
//!
//! `twinkernel_tests::differential` runs them, and the binary of this package drives both.

mod batch;
mod generator;
mod program;
mod shrink;

pub use batch::Batch;
pub use program::Program;
pub use shrink::shrink;

/// The source of the module `program_<seed>`.
pub fn program(seed: u32) -> String {
    Program::new(seed).source()
}
