//! Ordinary Rust functions as GPU kernels, with a fast CPU twin.

#![warn(missing_docs)]

#[macro_use]
mod tuples;

mod atomic;
mod backend;
mod buffer;
mod bytes;
mod code;
mod context;
mod device;
mod element;
mod error;
mod interface;
mod kernel;
mod launch;
mod parallel;
mod source;
mod task;
mod thread;
mod verify;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use atomic::AtomicF32;
pub use buffer::{AsBuffer, AsBufferMut, Buffer, BufferSlice, BufferSliceMut};
pub use context::ComputeContext;
pub use device::{ComputeDevice, DeviceFeatures, DeviceKind, DeviceLimits};
pub use element::{Element, Plain};
pub use error::{Error, Fault, Result};
pub use kernel::{GpuKernel, GpuKernel as IGpuKernel, InPlace, IntoTable, MapSource, MapSources};
pub use kernel::{KernelId, KernelMemoryRequirements, KernelValidationResult};
pub use launch::{GridSize, KernelLaunchParameters};
pub use source::{KernelLanguage, KernelSource};
pub use task::Task;
pub use thread::{Dim3, SubgroupValue, Thread};
pub use verify::{Finding, FindingKind, Race, RaceAccess, Report, Tolerance};

/// What most programs need: `use twinkernel::prelude::*`.
pub mod prelude {
    pub use crate::{Buffer, ComputeContext, GpuKernel, InPlace, KernelLaunchParameters, Thread};
}

/// No lock of ours guards anything that a panic leaves half done.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
