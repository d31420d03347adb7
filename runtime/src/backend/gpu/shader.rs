//! A compiled shader, and its pipeline for each combination of settings.

use super::buffer::STORAGE;
use super::progress::Reporter;
use super::{device::Gpu, unchecked};
use crate::{Error, Result, backend::code::GpuCode, lock};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use twinkernel_ir::shader::{Binding, Interface, LAUNCH_DECLARATION, Setting};
use twinkernel_ir::{Program, Site};

pub struct Shader {
    pub reporter: Arc<Reporter>,
    pub interface: Interface,
    /// The launch block travels as immediates, and is not among `bindings`.
    pub has_immediates: bool,
    /// Each with what to bind unless a dispatch has something better.
    pub bindings: Vec<(Binding, Option<wgpu::Buffer>)>,
    pub layout: wgpu::BindGroupLayout,
    pipeline_layout: wgpu::PipelineLayout,
    module: wgpu::ShaderModule,
    pipelines: Mutex<HashMap<Vec<u32>, wgpu::ComputePipeline>>,
}

impl Shader {
    /// Compiles the code on its first use with this device.
    pub fn get(gpu: &Gpu, name: &str, sites: &[Site], code: &'static GpuCode) -> Result<Arc<Self>> {
        let key = std::ptr::from_ref(code).addr();
        if let Some(known) = lock(&gpu.shaders).get(&key) {
            return Ok(known.clone());
        }
        let shader = Arc::new(Self::compile(gpu, name, sites, code, true)?);
        Ok(lock(&gpu.shaders).entry(key).or_insert(shader).clone())
    }

    pub fn compile(
        gpu: &Gpu,
        name: &str,
        sites: &[Site],
        code: &GpuCode,
        is_embedded: bool,
    ) -> Result<Self> {
        let interface = code.interface();
        let has_immediates = fits_immediates(gpu, interface);
        let (wgsl, immediate_size) = match has_immediates {
            true => (
                code.wgsl().replacen(LAUNCH_DECLARATION, "var<immediate>", 1),
                interface.launch.len() as u32 * 4,
            ),
            false => (code.wgsl().into(), 0),
        };
        let bindings = bound(gpu, interface)
            .map(|binding| Ok((binding, default_buffer(gpu, interface, binding)?)))
            .collect::<Result<_>>()?;
        let entries: Vec<_> = bound(gpu, interface).map(layout_entry).collect();
        gpu.capture(|device| {
            let label = Some(name);
            let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label,
                entries: &entries,
            });
            let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &[Some(&layout)],
                immediate_size,
            });
            Self {
                reporter: Arc::new(Reporter {
                    name: name.into(),
                    sites: sites.into(),
                    stops: interface.stops.clone(),
                }),
                interface: interface.clone(),
                has_immediates,
                bindings,
                layout,
                pipeline_layout,
                module: unchecked::module(gpu, name, &wgsl, is_embedded),
                pipelines: Mutex::default(),
            }
        })
    }

    pub fn pipeline(
        &self,
        gpu: &Gpu,
        value_of: impl Fn(Setting) -> u32,
    ) -> Result<wgpu::ComputePipeline> {
        let values: Vec<_> = self.interface.settings.iter().map(|&s| value_of(s)).collect();
        if let Some(known) = lock(&self.pipelines).get(&values) {
            return Ok(known.clone());
        }
        let ids: Vec<_> = (0..values.len()).map(|id| id.to_string()).collect();
        let constants: Vec<_> = ids.iter().zip(&values).map(|(id, &v)| (&**id, v.into())).collect();
        let pipeline = gpu.capture(|device| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(&self.reporter.name),
                layout: Some(&self.pipeline_layout),
                module: &self.module,
                entry_point: None,
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &constants,
                    // The shader does it, with all of its threads.
                    zero_initialize_workgroup_memory: false,
                },
                cache: None,
            })
        })?;
        Ok(lock(&self.pipelines).entry(values).or_insert(pipeline).clone())
    }
}

/// Says why a device can never run a kernel.
pub fn check_support(gpu: &Gpu, program: &Program, code: &GpuCode) -> Result<()> {
    let (interface, device) = (code.interface(), &gpu.description);
    let (needs, has, name) = (interface.needs, device.features(), &program.name);
    let features = [
        (needs.float64, has.float64, "`f64`"),
        (needs.int64, has.int64, "64-bit integers"),
        (needs.atomic64, has.atomic64, "64-bit atomics"),
        (needs.subgroups, has.subgroups, "subgroup operations"),
    ];
    if let Some((.., feature)) = features.iter().find(|(needed, present, _)| *needed && !present) {
        return Err(Error::Unsupported(format!("`{name}` uses {feature}, which {device} lacks")));
    }
    let is_users = |binding: &Binding| matches!(binding, Binding::Buffer { .. });
    let (users, own): (Vec<_>, Vec<_>) = bound(gpu, interface).partition(is_users);
    let limit =
        (gpu.limits.max_storage_buffers_per_shader_stage as usize).saturating_sub(own.len());
    if users.len() > limit {
        return Err(Error::Unsupported(format!(
            "`{name}` uses {} buffers, and the limit for it on {device} is {limit}; gather some \
             of them in one buffer of structs",
            users.len()
        )));
    }
    Ok(())
}

/// Vulkan lets threads index immediates only all alike.
fn fits_immediates(gpu: &Gpu, interface: &Interface) -> bool {
    gpu.device.features().contains(wgpu::Features::IMMEDIATES)
        && !interface.indexes_uniforms
        && (1..=gpu.limits.max_immediate_size as usize / 4).contains(&interface.launch.len())
}

fn bound(gpu: &Gpu, interface: &Interface) -> impl Iterator<Item = Binding> {
    let has_immediates = fits_immediates(gpu, interface);
    interface.bindings.iter().copied().filter(move |b| !(has_immediates && *b == Binding::Launch))
}

fn layout_entry(binding: Binding) -> wgpu::BindGroupLayoutEntry {
    wgpu::BindGroupLayoutEntry {
        binding: binding.number(),
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Storage { read_only: !binding.is_writable() },
            has_dynamic_offset: binding == Binding::Launch,
            min_binding_size: None,
        },
        count: None,
    }
}

/// The constants, or a stand-in for an empty view: no binding can be empty, and a thread that has
/// faulted may still read element 0.
fn default_buffer(
    gpu: &Gpu,
    interface: &Interface,
    binding: Binding,
) -> Result<Option<wgpu::Buffer>> {
    Ok(match binding {
        Binding::Launch | Binding::Faults => None,
        Binding::Buffer { element_size, .. } => {
            Some(gpu.create_buffer(element_size.max(1).next_multiple_of(4).into(), STORAGE)?)
        }
        Binding::Constants => {
            let buffer = gpu.create_buffer(interface.constants.len() as u64, STORAGE)?;
            gpu.capture(|_| gpu.queue.write_buffer(&buffer, 0, &interface.constants))?;
            Some(buffer)
        }
    })
}
