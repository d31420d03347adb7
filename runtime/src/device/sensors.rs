//! What the operating system and NVML know about a device.

use crate::{ComputeDevice, DeviceKind, lock};
use std::sync::{LazyLock, Mutex};
use std::time::Instant;
use sysinfo::{Components, CpuRefreshKind, MINIMUM_CPU_UPDATE_INTERVAL, System};

/// Parts of the labels that Linux, macOS and their drivers give to a processor's thermometers.
const CPU_THERMOMETERS: [&str; 4] = ["cpu", "coretemp", "k10temp", "package"];

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Readings {
    pub utilization: Option<f32>,
    pub total_memory: Option<u64>,
    pub used_memory: Option<u64>,
    pub temperature: Option<f32>,
    pub power: Option<f32>,
}

pub(crate) struct Processor {
    pub name: String,
    pub vendor: String,
    pub memory: Option<u64>,
}

pub(crate) fn processor() -> &'static Processor {
    static PROCESSOR: LazyLock<Processor> = LazyLock::new(|| {
        let mut system = System::new();
        system.refresh_cpu_list(CpuRefreshKind::nothing());
        let core = system.cpus().first();
        let name = core.map(|core| core.brand().trim()).filter(|name| !name.is_empty());
        let vendor = match core.map_or("", |core| core.vendor_id()) {
            "GenuineIntel" => "Intel",
            "AuthenticAMD" => "AMD",
            other => other,
        };
        let (name, vendor) = (name.unwrap_or("CPU").into(), vendor.into());
        Processor { name, vendor, memory: memory(&mut system).map(|(total, _)| total) }
    });
    &PROCESSOR
}

/// Total and used bytes. In a container, they are the container's.
fn memory(system: &mut System) -> Option<(u64, u64)> {
    system.refresh_memory();
    let whole = (system.total_memory(), system.used_memory());
    let limits = system.cgroup_limits().filter(|limits| limits.total_memory < whole.0);
    let own =
        limits.map(|own| (own.total_memory, own.total_memory.saturating_sub(own.free_memory)));
    Some(own.unwrap_or(whole)).filter(|(total, _)| *total > 0)
}

/// A load is the difference between two samples.
struct Sampler {
    system: System,
    sampled: Instant,
    load: Option<f32>,
}

static SAMPLER: LazyLock<Mutex<Sampler>> = LazyLock::new(|| {
    let mut system = System::new();
    system.refresh_cpu_usage();
    Sampler { system, sampled: Instant::now(), load: None }.into()
});

pub(crate) fn start_sampling() {
    LazyLock::force(&SAMPLER);
}

pub(crate) fn read(device: &ComputeDevice) -> Readings {
    let readings = match device.kind {
        DeviceKind::Cpu => Some(read_cpu()),
        #[cfg(feature = "nvml")]
        DeviceKind::Discrete | DeviceKind::Integrated => read_nvidia(device),
        _ => None,
    };
    let readings = readings.unwrap_or_default();
    Readings { total_memory: readings.total_memory.or(device.total_memory), ..readings }
}

fn read_cpu() -> Readings {
    let mut sampler = lock(&SAMPLER);
    if sampler.sampled.elapsed() > MINIMUM_CPU_UPDATE_INTERVAL && !sampler.system.cpus().is_empty()
    {
        sampler.system.refresh_cpu_usage();
        sampler.sampled = Instant::now();
        sampler.load = Some(sampler.system.global_cpu_usage() / 100.0);
    }
    let (total_memory, used_memory) = memory(&mut sampler.system).unzip();
    let components = Components::new_with_refreshed_list();
    let thermometers = components.iter().filter(|component| {
        CPU_THERMOMETERS.iter().any(|part| component.label().to_lowercase().contains(part))
    });
    let temperatures = thermometers.filter_map(|component| component.temperature());
    let temperature = temperatures.filter(|degrees| degrees.is_finite()).reduce(f32::max);
    Readings { utilization: sampler.load, total_memory, used_memory, temperature, power: None }
}

/// A card is found by its PCI address, so one without is never given another card's readings.
#[cfg(feature = "nvml")]
fn read_nvidia(device: &ComputeDevice) -> Option<Readings> {
    use nvml_wrapper::{Nvml, enum_wrappers::device::TemperatureSensor};
    static NVML: LazyLock<Option<Nvml>> = LazyLock::new(|| Nvml::init().ok());
    let card = NVML.as_ref()?.device_by_pci_bus_id(device.id.split_once("pci-")?.1).ok()?;
    let (total_memory, used_memory) = card.memory_info().ok().map(|m| (m.total, m.used)).unzip();
    Some(Readings {
        utilization: card.utilization_rates().ok().map(|percent| percent.gpu as f32 / 100.0),
        total_memory,
        used_memory,
        temperature: card.temperature(TemperatureSensor::Gpu).ok().map(|degrees| degrees as f32),
        power: card.power_usage().ok().map(|milliwatts| milliwatts as f32 / 1000.0),
    })
}
