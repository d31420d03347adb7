//! The compiler behind twinkernel's attributes.

pub mod analysis;
mod attribute;
pub mod cpu;
mod definitions;
pub mod expand;
pub mod gpu;
mod infer;
mod limits;
mod link;
mod lower;
mod macros;
pub mod optimise;
mod problem;
pub mod signature;
mod solve;
pub mod text;
mod ty;
mod typed;

pub use attribute::{gpu, gpu_kernel, link};
