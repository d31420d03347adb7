//! How a context is set up, and what profiling gives.

use std::time::Duration;

/// Options for [`DeviceManager::create_context`](crate::DeviceManager::create_context).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct ContextOptions {
    label: Option<String>,
    profiling: bool,
    debug_validation: bool,
    nan_check: bool,
    memory_budget: Option<usize>,
}

impl ContextOptions {
    /// No label, no profiling, no extra checks and no budget.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the context in `tracing` spans and in graphics debuggers.
    pub fn with_label(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// Times each kernel, for [`ComputeContext::profile`](crate::ComputeContext::profile). On a GPU
    /// this takes timestamp queries, and gives each launch a pass of its own, which costs time.
    pub fn with_profiling(self, profiling: bool) -> Self {
        Self { profiling, ..self }
    }

    /// Trades speed for checks. A GPU is opened with its driver's validation layers, where they are
    /// installed, and keeps wgpu's guards on all shaders. The CPU runs the reference interpreter.
    pub fn with_debug_validation(self, debug_validation: bool) -> Self {
        Self { debug_validation, ..self }
    }

    /// Makes a fault of each operation in your kernels that makes a NaN from operands that are not
    /// NaN. A kernel is then compiled when it is first used, and the CPU interprets it, slowly.
    pub fn with_nan_check(self, nan_check: bool) -> Self {
        Self { nan_check, ..self }
    }

    /// Limits the bytes that the context's buffers, tables, batches and snapshots hold on the device.
    /// Work that would pass it fails with [`Error::OutOfMemory`](crate::Error::OutOfMemory).
    pub fn with_memory_budget(self, bytes: usize) -> Self {
        Self { memory_budget: Some(bytes), ..self }
    }

    /// The context's name, if it has one.
    pub fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    /// Whether kernels are timed.
    pub fn profiling(&self) -> bool {
        self.profiling
    }

    /// Whether the extra checks are on.
    pub fn debug_validation(&self) -> bool {
        self.debug_validation
    }

    /// Whether making a NaN is a fault.
    pub fn nan_check(&self) -> bool {
        self.nan_check
    }

    /// The most bytes that the context may hold, if there is a limit.
    pub fn memory_budget(&self) -> Option<usize> {
        self.memory_budget
    }
}

/// The time that a context's device spent in the kernels of one name, without transfers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KernelProfile {
    pub(crate) name: String,
    pub(crate) runs: u64,
    pub(crate) total_time: Duration,
}

impl KernelProfile {
    /// The name of the kernel's function or source.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many runs have finished.
    pub fn runs(&self) -> u64 {
        self.runs
    }

    /// Their times together.
    pub fn total_time(&self) -> Duration {
        self.total_time
    }
}
