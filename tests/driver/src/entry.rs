//! What the Vulkan loader calls, and the functions that stand in for the real driver's.

#![allow(unsafe_code, non_snake_case, non_upper_case_globals)]

use crate::{Failure, Submission, pose, queue, shaders};
use ash::vk;
use libloading::Library;
use std::ffi::{CStr, c_char};
use std::sync::{LazyLock, OnceLock};
use std::{mem::transmute, slice};

const REAL: &str = "TWINKERNEL_DRIVER_REAL";
const LOST: vk::Result = vk::Result::ERROR_DEVICE_LOST;

type Function = unsafe extern "system" fn();

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let path = std::env::var_os(REAL).unwrap_or("libvulkan_lvp.so".into());
    // SAFETY: it is a Vulkan driver, which the loader would open in the same way.
    unsafe { Library::new(path) }.expect("the test driver needs lavapipe")
});

/// # Safety
///
/// As for any Vulkan driver.
#[unsafe(no_mangle)]
unsafe extern "system" fn vk_icdNegotiateLoaderICDInterfaceVersion(
    version: &mut u32,
) -> vk::Result {
    // Later versions ask for more of these entry points.
    *version = 5.min(*version);
    type Negotiate = unsafe extern "system" fn(&mut u32) -> vk::Result;
    // SAFETY: every driver has this function, with this type.
    unsafe {
        LIBRARY.get::<Negotiate>(b"vk_icdNegotiateLoaderICDInterfaceVersion").unwrap()(version)
    }
}

/// # Safety
///
/// As for any Vulkan driver.
#[unsafe(no_mangle)]
unsafe extern "system" fn vk_icdGetInstanceProcAddr(
    instance: vk::Instance,
    name: *const c_char,
) -> Option<Function> {
    // SAFETY: the caller's arguments are those of the function.
    unsafe { look_up(b"vk_icdGetInstanceProcAddr", instance, name) }
}

/// # Safety
///
/// As for any Vulkan driver.
#[unsafe(no_mangle)]
unsafe extern "system" fn vk_icdGetPhysicalDeviceProcAddr(
    instance: vk::Instance,
    name: *const c_char,
) -> Option<Function> {
    // SAFETY: the caller's arguments are those of the function.
    unsafe { look_up(b"vk_icdGetPhysicalDeviceProcAddr", instance, name) }
}

/// # Safety
///
/// `through` is one of the two functions above, and `name` ends in a zero.
unsafe fn look_up(through: &[u8], instance: vk::Instance, name: *const c_char) -> Option<Function> {
    // SAFETY: both have this type.
    unsafe {
        let real = LIBRARY.get::<vk::PFN_vkGetInstanceProcAddr>(through).unwrap();
        Some(stand_in(CStr::from_ptr(name), real(instance, name)?))
    }
}

/// Defines each function with the real one in scope under the given name, and `stand_in`.
macro_rules! stand_ins {
    ($(fn $name:ident: $real:ident($($argument:ident: $ty:ty),*) $(-> $result:ty)? $body:block)*) => {
        $(mod $name {
            use super::*;

            pub type Type = unsafe extern "system" fn($($ty),*) $(-> $result)?;
            pub static FORWARD: OnceLock<Type> = OnceLock::new();

            pub unsafe extern "system" fn call($($argument: $ty),*) $(-> $result)? {
                let $real = FORWARD.get().unwrap();
                // SAFETY: the caller keeps Vulkan's rules, so its pointers and counts are valid.
                unsafe { $body }
            }
        })*

        /// # Safety
        ///
        /// `real` is the driver's function of that name.
        unsafe fn stand_in(name: &CStr, real: Function) -> Function {
            let name = name.to_str().unwrap();
            match name.strip_suffix("KHR").unwrap_or(name) {
                // SAFETY: both functions have the type that Vulkan gives the name.
                $(stringify!($name) => unsafe {
                    $name::FORWARD.get_or_init(|| transmute::<Function, $name::Type>(real));
                    transmute::<$name::Type, Function>($name::call)
                })*
                _ => real,
            }
        }
    };
}

