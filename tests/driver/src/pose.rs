//! Changes what the device says of itself.

use ash::vk;

pub const POSE: &str = "TWINKERNEL_DRIVER_POSE";

const MOST_BUFFER_BYTES: u64 = 256 << 20;

fn is_posing(pose: &str) -> bool {
    let poses = std::env::var(POSE).unwrap_or_default();
    poses.split(',').any(|named| named == pose)
}

pub fn properties(properties: &mut vk::PhysicalDeviceProperties) {
    if is_posing("discrete") {
        properties.device_type = vk::PhysicalDeviceType::DISCRETE_GPU;
    }
    // Without lavapipe's name it gets none of lavapipe's workarounds, so results may be wrong.
    if is_posing("renamed") {
        *properties = properties.device_name(c"Test device").unwrap();
    }
    if is_posing("webgpu-limits") {
        properties.limits = vk::PhysicalDeviceLimits {
            max_uniform_buffer_range: 64 << 10,
            max_storage_buffer_range: 128 << 20,
            max_push_constants_size: 0,
            max_per_stage_descriptor_uniform_buffers: 12,
            max_per_stage_descriptor_storage_buffers: 8,
            max_descriptor_set_uniform_buffers_dynamic: 8,
            max_descriptor_set_storage_buffers_dynamic: 4,
            max_compute_shared_memory_size: 16 << 10,
            max_compute_work_group_count: [65_535; 3],
            max_compute_work_group_invocations: 256,
            max_compute_work_group_size: [256, 256, 64],
            min_uniform_buffer_offset_alignment: 256,
            min_storage_buffer_offset_alignment: 256,
            ..properties.limits
        };
    }
}

pub fn allocation_limit(properties: &mut vk::PhysicalDeviceMaintenance3Properties) {
    if is_posing("webgpu-limits") {
        properties.max_memory_allocation_size = MOST_BUFFER_BYTES;
    }
}

pub fn subgroups(properties: &mut vk::PhysicalDeviceSubgroupProperties) {
    if is_posing("no-subgroups") {
        properties.supported_operations = vk::SubgroupFeatureFlags::BASIC;
    }
}
