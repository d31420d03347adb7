//! The passes for what a kernel says: its printing, the values in its panics, and the NaN check.

mod nan;
mod padding;
mod sink;

pub use nan::{remove_provenance, trap_nans};
pub use padding::label_printing_threads;
pub use sink::sink_values;
