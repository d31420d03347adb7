//! Facts about a program that both generators and the diagnostics use.

mod effects;
mod flow;
mod scopes;
mod sources;
#[cfg(test)]
mod tests;
mod uniformity;

pub use effects::Effects;
pub use scopes::Scopes;
pub use uniformity::{Divergence, Uniformity, divergent_barriers};
