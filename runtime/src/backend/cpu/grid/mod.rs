//! Runs a grid: workgroups over cores, and the rows of a workgroup over lanes.

mod failed_lanes;
mod group;
mod launch;
mod partial_sums;
mod plan;
mod workgroups;

pub use group::{SUBGROUP_SIZE, Thread};
pub(super) use launch::{reshape, run};
pub use plan::GridProperties;
pub use workgroups::Workgroups;
