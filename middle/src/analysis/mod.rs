//! Facts about a program that the passes, the printers and the diagnostics use.

mod dependence;
mod divergence;
mod effects;
mod fences;
mod flow;
mod messages;
mod phase_inputs;
mod phases;
mod scopes;
mod sources;
#[cfg(test)]
mod tests;
mod uniformity;
mod usage;

pub use dependence::{has_reliant_checks, reliant_sites, steering_buffers};
pub use divergence::Divergence;
pub use effects::Effects;
pub use fences::buffer_fences;
pub use messages::{PanicBranch, has_hot_wide_values, record_words, writes_panic_records};
pub use phase_inputs::{Liveness, PhaseInputs, is_rematerialised};
pub use phases::{Phase, Phases, Watch};
pub use scopes::Scopes;
pub use uniformity::{Uniformity, divergent_barriers};
pub use usage::{add_only_memories, call_counts, inlined_sizes, loop_rounds, observes_workgroup};
