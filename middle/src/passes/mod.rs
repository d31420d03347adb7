//! Rewrites from the core IR to the core IR. [`Pipeline`] gives their order.

mod approximate;
mod endless;
mod faults;
mod inline;
mod nesting;
mod optimise;
mod pipeline;
mod reconverge;
mod serialise;
mod wrap;

pub use faults::Faults;
pub use pipeline::{GpuProgram, Pass, Pipeline};
pub use wrap::wrap_overflow;
