//! Finds the adapters, and opens each one once.

use super::{context::GpuContext, device::Gpu, unchecked};
use crate::backend::Backend;
use crate::{ComputeDevice, DeviceFeatures, DeviceKind, DeviceLimits, Error, Result, lock};
use std::sync::{Arc, LazyLock, Mutex};
use wgpu::{DeviceType, Features};

struct Adapter {
    adapter: wgpu::Adapter,
    description: ComputeDevice,
    /// Kept open, since a device takes long to make and holds the compiled kernels.
    gpu: Mutex<Option<Arc<Gpu>>>,
}

static ADAPTERS: LazyLock<Vec<Adapter>> = LazyLock::new(|| {
    let Some(instance) = unchecked::instance() else { return Vec::new() };
    let mut adapters: Vec<_> =
        pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY))
            .into_iter()
            .filter(|adapter| {
                adapter
                    .get_downlevel_capabilities()
                    .flags
                    .contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
            })
            .map(|adapter| Adapter {
                description: describe(&adapter),
                adapter,
                gpu: Mutex::new(None),
            })
            .collect();
    adapters.sort_by_key(|adapter| match adapter.description.kind {
        DeviceKind::Discrete => 0,
        DeviceKind::Integrated => 1,
        _ => 2,
    });
    adapters
});

/// The adapters, best first and software ones last. With no driver there are none.
pub(crate) fn devices() -> Vec<ComputeDevice> {
    ADAPTERS.iter().map(|adapter| adapter.description.clone()).collect()
}

/// A queue on the adapter at `index` in [`devices`].
pub(crate) fn open(index: usize) -> Result<Arc<dyn Backend>> {
    let adapter = adapter(index)?;
    let mut shared = lock(&adapter.gpu);
    let gpu = match &*shared {
        Some(gpu) if gpu.health().is_ok() => gpu.clone(),
        _ => shared.insert(Gpu::open(&adapter.adapter, adapter.description.clone())?).clone(),
    };
    Ok(Arc::new(GpuContext::new(gpu)?))
}

/// A queue on a device of its own, and a function that destroys that device.
pub(crate) fn open_apart(index: usize) -> Result<(Arc<dyn Backend>, impl FnOnce())> {
    let adapter = adapter(index)?;
    let gpu = Gpu::open(&adapter.adapter, adapter.description.clone())?;
    let device = gpu.device.clone();
    Ok((Arc::new(GpuContext::new(gpu)?), move || device.destroy()))
}

fn adapter(index: usize) -> Result<&'static Adapter> {
    ADAPTERS.get(index).ok_or_else(|| Error::NoDevice(format!("there is no GPU {index}")))
}

fn describe(adapter: &wgpu::Adapter) -> ComputeDevice {
    let (info, limits, features) = (adapter.get_info(), adapter.limits(), adapter.features());
    // Shaders compute byte positions in 32 bits.
    let slice_bytes = limits.max_storage_buffer_binding_size.min(1 << 31) as usize;
    let buffer_bytes = usize::try_from(limits.max_buffer_size).unwrap_or(usize::MAX);
    ComputeDevice {
        name: info.name,
        kind: match info.device_type {
            DeviceType::DiscreteGpu => DeviceKind::Discrete,
            DeviceType::Cpu => DeviceKind::Software,
            _ => DeviceKind::Integrated,
        },
        backend: match info.backend {
            wgpu::Backend::Vulkan => "Vulkan",
            wgpu::Backend::Metal => "Metal",
            wgpu::Backend::Dx12 => "DirectX 12",
            other => other.to_str(),
        },
        driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
        limits: DeviceLimits {
            buffer_bytes: buffer_bytes / 4 * 4,
            slice_bytes: slice_bytes / 4 * 4,
            local_size: [
                limits.max_compute_workgroup_size_x,
                limits.max_compute_workgroup_size_y,
                limits.max_compute_workgroup_size_z,
            ],
            local_threads: limits.max_compute_invocations_per_workgroup,
            shared_bytes: limits.max_compute_workgroup_storage_size as usize,
        },
        features: DeviceFeatures {
            float64: features.contains(Features::SHADER_F64),
            int64: features.contains(Features::SHADER_INT64),
            atomic64: features.contains(Features::SHADER_INT64_ATOMIC_ALL_OPS),
            subgroups: features.contains(Features::SUBGROUP),
        },
    }
}
