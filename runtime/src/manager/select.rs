//! Chooses a device.

use super::{entry::DeviceEntry, request::Request};
use crate::backend::cpu::{self, CpuMode};
use crate::backend::{host::HostBackend, reference};
use crate::debugging::Debugging;
use crate::{ComputeContext, ComputeDevice, ContextOptions, Error, Result};
use std::sync::Arc;

const NO_GPU: &str = if cfg!(feature = "gpu") {
    "no GPU was found: install its driver, or use `ComputeContext::new()`, which runs on the CPU \
     when there is none"
} else {
    "twinkernel was built without its feature `gpu`"
};

impl ComputeContext {
    /// The best hardware GPU, or else the CPU.
    ///
    /// The environment variable `TWINKERNEL_DEVICE` overrides the choice. It is `cpu`, `gpu`,
    /// `reference`, a device's index or a part of its name, in any letter case.
    ///
    /// A kernel that the GPU cannot run executes on the CPU, and gives its `fallback_reason`.
    ///
    /// # Errors
    ///
    /// Only if `TWINKERNEL_DEVICE` names no device that works, or `TWINKERNEL_DEBUG` has an unknown word.
    pub fn new() -> Result<Self> {
        Debugging::from_environment()?;
        match Request::from_environment() {
            Request::Best => {
                let cpu = Self::cpu();
                Self::best_gpu(ComputeDevice::is_gpu_accelerated, Some(&cpu)).or(Ok(cpu))
            }
            Request::Cpu => Ok(Self::cpu()),
            Request::Gpu => gpu_context_with_fallback(),
            Request::Reference => Ok(Self::reference()),
            Request::Listed(text) => {
                let devices: Vec<_> =
                    DeviceEntry::shared().map(|entry| entry.device.clone()).collect();
                match DeviceEntry::gpus().get(Request::find(&text, &devices)?) {
                    Some(gpu) => gpu.open(ContextOptions::new(), Some(Self::cpu())),
                    None => Ok(Self::cpu()),
                }
            }
        }
    }

    /// The best GPU, or a software driver if there is no other. Nothing ever falls back to the CPU.
    ///
    /// # Errors
    ///
    /// [`Error::NoDevice`] if there is no adapter.
    pub fn gpu() -> Result<Self> {
        Self::best_gpu(|_| true, None)
    }

    /// All of the CPU's cores, with vector instructions.
    pub fn cpu() -> Self {
        cpu_context(CpuMode::Auto)
    }

    /// An interpreter with every check on: races, overflow and divergent barriers are faults.
    pub fn reference() -> Self {
        DeviceEntry::reference()
            .open_with(|meter| Arc::new(HostBackend::new(reference::executor(), meter)))
    }

    fn best_gpu(accept: fn(&ComputeDevice) -> bool, fallback: Option<&Self>) -> Result<Self> {
        let mut first_error = None;
        for gpu in DeviceEntry::gpus().iter().filter(|gpu| accept(&gpu.device)) {
            match gpu.open(ContextOptions::new(), fallback.cloned()) {
                Ok(context) => return Ok(context),
                Err(error) => first_error.get_or_insert(error),
            };
        }
        Err(first_error.unwrap_or_else(|| Error::NoDevice(NO_GPU.into())))
    }
}

/// A CPU context that takes one path only.
pub fn cpu_context(mode: CpuMode) -> ComputeContext {
    DeviceEntry::cpu().open_with(|meter| Arc::new(HostBackend::new(cpu::executor(mode), meter)))
}

/// What `TWINKERNEL_DEVICE=gpu` gives.
pub fn gpu_context_with_fallback() -> Result<ComputeContext> {
    ComputeContext::best_gpu(|_| true, Some(&ComputeContext::cpu()))
}
