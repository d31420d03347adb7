//! The GPU baseline: hand-written WGSL on plain wgpu, with no checks and all launches in one pass.

use crate::error::Result;
use bytemuck::Pod;
use wgpu::BufferUsages as Usage;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

/// Workgroups in one row of a long dispatch. Shaders number their items with `item`.
const ROW: u32 = 1 << 15;

/// Binding 0 is the uniform `size`, the inputs follow, and the output is last.
pub struct Shader<'a> {
    pub code: &'static str,
    pub size: [u32; 4],
    pub inputs: Vec<&'a [u8]>,
    pub dispatch: Dispatch,
}

pub struct Dispatch {
    pub workgroups: [u32; 2],
    /// As in the shader.
    pub workgroup_size: [u32; 2],
    /// It is added to a shader that has none.
    entry_point: &'static str,
}

/// A square of threads in tiles of 16×16.
pub fn tiles(side: usize) -> Dispatch {
    Dispatch { workgroups: [side as u32 / 16; 2], workgroup_size: [16; 2], entry_point: "" }
}

/// Enough workgroups of 256 for so many threads.
pub fn linear(threads: usize) -> Dispatch {
    let workgroups = threads.div_ceil(256) as u32;
    let rows = workgroups.div_ceil(ROW);
    Dispatch {
        workgroups: [workgroups.div_ceil(rows), rows],
        workgroup_size: [256, 1],
        entry_point: "",
    }
}

/// Calls the shader's function `each` with every index below `size.x`, which is `len`.
pub fn map(len: usize) -> Dispatch {
    Dispatch { entry_point: MAP, ..linear(len) }
}

const MAP: &str = "
@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let i = item(id, groups);
    if i < size.x { each(i); }
}
";

const PRELUDE: &str = "
@group(0) @binding(0) var<uniform> size: vec4u;
fn item(id: vec3u, groups: vec3u) -> u32 { return id.x + id.y * groups.x * 256u; }
";

pub struct RawGpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

/// A shader with its buffers.
pub struct RawKernel<'a> {
    gpu: &'a RawGpu,
    pipeline: wgpu::ComputePipeline,
    bind_group: wgpu::BindGroup,
    workgroups: [u32; 2],
    pub inputs: Vec<wgpu::Buffer>,
    pub output: wgpu::Buffer,
}

impl RawGpu {
    pub fn open(name: &str) -> Result<Self> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.flags = wgpu::InstanceFlags::empty();
        let instance = wgpu::Instance::new(descriptor);
        let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
        let adapter = adapters.iter().find(|adapter| adapter.get_info().name == name);
        let adapter = adapter.ok_or_else(|| format!("wgpu has no adapter called {name}"))?;
        let descriptor =
            wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        Ok(Self { device, queue })
    }

    pub fn prepare(&self, shader: &Shader<'_>, output_bytes: usize) -> Result<RawKernel<'_>> {
        let largest = shader.inputs.iter().map(|input| input.len()).fold(output_bytes, usize::max);
        if largest as u64 > self.device.limits().max_storage_buffer_binding_size {
            return Err(format!("the adapter cannot bind {largest} bytes: lower `--scale`").into());
        }
        let filled = |contents, usage| {
            self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
        };
        let size = filled(bytemuck::bytes_of(&shader.size), Usage::UNIFORM);
        let inputs =
            shader.inputs.iter().map(|input| filled(input, Usage::STORAGE | Usage::COPY_DST));
        let inputs: Vec<_> = inputs.collect();
        let output = self.buffer(output_bytes as u64, Usage::STORAGE | Usage::COPY_SRC);

        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &self.unchecked_module(shader),
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &[],
                zero_initialize_workgroup_memory: false,
            },
            cache: None,
        });
        let entries: Vec<_> = (0..)
            .zip([&size].into_iter().chain(&inputs).chain([&output]))
            .map(|(binding, it)| wgpu::BindGroupEntry { binding, resource: it.as_entire_binding() })
            .collect();
        let bind_group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &entries,
        });
        let workgroups = shader.dispatch.workgroups;
        Ok(RawKernel { gpu: self, pipeline, bind_group, workgroups, inputs, output })
    }

    #[expect(unsafe_code)]
    fn unchecked_module(&self, shader: &Shader<'_>) -> wgpu::ShaderModule {
        let (code, entry_point) = (shader.code, shader.dispatch.entry_point);
        let source = wgpu::ShaderSource::Wgsl(format!("{PRELUDE}{code}{entry_point}").into());
        let descriptor = wgpu::ShaderModuleDescriptor { label: None, source };
        let checks = wgpu::ShaderRuntimeChecks::unchecked();
        // SAFETY: the shaders are this package's own. Their loops end, and their indices stay below
        // the sizes that their buffers were made with.
        unsafe { self.device.create_shader_module_trusted(descriptor, checks) }
    }

    pub fn buffer(&self, size: u64, usage: Usage) -> wgpu::Buffer {
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        self.device.create_buffer(&descriptor)
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Polls without sleeping, which is the quickest way to learn that the work is done.
    pub fn wait(&self) -> Result<()> {
        while !self.device.poll(wgpu::PollType::Poll)?.is_queue_empty() {
            std::thread::yield_now();
        }
        Ok(())
    }
}

impl RawKernel<'_> {
    pub fn record(&self, encoder: &mut wgpu::CommandEncoder, repeats: u32) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        for _ in 0..repeats {
            pass.dispatch_workgroups(self.workgroups[0], self.workgroups[1], 1);
        }
    }

    pub fn run(&self, repeats: u32) -> Result<()> {
        let mut encoder = self.gpu.encoder();
        self.record(&mut encoder, repeats);
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    pub fn read<T: Pod>(&self) -> Result<Vec<T>> {
        let staging = self.gpu.buffer(self.output.size(), Usage::MAP_READ | Usage::COPY_DST);
        let mut encoder = self.gpu.encoder();
        encoder.copy_buffer_to_buffer(&self.output, 0, &staging, 0, None);
        self.gpu.queue.submit([encoder.finish()]);
        staging.map_async(wgpu::MapMode::Read, .., drop);
        self.gpu.wait()?;
        Ok(bytemuck::cast_slice(&staging.get_mapped_range(..)?).to_vec())
    }
}
