//! How widely threads agree on a value.

/// The largest set of threads that is sure to agree on something, from the largest set down.
///
/// It speaks of the threads that get there together: a constant is `Launch` inside any branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Divergence {
    /// All threads, or all items of a map.
    Launch,
    Workgroup,
    /// Threads of a workgroup that differ only in x and run in step, as the CPU's lanes do. They
    /// also agree on what they read from one element of writable memory.
    Row,
    Thread,
}

impl Divergence {
    /// Whether a whole workgroup agrees.
    pub fn is_uniform(self) -> bool {
        self <= Self::Workgroup
    }
}
