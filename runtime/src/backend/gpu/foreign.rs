//! Shaders that this crate did not generate. They keep wgpu's guards.

use super::buffer::{GpuBuffer, Window};
use super::device::Gpu;
use super::recorder::{Bound, Call, Job};
use crate::backend::scheduling::{Cost, CostModel, Magnitudes, Reporter};
use crate::backend::{Cancellation, FaultSlot, Resource, ShaderDispatch, View, Wording};
use crate::{Error, Result};
use naga::Statement;
use std::{borrow::Cow, num::NonZeroU64, sync::Arc};
use wgpu::BufferBindingType;

pub struct ForeignShader {
    reporter: Arc<Reporter>,
    resources: Vec<Resource>,
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::ComputePipeline,
    costs: Arc<CostModel>,
    has_loops: bool,
}

impl ForeignShader {
    pub fn compile(
        gpu: &Gpu,
        name: &str,
        module: naga::Module,
        resources: Vec<Resource>,
    ) -> Result<Self> {
        let entries: Vec<_> = (0..).zip(&resources).map(layout_entry).collect();
        let entry = module.entry_points.iter().map(|entry| &entry.function);
        let mut functions = module.functions.iter().map(|(_, function)| function).chain(entry);
        let has_loops = functions.any(|function| has_loop(&function.body));
        drop(functions);
        let (label, source) = (Some(name), wgpu::ShaderSource::Naga(Cow::Owned(module)));
        let (layout, pipeline) = gpu.compile(name, |device| {
            let module =
                device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
            let descriptor = wgpu::BindGroupLayoutDescriptor { label, entries: &entries };
            let layout = device.create_bind_group_layout(&descriptor);
            let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &[Some(&layout)],
                immediate_size: 0,
            });
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: Some(&pipeline_layout),
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            });
            (layout, pipeline)
        })?;
        let reporter =
            Arc::new(Reporter { wording: Wording::named(name).into(), ..Reporter::default() });
        Ok(Self { reporter, resources, layout, pipeline, costs: Arc::default(), has_loops })
    }

    pub fn job(&self, gpu: &Gpu, launch: ShaderDispatch<'_>, slot: FaultSlot) -> Result<Job> {
        let ShaderDispatch { grid, blocks, buffers, .. } = launch;
        let (groups, limit) = (grid.group_count(), gpu.limits.max_compute_workgroups_per_dimension);
        if groups.iter().any(|&count| count > limit) {
            return Err(Error::Unsupported(format!(
                "the grid {:?} takes {groups:?} workgroups, and a shader gets at most {limit} along \
                 an axis: use more axes, or a larger workgroup",
                grid.size
            )));
        }
        let (names, views): (Vec<_>, Vec<_>) = buffers.into_iter().unzip();
        let windows = names.iter().zip(&views).map(|(name, view)| window(gpu, name, view));
        let mut windows = windows.collect::<Result<Vec<_>>>()?.into_iter();
        let bound = self.resources.iter().filter_map(|resource| match *resource {
            Resource::Block { block, .. } => Some(Bound::Block(blocks[block].clone())),
            Resource::Buffer { .. } => windows.next().map(Bound::Window),
        });
        let call = Call {
            reporter: self.reporter.clone(),
            layout: self.layout.clone(),
            pipeline: self.pipeline.clone(),
            bound: bound.collect(),
            groups,
        };
        let arguments = Magnitudes::of_foreign(blocks, &views);
        let cost = Cost { model: self.costs.clone(), arguments, size: grid.threads() };
        // The shader takes its position from the driver, so it cannot run in slices.
        let job = Job::whole(Some(cost), move |recorder| recorder.launch_foreign(&call));
        let job = job.keeping(views);
        let slot = if self.has_loops { slot } else { slot.steered_by(Vec::new()) };
        Ok(job.reporting(slot, &self.reporter, &Cancellation::default()))
    }
}

fn has_loop(block: &naga::Block) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Loop { .. } => true,
        Statement::Block(inner) => has_loop(inner),
        Statement::If { accept, reject, .. } => has_loop(accept) || has_loop(reject),
        Statement::Switch { cases, .. } => cases.iter().any(|case| has_loop(&case.body)),
        _ => false,
    })
}

/// The shader sees the whole binding, so that must be exactly the view.
fn window(gpu: &Gpu, name: &str, view: &View) -> Result<Window> {
    let (offset, size, device) = (view.byte_offset(), view.byte_len(), &gpu.description);
    let step = gpu.limits.min_storage_buffer_offset_alignment as usize;
    let limit = device.limits.slice_bytes;
    if !offset.is_multiple_of(step) || !size.is_multiple_of(4) || size > limit {
        return Err(Error::Unsupported(format!(
            "`{name}` has {size} bytes from byte {offset}, but a shader's buffer on {device} starts \
             at a multiple of {step} bytes, and has a multiple of 4 up to {limit}"
        )));
    }
    let buffer = view.allocation.get::<GpuBuffer>()?.raw.clone();
    Ok(Window { buffer, offset: offset as u64, size: size as u64 })
}

fn layout_entry((binding, resource): (u32, &Resource)) -> wgpu::BindGroupLayoutEntry {
    let (ty, size) = match *resource {
        Resource::Block { size, is_uniform: true, .. } => (BufferBindingType::Uniform, size),
        Resource::Block { size, .. } => (BufferBindingType::Storage { read_only: true }, size),
        Resource::Buffer { size, is_written } => {
            (BufferBindingType::Storage { read_only: !is_written }, size)
        }
    };
    wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset: matches!(resource, Resource::Block { .. }),
            min_binding_size: NonZeroU64::new(size as u64),
        },
        count: None,
    }
}
