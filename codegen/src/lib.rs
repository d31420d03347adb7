//! The compiler behind twinkernel's attributes.
//!
//! Programs depend on `twinkernel`. This crate is for a build script that wants a kernel's WGSL,
//! which [`to_wgsl`] gives.

#![warn(missing_docs)]

mod attribute;
mod cpu;
mod definitions;
mod expand;
mod infer;
mod lex;
mod limits;
mod link;
mod lower;
mod macros;
#[cfg(test)]
mod manual;
mod problem;
mod signature;
mod solve;
mod text;
mod ty;
mod typed;

pub use text::{Diagnostic, Error, to_wgsl};

/// What the other crates of twinkernel reach. None of it is stable.
#[doc(hidden)]
pub mod __private {
    pub use crate::attribute::{gpu, gpu_kernel, link};
    pub use crate::text::{CompiledText, compile as compile_text};
}
