//! Failed checks, and the hints that keep their paths out of the way.

use twinkernel_ir::format::Notes;

/// In place of a site: the threads stop, but the fault is not theirs.
pub const ABANDONED: u32 = u32::MAX;

/// A failed check.
pub(super) struct Failure {
    pub index: u32,
    pub site: u32,
    pub notes: Notes,
}

/// Gives `site` back, and tells the optimiser that the path is seldom taken.
#[cold]
#[inline]
pub fn failed(site: u32) -> u32 {
    site
}

/// Tells the optimiser that the path is seldom taken.
#[cold]
#[inline]
pub(super) fn seldom() {}
