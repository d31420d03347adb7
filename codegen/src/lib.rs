//! The compiler behind twinkernel's attributes.
//!
//! Programs depend on `twinkernel`. This crate is for a build script that wants a kernel's WGSL,
//! which [`to_wgsl`] gives.

#![warn(missing_docs)]

// The stages, in the order in which `driver` runs them.
mod signature;

mod source;

mod link;

mod typeck;

mod lower;

mod cpu;

mod expand;

// What runs the stages, and what they share.
mod cache;
mod driver;
mod hash;
mod host_width;
mod lex;
mod library;
mod limits;
mod problem;
#[cfg(test)]
mod tests;

pub use driver::text::{Diagnostic, Error, to_wgsl};

/// What the other crates of twinkernel reach. None of it is stable.
#[doc(hidden)]
pub mod __private {
    pub use crate::cpu::cpu_source;
    pub use crate::driver::attribute::{gpu, gpu_kernel, link};
    pub use crate::driver::text::{CompiledText, compile as compile_text, lower as lower_text};
    pub use crate::host_width::set_host_width;

    /// The part of the kernel library that the host has too.
    pub const RANDOM_NUMBERS: &str = include_str!("../library/random.rs");
}
