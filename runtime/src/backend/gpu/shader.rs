//! A compiled shader, and its pipeline for each combination of settings.

use super::buffer::STORAGE;
use super::support::{bound, check_shared_memory, fits_immediates};
use super::{device::Gpu, quirks::Quirks, unchecked};
use super::{hook, scratch};
use crate::backend::scheduling::{KernelCosts, Reporter};
use crate::backend::{Wording, code::GpuCode};
use crate::{Error, Result, lock};
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use twinkernel_ir::shader::{Binding, Interface, Setting, Stop};

pub struct Shader {
    pub reporter: Arc<Reporter>,
    pub interface: Interface,
    pub costs: KernelCosts,
    /// The launch block travels as immediates, and is not among `bindings`.
    pub has_immediates: bool,
    /// Each with what to bind unless a dispatch has something better.
    pub bindings: Vec<(Binding, Option<wgpu::Buffer>)>,
    pub layout: wgpu::BindGroupLayout,
    pipeline_layout: wgpu::PipelineLayout,
    wgsl: Cow<'static, str>,
    module: wgpu::ShaderModule,
    pipelines: Mutex<HashMap<Vec<u32>, wgpu::ComputePipeline>>,
}

impl Shader {
    pub fn compile(
        gpu: &Gpu,
        wording: &Arc<Wording>,
        code: &GpuCode,
        is_embedded: bool,
    ) -> Result<Self> {
        let (interface, name) = (&code.interface, wording.name.as_str());
        let has_immediates = fits_immediates(gpu, interface);
        let mut module = naga::front::wgsl::parse_str(&code.wgsl).map_err(Error::internal)?;
        let mut immediate_size = 0;
        if has_immediates {
            make_launch_immediate(&mut module)?;
            immediate_size = interface.launch.len() as u32 * 4;
        }
        let bindings = bound(gpu, interface)
            .map(|binding| Ok((binding, default_buffer(gpu, interface, binding)?)))
            .collect::<Result<_>>()?;
        let entries: Vec<_> = bound(gpu, interface).map(layout_entry).collect();
        let cuts_loops = Quirks::of(&gpu.description).cuts_loops;
        let can_fault =
            interface.stops.iter().any(|stop| cuts_loops || !matches!(stop, Stop::Cut(_)));
        gpu.compile(name, |device| {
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
                    can_fault,
                    wording: wording.clone(),
                    stops: interface.stops.clone(),
                    messages: interface.messages,
                }),
                interface: interface.clone(),
                costs: KernelCosts::default(),
                has_immediates,
                bindings,
                layout,
                pipeline_layout,
                wgsl: code.wgsl.clone(),
                module: unchecked::module(gpu, name, module, is_embedded),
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
        for (setting, slots) in self.interface.settings.iter().zip(&values) {
            if let Setting::SharedSlots { slot_size, .. } = setting {
                let bytes = slots.saturating_mul(*slot_size);
                check_shared_memory(gpu, &self.reporter.wording.name, &self.interface, bytes)?;
            }
        }
        let ids: Vec<_> = (0..values.len()).map(|id| id.to_string()).collect();
        let constants: Vec<_> = ids.iter().zip(&values).map(|(id, &v)| (&**id, v.into())).collect();
        let name = &self.reporter.wording.name;
        let other =
            hook::installed().and_then(|it| it.replace(&gpu.device, name, &self.wgsl, &constants));
        let pipeline = gpu.compile(name, |device| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(&self.reporter.wording.name),
                layout: Some(&self.pipeline_layout),
                module: other.as_ref().unwrap_or(&self.module),
                entry_point: Some("main"),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: if other.is_some() { &[] } else { &constants },
                    // The shader does it, with all of its threads.
                    zero_initialize_workgroup_memory: false,
                },
                cache: None,
            })
        })?;
        Ok(lock(&self.pipelines).entry(values).or_insert(pipeline).clone())
    }
}

fn make_launch_immediate(module: &mut naga::Module) -> Result<()> {
    let binding = Some(naga::ResourceBinding { group: 0, binding: Binding::Launch.number() });
    let mut globals = module.global_variables.iter_mut().map(|(_, global)| global);
    let launch = globals.find(|global| global.binding == binding);
    let launch = launch.ok_or_else(|| Error::internal("a shader lacks its launch block"))?;
    (launch.space, launch.binding) = (naga::AddressSpace::Immediate, None);
    Ok(())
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

/// The constants, the scratch buffer, or a stand-in for an empty view: no binding can be empty, and a thread that has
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
        Binding::Scratch => Some(scratch::buffer(gpu)?),
        Binding::Constants => {
            let buffer = gpu.create_buffer(interface.constants.len() as u64, STORAGE)?;
            gpu.capture(|_| gpu.queue.write_buffer(&buffer, 0, &interface.constants))?;
            Some(buffer)
        }
    })
}
