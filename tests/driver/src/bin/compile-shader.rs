//! `compile-shader FILE.spv [UNIFORM_BINDING]`: has the first Vulkan device compile a compute
//! shader, and runs nothing. That is all that RADV can do without its hardware, so wgpu cannot open it.

#![allow(unsafe_code)]

use ash::vk;
use std::error::Error;

const BINDINGS: u32 = 16;
const IMMEDIATE_BYTES: u32 = 256;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let file = arguments.next().ok_or("usage: compile-shader FILE.spv [UNIFORM_BINDING]")?;
    let uniform = arguments.next().map(|number| number.parse()).transpose()?;
    let code = ash::util::read_spv(&mut std::fs::File::open(file)?)?;
    // SAFETY: the file is one that wgpu made, and each object lives until the process ends.
    unsafe {
        let entry = std::mem::ManuallyDrop::new(ash::Entry::load()?);
        compile(&open(&entry)?, &code, uniform)
    }
}

/// With robust buffers, as wgpu asks for.
unsafe fn open(entry: &ash::Entry) -> Result<ash::Device, Box<dyn Error>> {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    let instance = vk::InstanceCreateInfo::default().application_info(&application);
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    let extensions = [ash::ext::robustness2::NAME.as_ptr()];
    let features = vk::PhysicalDeviceFeatures::default().robust_buffer_access(true);
    let mut robust =
        vk::PhysicalDeviceRobustness2FeaturesEXT::default().robust_buffer_access2(true);
    let device = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions)
        .enabled_features(&features)
        .push_next(&mut robust);
    // SAFETY: all that the descriptions point to outlives the calls.
    unsafe {
        let instance = entry.create_instance(&instance, None)?;
        let adapters = instance.enumerate_physical_devices()?;
        Ok(instance.create_device(*adapters.first().ok_or("there is no device")?, &device, None)?)
    }
}

unsafe fn compile(
    device: &ash::Device,
    code: &[u32],
    uniform: Option<u32>,
) -> Result<(), Box<dyn Error>> {
    let compute = vk::ShaderStageFlags::COMPUTE;
    let binding = |number| {
        let ty = match Some(number) == uniform {
            true => vk::DescriptorType::UNIFORM_BUFFER,
            false => vk::DescriptorType::STORAGE_BUFFER,
        };
        let binding = vk::DescriptorSetLayoutBinding::default().binding(number);
        binding.descriptor_type(ty).descriptor_count(1).stage_flags(compute)
    };
    let bindings: Vec<_> = (0..BINDINGS).map(binding).collect();
    let immediates = [vk::PushConstantRange::default().stage_flags(compute).size(IMMEDIATE_BYTES)];
    // SAFETY: all that the descriptions point to outlives the calls.
    unsafe {
        let set = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let sets = [device.create_descriptor_set_layout(&set, None)?];
        let layout = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
        let layout =
            device.create_pipeline_layout(&layout.push_constant_ranges(&immediates), None)?;
        let module =
            device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None)?;
        let stage = vk::PipelineShaderStageCreateInfo::default().stage(compute).module(module);
        let pipeline = vk::ComputePipelineCreateInfo::default().stage(stage.name(c"main"));
        let made =
            device.create_compute_pipelines(Default::default(), &[pipeline.layout(layout)], None);
        made.map(drop).map_err(|(_, error)| error.into())
    }
}
