//! `verify`: the reference checks, and then a comparison of this context's results with rustc's.
//!
//! It all works on device bytes and IR types, so items need neither `Debug` nor `PartialEq`.

mod finding;
pub(crate) mod launch;
pub(crate) mod map;
mod nan;
pub(crate) mod plain;
mod report;
mod sample;
mod show;
mod tolerance;
pub(crate) mod values;

pub use finding::{Finding, FindingKind, Race, RaceAccess};
pub use report::Report;
pub(crate) use sample::Sampler;
pub use tolerance::Tolerance;
