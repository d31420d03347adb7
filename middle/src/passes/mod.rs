//! Rewrites from the core IR to the core IR.

mod optimise;

pub use optimise::optimise;
