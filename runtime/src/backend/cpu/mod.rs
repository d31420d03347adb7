//! The CPU backend.

/// A kernel's Rust code, scalar and on lanes.
pub struct CpuCode {}
