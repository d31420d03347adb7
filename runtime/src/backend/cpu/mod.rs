//! The CPU backend.

/// A kernel's Rust code, scalar and on lanes.
pub struct CpuCode {}

/// Which of a kernel's routines the CPU runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CpuMode {
    Auto,
    Scalar,
    Lanes,
}

pub(crate) fn executor(_mode: CpuMode) -> std::sync::Arc<dyn super::host::Executor> {
    super::reference::executor()
}
