//! The compiler behind twinkernel's attributes.

pub mod analysis;
pub mod cpu;
pub mod expand;
pub mod gpu;
pub mod optimise;
pub mod signature;
