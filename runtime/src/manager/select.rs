//! Chooses a device.

use super::{api::Api, entry::DeviceEntry, request::Request};
use crate::backend::cpu::{self, CpuMode};
use crate::backend::{host::HostBackend, reference};
use crate::debugging::Debugging;
use crate::{ComputeContext, ContextOptions, Error, Result};
use std::sync::Arc;

impl ComputeContext {
    /// The best hardware GPU, or else the CPU. CUDA and OpenCL serve only where wgpu finds none.
    ///
    /// The environment variable `TWINKERNEL_DEVICE` overrides the choice. It is `cpu`, `gpu`,
    /// `cuda`, `opencl`, `reference`, a device's index or a part of its name, in any letter case.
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
                let hardware = Api::all_devices().filter(|gpu| gpu.device.is_gpu_accelerated());
                Self::first_of(hardware, Some(&cpu)).or(Ok(cpu))
            }
            Request::Cpu => Ok(Self::cpu()),
            Request::Api(api) => Self::best_of(api, Some(&Self::cpu())),
            Request::Reference => Ok(Self::reference()),
            Request::Listed(text) => {
                let devices: Vec<_> = Api::listed().map(|entry| entry.device.clone()).collect();
                match Api::all_devices().nth(Request::find(&text, &devices)?) {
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
        Self::best_of(Api::Wgpu, None)
    }

    /// The best device of NVIDIA's driver. It needs the feature `cuda`, and at run time NVRTC 12 or 13.
    ///
    /// # Errors
    ///
    /// [`Error::NoDevice`], which says what is missing.
    pub fn cuda() -> Result<Self> {
        Self::best_of(Api::Cuda, None)
    }

    /// The best OpenCL device, which may be a driver for the CPU. It needs the feature `opencl`.
    ///
    /// # Errors
    ///
    /// [`Error::NoDevice`], which says what is missing.
    pub fn opencl() -> Result<Self> {
        Self::best_of(Api::OpenCl, None)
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

    fn best_of(api: Api, fallback: Option<&Self>) -> Result<Self> {
        Self::first_of(api.devices().map_err(|missing| Error::NoDevice(missing.into()))?, fallback)
    }

    /// On the first device that opens.
    fn first_of(
        gpus: impl IntoIterator<Item = &'static Arc<DeviceEntry>>,
        fallback: Option<&Self>,
    ) -> Result<Self> {
        let mut first_error = None;
        for gpu in gpus {
            match gpu.open(ContextOptions::new(), fallback.cloned()) {
                Ok(context) => return Ok(context),
                Err(error) => first_error.get_or_insert(error),
            };
        }
        Err(first_error.unwrap_or_else(|| Error::NoDevice("no GPU was found".into())))
    }
}

/// A CPU context that takes one path only.
pub fn cpu_context(mode: CpuMode) -> ComputeContext {
    DeviceEntry::cpu().open_with(|meter| Arc::new(HostBackend::new(cpu::executor(mode), meter)))
}

/// What `TWINKERNEL_DEVICE=gpu` gives.
pub fn gpu_context_with_fallback() -> Result<ComputeContext> {
    ComputeContext::best_of(Api::Wgpu, Some(&ComputeContext::cpu()))
}
