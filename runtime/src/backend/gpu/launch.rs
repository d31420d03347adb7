//! Turns any part of a map or a grid into dispatches within the device's limits.

use super::buffer::{Window, elements_per_step};
use super::recorder::{Dispatch, Job, Recorder};
use super::scratch;
use super::{device::Gpu, quirks::Quirks, shader::Shader};
use crate::Result;
use crate::backend::scheduling::{LEAST_THREADS, dispatch_size, first_box, pieces};
use crate::backend::{Arguments, Grid, GridDispatch, MapDispatch, Source, View, Workgroup};
use std::{ops::Range, sync::Arc};
use twinkernel_ir::shader::{LaunchWord, MAP_GROUP_SIZE, Setting};

/// A view as a shader gets it.
#[derive(Clone, Default)]
struct BoundView {
    window: Option<Window>,
    offset: u32,
    len: u32,
}

impl BoundView {
    fn new(gpu: &Gpu, view: &View) -> Result<Self> {
        let bound = (view.byte_len() > 0).then(|| Window::around(gpu, view));
        let (window, offset) = bound.transpose()?.unzip();
        Ok(Self { window, offset: offset.unwrap_or(0), len: view.len as u32 })
    }
}

/// What all the dispatches of a map or a grid have in common.
struct Call {
    shader: Arc<Shader>,
    pipeline: wgpu::ComputePipeline,
    uniforms: Vec<u8>,
    memories: Vec<BoundView>,
}

impl Call {
    fn new(
        gpu: &Gpu,
        shader: &Arc<Shader>,
        arguments: &Arguments,
        mut variant: Variant,
    ) -> Result<Self> {
        let memories = arguments.memories.iter().map(|view| BoundView::new(gpu, view));
        let memories = memories.collect::<Result<Vec<_>>>()?;
        variant.has_offsets |= memories.iter().any(|memory| memory.offset != 0);
        let (pipeline, uniforms) = (variant.pipeline(gpu, shader)?, arguments.uniforms.into());
        Ok(Self { shader: shader.clone(), pipeline, uniforms, memories })
    }

    /// `items` are a map's sources and output. `own` gives the words that are particular to maps
    /// or to grids.
    fn dispatch(
        &self,
        mut items: Vec<BoundView>,
        groups: [u32; 3],
        own: impl Fn(LaunchWord) -> u32,
    ) -> Dispatch {
        items.extend_from_slice(&self.memories);
        let (interface, buffers) = (&self.shader.interface, items);
        let uniform_word = |word: usize| {
            std::array::from_fn(|byte| *self.uniforms.get(word * 4 + byte).unwrap_or(&0))
        };
        let mut block = Vec::with_capacity(interface.launch.len() * 4);
        for &word in &interface.launch {
            block.extend(match word {
                LaunchWord::Zero | LaunchWord::FaultSlot => [0; 4],
                LaunchWord::Uniform(word) => uniform_word(word as usize),
                LaunchWord::Len(buffer) => buffers[buffer as usize].len.to_le_bytes(),
                LaunchWord::Offset(buffer) => buffers[buffer as usize].offset.to_le_bytes(),
                LaunchWord::DispatchGroups(axis) => groups[axis as usize].to_le_bytes(),
                _ => own(word).to_le_bytes(),
            });
        }
        if interface.indexes_uniforms {
            block.extend(&self.uniforms);
            block.resize(block.len().next_multiple_of(4), 0);
        }
        let buffers = buffers.into_iter().map(|buffer| buffer.window).collect();
        Dispatch { pipeline: self.pipeline.clone(), buffers, launch_block: block, groups }
    }
}

/// What a pipeline is made for. The default is a map over whole buffers.
#[derive(Default)]
pub struct Variant<'a> {
    pub workgroup: Option<Workgroup>,
    pub sources: &'a [Source],
    pub has_offsets: bool,
}

impl Variant<'_> {
    pub fn pipeline(&self, gpu: &Gpu, shader: &Shader) -> Result<wgpu::ComputePipeline> {
        let shared_len = self.workgroup.map_or(0, |workgroup| workgroup.dynamic_shared_len);
        let source = |item: u32| self.sources.get(item as usize);
        let quirks = Quirks::of(&gpu.description);
        shader.pipeline(gpu, |setting| match setting {
            Setting::GroupSize(axis) => self.workgroup.map_or(1, |group| group.size[axis as usize]),
            Setting::SharedLen => shared_len,
            Setting::SharedSlots { element_size, slot_size } => {
                (shared_len * element_size).div_ceil(slot_size).max(1)
            }
            Setting::HasOffsets => self.has_offsets.into(),
            Setting::IsRange(item) => matches!(source(item), Some(Source::Range { .. })).into(),
            Setting::IsInPlace(item) => matches!(source(item), Some(Source::InPlace)).into(),
            Setting::TakesNeighbours => quirks.merges_accesses.into(),
            Setting::CutsLoops => quirks.cuts_loops.into(),
            Setting::CopiesIndices => quirks.copies_indices.into(),
            Setting::AssumesFinite => quirks.assumes_finite.into(),
        })
    }
}

