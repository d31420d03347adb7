//! Chooses a device.

use super::ComputeContext;
use crate::backend::cpu::{self, CpuMode};
use crate::backend::{gpu, host::HostBackend, reference};
use crate::{ComputeDevice, Error, Result};
use std::sync::Arc;

const OVERRIDE: &str = "TWINKERNEL_DEVICE";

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
    /// Only if `TWINKERNEL_DEVICE` names no device that works.
    pub fn new() -> Result<Self> {
        let request = std::env::var_os(OVERRIDE).unwrap_or_default();
        match request.to_string_lossy().trim().to_lowercase().as_str() {
            "" => Ok(Self::best_gpu(ComputeDevice::is_gpu_accelerated, Some(Self::cpu()))
                .unwrap_or_else(|_| Self::cpu())),
            "cpu" => Ok(Self::cpu()),
            "gpu" => gpu_context_with_fallback(),
            "reference" => Ok(Self::reference()),
            request => Self::requested(request),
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
        Self::with_backend(Arc::new(HostBackend::new(reference::executor())), None)
    }

    fn best_gpu(accept: fn(&ComputeDevice) -> bool, fallback: Option<Self>) -> Result<Self> {
        let mut first_error = None;
        for (index, _) in gpu::devices().iter().enumerate().filter(|(_, device)| accept(device)) {
            match gpu::open(index) {
                Ok(backend) => return Ok(Self::with_backend(backend, fallback)),
                Err(error) => first_error.get_or_insert(error),
            };
        }
        let reason = "no GPU was found: install its driver, or use `ComputeContext::new()`, \
                      which runs on the CPU when there is none";
        Err(first_error.unwrap_or_else(|| Error::NoDevice(reason.into())))
    }

    fn requested(request: &str) -> Result<Self> {
        let cpu = Self::cpu();
        let mut devices = gpu::devices();
        devices.push(cpu.device().clone());
        match find(request, &devices)? {
            index if index + 1 == devices.len() => Ok(cpu),
            index => Ok(Self::with_backend(gpu::open(index)?, Some(cpu))),
        }
    }
}

/// A CPU context that takes one path only.
pub fn cpu_context(mode: CpuMode) -> ComputeContext {
    ComputeContext::with_backend(Arc::new(HostBackend::new(cpu::executor(mode))), None)
}

/// What `TWINKERNEL_DEVICE=gpu` gives.
pub fn gpu_context_with_fallback() -> Result<ComputeContext> {
    ComputeContext::best_gpu(|_| true, Some(ComputeContext::cpu()))
}

/// A GPU context, and a function that makes it lose its device. No other context is affected.
pub fn losable_gpu_context() -> Result<(ComputeContext, impl FnOnce())> {
    let (backend, lose) = gpu::open_apart(0)?;
    Ok((ComputeContext::with_backend(backend, None), lose))
}

/// `request` is in lower case. A number that is no index may be part of a name, as in "4090".
fn find(request: &str, devices: &[ComputeDevice]) -> Result<usize> {
    let by_index = request.parse().ok().filter(|&index| index < devices.len());
    let is_named = |device: &ComputeDevice| device.name().to_lowercase().contains(request);
    let by_name = || devices.iter().position(is_named).filter(|_| !is_one_digit(request));
    by_index.or_else(by_name).ok_or_else(|| {
        let list: Vec<_> = devices.iter().enumerate().map(|(i, d)| format!("{i}: {d}")).collect();
        Error::NoDevice(format!(
            "{OVERRIDE} is `{request}`, which names no device: use `cpu`, `gpu`, `reference`, or \
             the index or a part of the name of one of these: {}",
            list.join(", ")
        ))
    })
}

/// Such a request is an index that is too large, even if some name has that digit.
fn is_one_digit(request: &str) -> bool {
    matches!(request.as_bytes(), [b'0'..=b'9'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_is_found_by_index_or_by_part_of_its_name() {
        let cpu = ComputeContext::cpu().device().clone();
        let devices = ["NVIDIA RTX 4090", "llvmpipe (LLVM 15)"]
            .map(|name| ComputeDevice { name: name.into(), ..cpu.clone() });
        let found = ["1", "nvidia", "4090", "pipe", "5"].map(|text| find(text, &devices).ok());
        assert_eq!(found, [Some(1), Some(0), Some(0), Some(1), None]);
        let message = find("radeon", &devices).unwrap_err().to_string();
        assert!(message.contains("`radeon`") && message.contains("0: NVIDIA"), "{message}");
    }
}
