//! Finds the adapters, and opens each one once.

use super::describe::{describe, identify};
use super::{context::GpuContext, device::Gpu, shader_cache::ShaderCache, unchecked};
use crate::backend::{Backend, Discovery, Meter, Provider};
use crate::device::SharedStatus;
use crate::{ComputeDevice, DeviceStatus, Error, Result, lock};
use std::sync::{Arc, LazyLock, Mutex};
use wgpu::{DeviceType, InstanceFlags};

/// An adapter and its description.
type Found = (wgpu::Adapter, ComputeDevice);

static ADAPTERS: LazyLock<Vec<Found>> = LazyLock::new(|| discover(InstanceFlags::empty()));
/// Validation layers belong to an instance, so they take a second one.
static VALIDATING: LazyLock<Vec<Found>> = LazyLock::new(|| discover(InstanceFlags::debugging()));

fn discover(flags: InstanceFlags) -> Vec<Found> {
    let Some(instance) = unchecked::instance(flags) else { return Vec::new() };
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
    adapters.retain(|adapter| {
        adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
    });
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::Cpu => 2,
        _ => 1,
    });
    let ids = identify(&adapters.iter().map(wgpu::Adapter::get_info).collect::<Vec<_>>());
    let found = |(adapter, id): (wgpu::Adapter, Option<String>)| {
        let device = describe(id?, adapter.get_info(), &adapter.limits(), adapter.features());
        let total_memory = unchecked::memory_bytes(&adapter);
        Some((adapter, ComputeDevice { total_memory, ..device }))
    };
    adapters.into_iter().zip(ids).filter_map(found).collect()
}

/// The GPUs, best first and software ones last.
pub(crate) fn providers() -> Discovery {
    if ADAPTERS.is_empty() {
        return Err("no GPU was found: install its driver, or use `ComputeContext::new()`, which \
                    runs on the CPU when there is none"
            .into());
    }
    Ok(ADAPTERS.iter().map(Adapter::provider).collect())
}

struct Adapter {
    found: &'static Found,
    /// Without and with validation. They are kept open, since a device takes long to make and holds
    /// the compiled kernels.
    opened: Mutex<[Option<Arc<ShaderCache>>; 2]>,
}

impl Adapter {
    fn provider(found: &'static Found) -> Box<dyn Provider> {
        Box::new(Self { found, opened: Mutex::default() })
    }

    fn open_device(&self, validates: bool, listed: &SharedStatus) -> Result<Arc<Gpu>> {
        let (mut adapter, description) = (&self.found.0, &self.found.1);
        if validates {
            let same = VALIDATING.iter().find(|(_, other)| other.id == description.id);
            let refusal =
                || Error::NoDevice(format!("{description} does not open with validation"));
            adapter = &same.ok_or_else(refusal)?.0;
        }
        let opened = Gpu::open(adapter, description.clone(), validates, listed);
        listed.set(if opened.is_ok() {
            DeviceStatus::Available
        } else {
            DeviceStatus::Unavailable
        });
        opened
    }
}

impl Provider for Adapter {
    fn describe(&self) -> ComputeDevice {
        self.found.1.clone()
    }

    fn open(&self, meter: &Arc<Meter>, listed: &SharedStatus) -> Result<Arc<dyn Backend>> {
        let validates = meter.options.debug_validation();
        let kept = &mut lock(&self.opened)[usize::from(validates)];
        // A loss may only show when the device is next used.
        if let Some(shaders) = kept {
            match GpuContext::new(shaders.clone(), meter) {
                Err(_) if shaders.gpu.health().is_err() => shaders.gpu.unlist(),
                context => return Ok(Arc::new(context?)),
            }
        }
        let shaders = kept.insert(ShaderCache::new(self.open_device(validates, listed)?));
        Ok(Arc::new(GpuContext::new(shaders.clone(), meter)?))
    }

    fn close(&self) {
        std::mem::take(&mut *lock(&self.opened))
            .iter()
            .flatten()
            .for_each(|kept| kept.gpu.unlist());
    }

    fn apart(&self) -> Box<dyn Provider> {
        Self::provider(self.found)
    }
}
