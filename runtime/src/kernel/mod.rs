//! Kernel values: the trait that users see, and what generated types are made of.
//!
//! There are hundreds of kernels in some programs, so a generated type only forwards to
//! [`TypedMap`] or [`GridKernel`], and those only erase types for code that is compiled once.

mod api;
mod composed;
mod form;
mod grid;
mod instance;
mod map;
mod reports;
mod table;
mod uniforms;
mod verify;

pub use api::GpuKernel;
pub use composed::{Fused, fuse};
pub(crate) use composed::{Input, Part, Recipe, Template, code_for, stand_ins};
pub use form::{KernelForm, MapForm, MapTypes};
pub use grid::{Argument, GridInput, GridKernel};
pub use instance::{Kernel, KernelInstance, Uncompiled, program, source};
pub use map::{InPlace, Items, MapKernel, MapSource, MapSources, NoOutput, Summable, TypedMap};
pub(crate) use map::{RawSource, check_lengths};
pub use reports::{KernelId, KernelMemoryRequirements, KernelValidationResult};
pub use table::{IntoTable, Table};
pub use uniforms::Uniforms;

use crate::backend::Cancellation;

/// Cancels a task's queued work when the task is dropped.
pub(crate) struct CancelOnDrop(pub Cancellation);

impl CancelOnDrop {
    pub fn new() -> Self {
        Self(Cancellation::cancellable())
    }
}

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
