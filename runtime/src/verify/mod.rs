//! `verify`: the reference checks, and then a comparison of this context's results with rustc's.
//!
//! It all works on device bytes and IR types, so items need neither `Debug` nor `PartialEq`.

mod finding;
mod grid;
mod launch;
mod map;
mod plain;
mod report;
mod tolerance;
mod values;

pub use finding::{Finding, FindingKind, Race, RaceAccess};
pub use report::Report;
pub use tolerance::Tolerance;
