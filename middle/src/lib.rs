//! The middle end of twinkernel: all that happens to a kernel between its core IR and a target.
//!
//! It knows nothing of Rust's syntax, so the attribute uses it at build time and the runtime at run
//! time. This crate is an internal part of `twinkernel` and has no stable API.

pub mod analysis;
pub mod builder;
#[cfg(feature = "c")]
pub mod c;
pub mod compose;
pub mod edit;
mod error;
pub mod passes;
#[cfg(feature = "wgsl")]
pub mod wgsl;

pub use error::InternalError;
