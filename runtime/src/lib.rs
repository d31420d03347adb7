//! Ordinary Rust functions as GPU kernels, with a fast CPU twin.
//!
//! | To | See |
//! |---|---|
//! | Write a kernel | [`gpu_kernel`], [`gpu`], and [`Thread`] for grids |
//! | Run it | [`ComputeContext`], [`GpuKernel`], [`Buffer`], [`Task`] |
//! | Find out what went wrong | [`Error`], [`Fault`], [`Report`] |
//! | Stream items through it | [`GpuPipeline`] |
//! | Choose hardware | [`DeviceManager`] |
//! | Run a shader | [`KernelSource`], [`CompiledKernel`] |
//!
//! The manual, with a tutorial and the list of features, is in the repository's `docs` folder.

#![warn(missing_docs)]

#[macro_use]
mod tuples;

#[cfg(feature = "algorithms")]
pub mod algorithms;
mod atomic;
mod backend;
mod buffer;
mod bytes;
mod context;
mod debugging;
mod device;
mod element;
mod error;
mod fallible;
mod interface;
mod kernel;
mod launch;
mod manager;
mod options;
mod pages;
mod parallel;
mod pipeline;
pub mod random;
mod reduction;
mod routine;
#[cfg_attr(not(any(feature = "__scheduling", feature = "rust-source")), allow(dead_code, unused))]
mod signature;
mod source;
mod task;
mod thread;
mod verify;
#[cfg(feature = "wgpu-31")]
pub mod wgpu_31;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use atomic::{AtomicF32, AtomicF64};
pub use buffer::{AsBuffer, AsBufferMut, Buffer, BufferSlice, BufferSliceMut, CastError};
pub use context::ComputeContext;
pub use device::{ComputeDevice, DeviceFeature, DeviceFeatures, DeviceKind, DeviceLimits};
pub use device::{DeviceSelectionCriteria, DeviceStatus};
pub use element::{Element, Plain};
pub use error::{Error, Fault, Result, SourceError};
pub use kernel::{Fused, MapKernel, fuse};
pub use kernel::{GpuKernel, GpuKernel as IGpuKernel, InPlace, IntoTable, MapSource, MapSources};
pub use kernel::{
    KernelId, KernelInstance, KernelMemoryRequirements, KernelValidationResult, Summable,
};
pub use launch::{GridSize, KernelLaunchParameters};
pub use manager::{DeviceManager, DeviceMetrics};
pub use options::{ContextOptions, KernelProfile};
pub use pipeline::{GpuPipeline, KernelCatalog, KernelSpread, Pipeline};
pub use source::{Arguments, CompiledKernel, KernelLanguage, KernelSource};
pub use task::Task;
pub use thread::{Dim3, SubgroupValue, Thread};
pub use verify::{Finding, FindingKind, Race, RaceAccess, Report, Tolerance};

/// Makes a kernel of a function, which also stays the plain function that it is.
///
/// The kernel is a type with the function's name in upper camel case. If the first parameter is a
/// [`Thread`], it is a grid kernel, which is launched over a grid of threads. Any other is a map
/// kernel, which is called once for each item. What it uses needs no mark, in this crate or another.
///
/// ```
/// use twinkernel::prelude::*;
///
/// #[gpu_kernel]
/// fn saxpy(x: f32, y: f32, #[uniform] a: f32) -> f32 {
///     a * x + y
/// }
///
/// # fn main() -> twinkernel::Result<()> {
/// let kernel = Saxpy::new(&ComputeContext::new()?, 3.0);
/// assert_eq!(kernel.execute_batch(&[(1.0, 2.0), (2.0, 2.0)]).wait()?, [5.0, 8.0]);
/// # Ok(()) }
/// ```
///
/// | Option | Meaning |
/// |---|---|
/// | `workgroup_size(x, y, z)` | A grid kernel's fixed local size: one to three constants |
/// | `name = Type` | The generated type's name |
/// | `instances(<f32>, <u32>)` | For a generic kernel, the argument lists to compile |
/// | `math = "fast"` | A GPU's approximate `f32` functions |
/// | `math = "strict"` | Each float `+ - *` is rounded as written |
/// | `stack = 64` | How many calls deep a recursion may go, by default 32 |
/// | `crate = path` | Where `twinkernel` is, if you have it through another crate |
#[cfg(not(target_pointer_width = "32"))]
pub use twinkernel_macros::gpu_kernel;

/// Makes an [`Element`] of a `Copy` struct or enum, or of each one in an inline module, so that it
/// can travel to and from a device.
///
/// Other items may have the mark too. They are then checked where they stand, take the options
/// `math` and `crate` as [`gpu_kernel`] does, and serve kernels that cannot read the source.
///
/// ```
/// use twinkernel::prelude::*;
///
/// #[gpu]
/// #[derive(Clone, Copy)]
/// struct Frame {
///     left: f32,
///     right: f32,
/// }
///
/// #[gpu_kernel]
/// fn to_mono(frame: Frame) -> f32 {
///     (frame.left + frame.right) / 2.0
/// }
/// # fn main() {}
/// ```
#[cfg(not(target_pointer_width = "32"))]
pub use twinkernel_macros::gpu;

#[cfg(target_pointer_width = "32")]
pub use twinkernel_macros::{gpu_32 as gpu, gpu_kernel_32 as gpu_kernel};

/// What most programs need: `use twinkernel::prelude::*`.
pub mod prelude {
    pub use crate::{Buffer, ComputeContext, GpuKernel, InPlace, KernelLaunchParameters, Thread};
    pub use crate::{gpu, gpu_kernel};
}

/// No lock of ours guards anything that a panic leaves half done.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
