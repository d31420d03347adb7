//! The wgpu backend.

use super::Backend;
use crate::{ComputeDevice, Error, Result};
use std::sync::Arc;

/// A kernel's WGSL, validated at build time.
pub struct GpuCode {
    wgsl: &'static str,
}

impl GpuCode {
    pub const fn new(wgsl: &'static str) -> Self {
        Self { wgsl }
    }

    pub fn wgsl(&self) -> &'static str {
        self.wgsl
    }
}

/// The adapters, best first and software ones last. With no driver there are none.
pub(crate) fn devices() -> Vec<ComputeDevice> {
    Vec::new()
}

/// A queue on the adapter at `index` in [`devices`].
pub(crate) fn open(index: usize) -> Result<Arc<dyn Backend>> {
    Err(Error::NoDevice(format!("there is no GPU {index}")))
}