pub fn map_job(gpu: &Gpu, shader: &Arc<Shader>, map: &MapDispatch) -> Result<Job> {
    let (sources, output) = (map.sources.to_vec(), map.output.clone());
    let most_groups = scratch::most_groups(&shader.interface, MAP_GROUP_SIZE);
    let step =
        items_per_dispatch(gpu, map).min(most_groups.saturating_mul(MAP_GROUP_SIZE as usize));
    let has_offset = |view: &View| {
        let alignment = elements_per_step(gpu, view.element_size);
        let later_ones_have = step < view.len && !step.is_multiple_of(alignment);
        view.element_size > 0 && (later_ones_have || !view.start.is_multiple_of(alignment))
    };
    let has_offsets = item_views(map).any(has_offset);
    let variant = Variant { workgroup: None, sources: map.sources, has_offsets };
    let call = Call::new(gpu, shader, &map.arguments, variant)?;
    let cost = shader.costs.of_map(map);
    let record = move |recorder: &mut Recorder, items: Range<usize>| {
        let dispatch = |first: usize| {
            let items = first..items.end.min(first + step);
            map_dispatch(recorder.gpu(), &call, &sources, &output, items)
        };
        let dispatches = items.clone().step_by(step).map(dispatch).collect::<Result<_>>()?;
        recorder.launch(&call.shader, dispatches)?;
        Ok(items.end)
    };
    Ok(Job::divisible(cost, LEAST_THREADS, record).keeping(map.arguments.memories.into()))
}

fn map_dispatch(
    gpu: &Gpu,
    call: &Call,
    sources: &[Source],
    output: &View,
    items: Range<usize>,
) -> Result<Dispatch> {
    let mut buffers = Vec::with_capacity(sources.len() + 1 + call.memories.len());
    for source in sources {
        buffers.push(match source {
            Source::Buffer(view) => BoundView::new(gpu, &view.slice(items.clone()))?,
            _ => BoundView::default(),
        });
    }
    buffers.push(BoundView::new(gpu, &output.slice(items.clone()))?);

    let per_thread = call.shader.interface.items_per_thread;
    let skipped = buffers[sources.len()].offset % per_thread;
    let groups = (skipped + items.len() as u32).div_ceil(per_thread * MAP_GROUP_SIZE);
    let rows = groups.div_ceil(gpu.limits.max_compute_workgroups_per_dimension);
    let row_groups = groups.div_ceil(rows);
    let range_start = |item: u32| match sources[item as usize] {
        Source::Range { start } => start.wrapping_add(items.start as u64),
        _ => 0,
    };
    Ok(call.dispatch(buffers, [row_groups, rows, 1], |word| match word {
        LaunchWord::RowThreads => row_groups * MAP_GROUP_SIZE,
        LaunchWord::FirstItem => items.start as u32,
        LaunchWord::RangeLow(item) => range_start(item) as u32,
        LaunchWord::RangeHigh(item) => (range_start(item) >> 32) as u32,
        _ => 0,
    }))
}

fn item_views<'a>(map: &MapDispatch<'a>) -> impl Iterator<Item = &'a View> {
    let sources = map.sources.iter().filter_map(|source| match source {
        Source::Buffer(view) => Some(view),
        _ => None,
    });
    sources.chain([map.output])
}

/// As many as every binding has room for, wherever it starts.
fn items_per_dispatch(gpu: &Gpu, map: &MapDispatch) -> usize {
    let room = |view: &View| {
        let step = elements_per_step(gpu, view.element_size);
        let most = gpu.description.limits.slice_bytes.checked_div(view.element_size)?;
        Some(most.saturating_sub(step - 1))
    };
    match item_views(map).filter_map(room).min() {
        None => map.output.len,
        // A round number keeps the later dispatches free of offsets.
        Some(most @ 256..) => most / 256 * 256,
        Some(most) => most.max(1),
    }
}

/// Its parts are ranges of workgroups, row by row.
pub fn grid_job(gpu: &Gpu, shader: &Arc<Shader>, launch: &GridDispatch) -> Result<Job> {
    let GridDispatch { ref arguments, grid } = *launch;
    let variant = Variant { workgroup: Some(grid.workgroup), ..Variant::default() };
    let call = Call::new(gpu, shader, arguments, variant)?;
    let threads = grid.workgroup.size.iter().product();
    let cost = shader.costs.of_grid(launch);
    let record = move |recorder: &mut Recorder, groups: Range<usize>| {
        let (first, size) = first_box(grid.group_count(), groups.clone());
        let most = recorder.gpu().limits.max_compute_workgroups_per_dimension;
        let step =
            dispatch_size(size, [most; 3], scratch::most_groups(&call.shader.interface, threads));
        recorder.launch(&call.shader, box_dispatches(&call, grid, first, size, step))?;
        Ok(groups.start + size.iter().product::<u32>() as usize)
    };
    let least = LEAST_THREADS.div_ceil(threads as usize);
    Ok(Job::divisible(cost, least, record).keeping(arguments.memories.into()))
}

fn box_dispatches(
    call: &Call,
    grid: Grid,
    first: [u32; 3],
    size: [u32; 3],
    step: [u32; 3],
) -> Vec<Dispatch> {
    let dispatch = |[corner, groups]: [[u32; 3]; 2]| {
        call.dispatch(Vec::new(), groups, |word| match word {
            LaunchWord::GlobalSize(axis) => grid.size[axis as usize],
            LaunchWord::GroupCount(axis) => grid.group_count()[axis as usize],
            LaunchWord::FirstGroup(axis) => corner[axis as usize],
            _ => 0,
        })
    };
    pieces(first, size, step).map(dispatch).collect()
}
