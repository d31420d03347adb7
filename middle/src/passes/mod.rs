//! Rewrites from the core IR to the core IR. [`Pipeline`] gives their order.

mod approximate;
mod endless;
mod faults;
mod inline;
mod large;
mod light;
mod messages;
mod nesting;
mod open;
mod optimise;
mod pipeline;
mod reconverge;
mod runs;
mod serialise;
mod share;
mod wide;
mod wrap;

pub use endless::Patience;
pub use faults::Faults;
pub use large::{MOST_SMALL_SCALARS, is_large};
pub use light::LIGHT_ITEMS;
pub use messages::{label_printing_threads, trap_nans};
pub use pipeline::{GpuProgram, Pass, Pipeline};
pub use runs::{RUN_LANES, RunProgram};
pub use wide::WideTypes;
pub use wrap::wrap_overflow;
