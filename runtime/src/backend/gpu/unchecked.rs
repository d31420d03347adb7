//! The calls into wgpu whose safety is up to us.

#![allow(unsafe_code)]

/// Compiles one of this crate's shaders without wgpu's guards.
pub fn trusted_module(device: &wgpu::Device, name: &str, wgsl: &str) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    let descriptor = wgpu::ShaderModuleDescriptor { label: Some(name), source };
    // SAFETY: the generator checks or proves every index and divisor, and gives each loop that is
    // not counted an exit of its own. The lengths that it checks against are those of the bindings.
    unsafe {
        device.create_shader_module_trusted(descriptor, wgpu::ShaderRuntimeChecks::unchecked())
    }
}

pub fn mapped_bytes(view: &mut wgpu::BufferViewMut) -> &mut [u8] {
    // SAFETY: on native backends a mapping is ordinary memory, at worst slow to read, and wgpu
    // fills a new buffer with zeros. The view is the only access to it while it is borrowed.
    unsafe { view.slice(..).as_raw_ptr().as_mut() }
}

/// A Vulkan instance that knows of no windows. With those extensions, Mesa connects to the
/// display to rank the adapters, and complains on standard error if there is none.
#[cfg(target_os = "linux")]
pub fn instance() -> Option<wgpu::Instance> {
    use wgpu::hal::{InstanceDescriptor, api::Vulkan, vulkan};
    let descriptor = InstanceDescriptor {
        name: "twinkernel",
        flags: wgpu::InstanceFlags::empty().with_env(),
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
pub fn instance() -> Option<wgpu::Instance> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.flags = wgpu::InstanceFlags::empty();
    Some(wgpu::Instance::new(descriptor.with_env()))
}
