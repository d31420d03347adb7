//! The calls into wgpu whose safety is up to us.

#![allow(unsafe_code)]

use super::device::Gpu;

/// Compiles a generated shader. wgpu's guards are off only if rustc has seen the kernel too, which
/// keeps it from the insides of the kernel library.
pub fn module(gpu: &Gpu, name: &str, code: naga::Module, is_embedded: bool) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(code));
    let descriptor = wgpu::ShaderModuleDescriptor { label: Some(name), source };
    if gpu.validates || !is_embedded {
        return gpu.device.create_shader_module(descriptor);
    }
    // SAFETY: the generator checks or proves every index and divisor, and gives each loop that is
    // not counted an exit of its own. The lengths that it checks against are those of the bindings.
    unsafe {
        gpu.device.create_shader_module_trusted(descriptor, wgpu::ShaderRuntimeChecks::unchecked())
    }
}

/// The largest heap that is local to the device. wgpu itself does not tell.
#[cfg(any(target_os = "linux", target_os = "windows"))]
pub fn memory_bytes(adapter: &wgpu::Adapter) -> Option<u64> {
    const DEVICE_LOCAL: u32 = 1;
    // SAFETY: the handles are only queried, and the adapter outlives the query.
    let memory = unsafe {
        let raw = adapter.as_hal::<wgpu::hal::api::Vulkan>()?;
        let instance = raw.shared_instance().raw_instance();
        instance.get_physical_device_memory_properties(raw.raw_physical_device())
    };
    let heaps = memory.memory_heaps_as_slice().iter();
    heaps.filter(|heap| heap.flags.as_raw() & DEVICE_LOCAL != 0).map(|heap| heap.size).max()
}

/// What Metal lets a program hold without paging. On Apple's own chips that is a part of the RAM.
#[cfg(target_vendor = "apple")]
pub fn memory_bytes(adapter: &wgpu::Adapter) -> Option<u64> {
    use objc2_metal::MTLDevice;
    // SAFETY: the device is only queried, and the adapter outlives the query.
    let raw = unsafe { adapter.as_hal::<wgpu::hal::api::Metal>()? };
    Some(raw.raw_device().recommendedMaxWorkingSetSize())
}

#[cfg(not(any(target_os = "linux", target_os = "windows", target_vendor = "apple")))]
pub fn memory_bytes(_: &wgpu::Adapter) -> Option<u64> {
    None
}

/// A Vulkan instance that knows of no windows. With those extensions, Mesa connects to the
/// display to rank the adapters, and complains on standard error if there is none.
#[cfg(target_os = "linux")]
pub fn instance(flags: wgpu::InstanceFlags) -> Option<wgpu::Instance> {
    use wgpu::hal::{InstanceDescriptor, api::Vulkan, vulkan};
    let descriptor = InstanceDescriptor {
        name: "twinkernel",
        flags: flags.with_env(),
        memory_budget_thresholds: Default::default(),
        backend_options: Default::default(),
        telemetry: None,
        display: None,
    };
    let without_windows = Box::new(|arguments: vulkan::CreateInstanceCallbackArgs| {
        let unwanted = [c"VK_KHR_wayland_surface", c"VK_KHR_xcb_surface", c"VK_KHR_xlib_surface"];
        arguments.extensions.retain(|name| !unwanted.contains(name));
    });
    // SAFETY: wgpu does without these extensions wherever a driver lacks them, and needs them only
    // to make a surface. The instance is handed over whole.
    unsafe {
        let raw = vulkan::Instance::init_with_callback(&descriptor, Some(without_windows)).ok()?;
        Some(wgpu::Instance::from_hal::<Vulkan>(raw))
    }
}

#[cfg(not(target_os = "linux"))]
pub fn instance(flags: wgpu::InstanceFlags) -> Option<wgpu::Instance> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.flags = flags;
    Some(wgpu::Instance::new(descriptor.with_env()))
}
