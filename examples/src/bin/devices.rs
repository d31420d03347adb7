//! Lists the devices that kernels can run on.

use twinkernel::{ComputeDevice, DeviceKind, DeviceManager, DeviceMetrics};

fn main() -> twinkernel::Result<()> {
    let manager = DeviceManager::new().wait()?;
    for device in manager.devices() {
        let mark = if device == manager.default_device() { ", the default" } else { "" };
        println!("{}: {}{mark}", device.index(), device.name());
        for (property, value) in properties(device, &manager.device_metrics(device).wait()?) {
            if let Some(value) = value.filter(|value| !value.is_empty()) {
                println!("   {property:<15} {value}");
            }
        }
        println!();
    }
    println!("To choose one, set TWINKERNEL_DEVICE to its index or a part of its name.");
    Ok(())
}

/// What is unknown is `None`.
fn properties(device: &ComputeDevice, now: &DeviceMetrics) -> Vec<(&'static str, Option<String>)> {
    let (limits, is_gpu) = (device.limits(), device.kind() != DeviceKind::Cpu);
    let features: Vec<_> = device.features().iter().map(|feature| feature.to_string()).collect();
    let (threads, shared) = (limits.local_threads, size(limits.shared_bytes as u64));
    vec![
        ("kind", Some(format!("{:?}", device.kind()))),
        ("vendor", Some(device.vendor().into())),
        ("backend", Some(format!("{} {}", device.backend(), device.driver()))),
        ("status", Some(format!("{:?}", device.status()))),
        ("memory", device.total_memory().or(now.total_memory()).map(size)),
        ("largest slice", is_gpu.then(|| size(limits.slice_bytes as u64))),
        ("workgroup", Some(format!("{threads} threads, {shared} shared"))),
        ("subgroup", device.subgroup_size().map(|threads| format!("{threads} threads"))),
        ("features", Some(features.join(", "))),
        ("load", now.utilization().map(|share| format!("{:.0}%", share * 100.0))),
        ("temperature", now.temperature().map(|degrees| format!("{degrees:.0} °C"))),
        ("power", now.power().map(|watts| format!("{watts:.0} W"))),
    ]
}

fn size(bytes: u64) -> String {
    indicatif::BinaryBytes(bytes).to_string()
}
