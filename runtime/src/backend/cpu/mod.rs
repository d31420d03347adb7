//! The CPU backend: it runs the Rust code that the attribute generated, scalar or on SIMD lanes.

// What is public here is so only for generated code.
#![doc(hidden)]

mod bindings;
mod code;
mod element_access;
mod executor;
mod failure;
mod grid;
mod lane_access;
mod lanes;
mod map;
mod memory;
mod messages;
mod number;
pub(crate) mod operator;
mod routine;
mod runs;
mod scout;
mod stack;
mod stages;
#[cfg(test)]
mod tests;
mod watch;

pub use code::CpuCode;
pub use executor::CpuMode;
pub(crate) use executor::executor;
pub use routine::{avoid_avx512, best_level};

/// All that generated code names.
pub mod prelude {
    pub use super::bindings::Bindings;
    pub use super::code::CpuCode;
    pub use super::element_access::{load_elements, store_elements};
    pub use super::failure::{ABANDONED, failed};
    pub use super::grid::{GridProperties, SUBGROUP_SIZE, Thread, Workgroups};
    pub use super::lane_access::LaneAccess;
    pub use super::lanes::{F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
    pub use super::lanes::{LaneSet, Lanes, Mask, all_lanes_below};
    pub use super::map::Items;
    pub use super::memory::{Memory, Private, Racy, Sequence, Table};
    pub use super::messages::{Printer, note_record, note_values};
    pub use super::operator::{Combine, Compare, Operator, OperatorCode};
    pub use super::routine::{Routines, Vectorised};
    pub use super::runs::Runs;
    pub use super::watch::{ROUNDS_PER_POLL, Watch};
    // A module inherits `#![no_implicit_prelude]`.
    pub use core::prelude::v1::{Err, None, Ok, Ord, Result, Some};
    pub use fearless_simd::Simd;
}