stand_ins! {
    fn vkGetDeviceProcAddr: real(device: vk::Device, name: *const c_char) -> Option<Function> {
        Some(stand_in(CStr::from_ptr(name), real(device, name)?))
    }

    fn vkGetPhysicalDeviceProperties: real(
        device: vk::PhysicalDevice, properties: *mut vk::PhysicalDeviceProperties
    ) {
        real(device, properties);
        pose::properties(&mut *properties);
    }

    fn vkGetPhysicalDeviceProperties2: real(
        device: vk::PhysicalDevice, properties: *mut vk::PhysicalDeviceProperties2
    ) {
        real(device, properties);
        pose::properties(&mut (*properties).properties);
        let mut next = (*properties).p_next.cast::<vk::BaseOutStructure>();
        while !next.is_null() {
            match (*next).s_type {
                vk::StructureType::PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES => {
                    pose::allocation_limit(&mut *next.cast());
                }
                vk::StructureType::PHYSICAL_DEVICE_SUBGROUP_PROPERTIES => {
                    pose::subgroups(&mut *next.cast());
                }
                _ => {}
            }
            next = (*next).p_next;
        }
    }

    fn vkCreateShaderModule: real(
        device: vk::Device, info: *const vk::ShaderModuleCreateInfo,
        allocator: *const vk::AllocationCallbacks, module: *mut vk::ShaderModule
    ) -> vk::Result {
        shaders::save(slice::from_raw_parts((*info).p_code.cast(), (*info).code_size));
        real(device, info, allocator, module)
    }

    fn vkCreateComputePipelines: real(
        device: vk::Device, cache: vk::PipelineCache, count: u32,
        infos: *const vk::ComputePipelineCreateInfo, allocator: *const vk::AllocationCallbacks,
        pipelines: *mut vk::Pipeline
    ) -> vk::Result {
        if queue::is_ordered(Failure::RefuseShaders) {
            pipelines.write_bytes(0, count as usize);
            return vk::Result::ERROR_UNKNOWN;
        }
        real(device, cache, count, infos, allocator, pipelines)
    }

    fn vkBeginCommandBuffer: real(
        buffer: vk::CommandBuffer, info: *const vk::CommandBufferBeginInfo
    ) -> vk::Result {
        queue::record(buffer, |work| *work = Submission::default());
        real(buffer, info)
    }

    fn vkCmdDispatch: real(buffer: vk::CommandBuffer, x: u32, y: u32, z: u32) {
        if queue::dispatch(buffer, [x, y, z]) {
            real(buffer, x, y, z);
        }
    }

    fn vkCmdCopyBuffer: real(
        buffer: vk::CommandBuffer, from: vk::Buffer, to: vk::Buffer, count: u32,
        regions: *const vk::BufferCopy
    ) {
        let sizes = slice::from_raw_parts(regions, count as usize).iter().map(|copy| copy.size);
        queue::record(buffer, |work| work.bytes += sizes.sum::<u64>());
        real(buffer, from, to, count, regions);
    }

    fn vkCmdFillBuffer: real(
        buffer: vk::CommandBuffer, to: vk::Buffer, offset: u64, size: u64, word: u32
    ) {
        queue::record(buffer, |work| work.bytes += size);
        real(buffer, to, offset, size, word);
    }

    fn vkQueueSubmit: real(
        to: vk::Queue, count: u32, infos: *const vk::SubmitInfo, fence: vk::Fence
    ) -> vk::Result {
        assert_eq!(count, 1, "wgpu submits one batch at a time");
        let info = *infos;
        if queue::is_ordered(Failure::LoseAtSubmit) {
            return LOST;
        }
        let buffers = match info.command_buffer_count as usize {
            0 => Vec::new(),
            len => queue::submit(slice::from_raw_parts(info.p_command_buffers, len)),
        };
        real(to, 1, &info.command_buffers(&buffers), fence)
    }

    fn vkWaitSemaphores: real(
        device: vk::Device, info: *const vk::SemaphoreWaitInfo, timeout: u64
    ) -> vk::Result {
        let result = real(device, info, timeout);
        if queue::is_ordered(Failure::LoseAtWait) { LOST } else { result }
    }

    fn vkGetSemaphoreCounterValue: real(
        device: vk::Device, semaphore: vk::Semaphore, value: *mut u64
    ) -> vk::Result {
        if queue::is_ordered(Failure::LoseAtWait) { LOST } else { real(device, semaphore, value) }
    }
}
