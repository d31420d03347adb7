//! Turns what wgpu says of an adapter into a `ComputeDevice`.

use crate::{ComputeDevice, DeviceFeatures, DeviceKind, DeviceLimits, device::SharedStatus};
use wgpu::{AdapterInfo, DeviceType, Features};

pub fn describe(
    id: String,
    info: AdapterInfo,
    limits: &wgpu::Limits,
    features: Features,
) -> ComputeDevice {
    // Shaders compute byte positions in 32 bits.
    let slice_bytes = limits.max_storage_buffer_binding_size.min(1 << 31) as usize;
    let buffer_bytes = usize::try_from(limits.max_buffer_size).unwrap_or(usize::MAX);
    let subgroups = features.contains(Features::SUBGROUP);
    let subgroup_size = subgroups.then(|| subgroup_size(&info));
    ComputeDevice {
        id,
        vendor: vendor(&info).into(),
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
        subgroup_size,
        features: DeviceFeatures {
            float64: features.contains(Features::SHADER_F64),
            float16: features.contains(Features::SHADER_F16),
            int64: features.contains(Features::SHADER_INT64),
            atomic64: features.contains(Features::SHADER_INT64_ATOMIC_ALL_OPS),
            subgroups,
            profiling: features.contains(Features::TIMESTAMP_QUERY),
        },
        total_memory: None,
        status: SharedStatus::default(),
    }
}

/// Metal tells it only for each pipeline, so wgpu says 64 for all. Only AMD's cards reach that.
fn subgroup_size(info: &AdapterInfo) -> u32 {
    match (info.backend, vendor(info)) {
        (wgpu::Backend::Metal, "Apple" | "Intel" | "NVIDIA") => 32,
        _ => info.subgroup_max_size,
    }
}

/// By PCI or Khronos vendor id. Metal gives none.
fn vendor(info: &AdapterInfo) -> &'static str {
    match info.vendor {
        0x1002 => "AMD",
        0x1010 => "Imagination",
        0x106b => "Apple",
        0x10de => "NVIDIA",
        0x13b5 => "Arm",
        0x1414 => "Microsoft",
        0x14e4 => "Broadcom",
        0x1ae0 => "Google",
        0x5143 => "Qualcomm",
        0x8086 => "Intel",
        0x10005 => "Mesa",
        _ => ["AMD", "Apple", "Intel", "NVIDIA"]
            .into_iter()
            .find(|vendor| info.name.starts_with(vendor))
            .unwrap_or_default(),
    }
}

/// An id for each adapter, or `None` where it is an earlier one through another API or driver.
pub fn identify(adapters: &[AdapterInfo]) -> Vec<Option<String>> {
    // Where an address is missing, each API is taken to list the cards of a model in one order.
    let place = |index: usize| {
        let key = |info: &AdapterInfo| (info.vendor, info.device, info.backend);
        let earlier = adapters[..index].iter().filter(|other| key(other) == key(&adapters[index]));
        (adapters[index].vendor, adapters[index].device, earlier.count())
    };
    let address = |index: usize| Some(&adapters[index].device_pci_bus_id).filter(|a| !a.is_empty());
    let is_same = |a: usize, b: usize| match address(a).zip(address(b)) {
        Some((first, second)) => first == second,
        None => place(a) == place(b),
    };
    let id = |index: usize| match (address(index), place(index)) {
        (Some(address), _) => format!("pci-{address}"),
        (None, (vendor, model, count)) => format!("gpu-{vendor:04x}:{model:04x}-{count}"),
    };
    let is_new = |index: usize| !(0..index).any(|earlier| is_same(earlier, index));
    (0..adapters.len()).map(|index| is_new(index).then(|| id(index))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use wgpu::Backend::{Dx12, Vulkan};

    fn ids(adapters: &[(wgpu::Backend, u32, &str)]) -> Vec<String> {
        let info = |&(backend, device, address): &(_, _, &str)| AdapterInfo {
            vendor: 0x10de,
            device,
            device_pci_bus_id: address.into(),
            ..AdapterInfo::new(DeviceType::DiscreteGpu, backend)
        };
        identify(&adapters.iter().map(info).collect::<Vec<_>>()).into_iter().flatten().collect()
    }

    #[test]
    fn on_metal_the_subgroup_size_follows_from_the_name() {
        let size = |name: &str| {
            let metal = AdapterInfo::new(DeviceType::IntegratedGpu, wgpu::Backend::Metal);
            subgroup_size(&AdapterInfo { name: name.into(), subgroup_max_size: 64, ..metal })
        };
        let names = ["Apple M2 Max", "Intel(R) UHD Graphics 630", "AMD Radeon Pro 560X"];
        assert_eq!(names.map(size), [32, 32, 64]);
    }

    #[test]
    fn a_card_is_listed_once_and_its_twin_too() {
        let twins = ["pci-a", "pci-b"];
        assert_eq!(
            ids(&[(Vulkan, 1, "a"), (Vulkan, 1, "b"), (Dx12, 1, "b"), (Dx12, 1, "a")]),
            twins
        );
        assert_eq!(ids(&[(Vulkan, 1, "a"), (Vulkan, 1, "b"), (Dx12, 1, ""), (Dx12, 1, "")]), twins);
        assert_eq!(ids(&[(Vulkan, 1, "a"), (Vulkan, 1, "a"), (Dx12, 2, "b")]), twins);
        let unaddressed = ids(&[(Vulkan, 1, ""), (Vulkan, 1, ""), (Dx12, 1, ""), (Dx12, 2, "")]);
        assert_eq!(unaddressed, ["gpu-10de:0001-0", "gpu-10de:0001-1", "gpu-10de:0002-0"]);
    }
}
