//! Listing, choosing and opening devices.

use super::Own;
use std::collections::HashSet;
use twinkernel::{ComputeContext, ContextOptions, DeviceKind, DeviceManager};
use twinkernel::{DeviceSelectionCriteria, DeviceStatus, Error};
use twinkernel_tests::needs_gpu;

fn manager() -> DeviceManager {
    pollster::block_on(DeviceManager::new()).unwrap()
}

#[test]
fn gpus_come_first_and_the_cpu_last() {
    needs_gpu!();
    let manager = manager();
    let devices = manager.devices();
    for (index, device) in devices.iter().enumerate() {
        assert_eq!((device.index(), manager.device(index)), (index, Some(device)));
        assert_eq!(device.kind() == DeviceKind::Cpu, index + 1 == devices.len());
        assert_eq!(device.status(), DeviceStatus::Available);
        assert_eq!(device.subgroup_size().is_some(), device.features().subgroups);
        assert!(!device.name().is_empty() && device.limits().local_threads >= 64, "{device:?}");
    }
    assert_eq!(devices.iter().map(|d| d.id()).collect::<HashSet<_>>().len(), devices.len());
    assert_eq!(manager.device(devices.len()), None);

    assert_eq!(ComputeContext::gpu().unwrap().device(), &devices[0]);
    assert_eq!(Some(ComputeContext::cpu().device()), devices.last());
    assert_eq!(ComputeContext::new().unwrap().device(), manager.default_device());
    assert_eq!(ComputeContext::reference().device().index(), devices.len());
}

#[test]
fn a_device_is_selected_or_each_says_why_not() {
    needs_gpu!();
    let manager = manager();
    let gpu = DeviceSelectionCriteria::new().with_cpu_allowed(false);
    assert_eq!(manager.select_device(&gpu).unwrap().index(), 0);

    let refusal = manager.select_device(&gpu.with_minimum_memory(u64::MAX)).unwrap_err();
    assert!(matches!(refusal, Error::NoDevice(_)));
    for (line, device) in refusal.to_string().lines().skip(1).zip(manager.devices()) {
        assert!(line.contains(device.name()) && line.contains("memory"), "{refusal}");
    }
    assert!(refusal.to_string().contains("the CPU is not allowed"), "{refusal}");
}

#[test]
fn a_device_that_is_not_listed_is_refused() {
    let reference = ComputeContext::reference().device().clone();
    let created = manager().create_context(&reference, ContextOptions::new()).wait();
    assert!(matches!(created, Err(Error::NoDevice(_))));
    assert!(matches!(manager().reset_device(&reference).wait(), Err(Error::NoDevice(_))));
}

#[test]
fn contexts_share_a_device_and_keep_their_options() {
    for own in Own::all() {
        let options = ContextOptions::new().with_label("physics").with_memory_budget(1 << 20);
        let (first, second) = (own.context_with(options.clone()), own.context());
        assert_eq!((first.options(), second.options().label()), (&options, None));
        assert!(format!("{first:?}").contains("physics"));
        let buffers = [first.upload(&[1u8, 2]).unwrap(), second.upload(&[3u8]).unwrap()];
        assert_eq!(own.metrics().bytes_allocated(), 3);
        assert_eq!(buffers.map(|buffer| buffer.read().wait().unwrap()), [&[1, 2][..], &[3]]);
    }
}

#[test]
fn the_shared_manager_counts_contexts_that_it_did_not_make() {
    let (manager, context) = (manager(), ComputeContext::cpu());
    let uploaded = || manager.device_metrics(context.device()).wait().unwrap().bytes_uploaded();
    let before = uploaded();
    context.upload(&[0u8; 1000]).unwrap();
    assert!(uploaded() >= before + 1000);
}

#[test]
fn readings_come_from_the_system_or_are_absent() {
    needs_gpu!();
    let cpu = Own::cpu();
    std::thread::sleep(std::time::Duration::from_millis(250));
    let metrics = cpu.metrics();
    assert!((0.0..=1.0).contains(&metrics.utilization().unwrap()));
    assert_eq!(metrics.total_memory(), cpu.device.total_memory());
    assert!(metrics.used_memory().unwrap() <= metrics.total_memory().unwrap());
    assert!(metrics.uptime().as_millis() >= 250 && metrics.busy_time().is_zero());

    let metrics = Own::gpu().metrics();
    assert_eq!([metrics.utilization(), metrics.temperature(), metrics.power()], [None; 3]);
}
