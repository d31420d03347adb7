//! Turns a map or a grid into dispatches within the device's limits.

use super::buffer::{Window, elements_per_step};
use super::quirks::Quirks;
use super::{device::Gpu, recorder::Dispatch, shader::Shader};
use crate::Result;
use crate::backend::{Arguments, GridDispatch, MapDispatch, Source, View, Workgroup};
use twinkernel_ir::shader::{LaunchWord, MAP_GROUP_SIZE, Setting};

/// The views of one dispatch, by buffer index.
#[derive(Default)]
struct Buffers {
    windows: Vec<Option<Window>>,
    offsets: Vec<u32>,
    lens: Vec<u32>,
}

impl Buffers {
    fn add(&mut self, gpu: &Gpu, view: Option<&View>) -> Result<()> {
        let bound = view.filter(|view| view.byte_len() > 0).map(|view| Window::around(gpu, view));
        let (window, offset) = bound.transpose()?.unzip();
        self.windows.push(window);
        self.offsets.push(offset.unwrap_or(0));
        self.lens.push(view.map_or(0, |view| view.len as u32));
        Ok(())
    }

    fn has_offsets(&self) -> bool {
        self.offsets.iter().any(|offset| *offset != 0)
    }

    /// `own` gives the words that are particular to maps or to grids.
    fn launch_block(
        &self,
        shader: &Shader,
        arguments: &Arguments,
        own: impl Fn(LaunchWord) -> u32,
    ) -> Vec<u8> {
        let uniform_word = |word: usize| {
            std::array::from_fn(|byte| *arguments.uniforms.get(word * 4 + byte).unwrap_or(&0))
        };
        let mut block = Vec::with_capacity(shader.interface.launch.len() * 4);
        for &word in &shader.interface.launch {
            block.extend(match word {
                LaunchWord::Zero | LaunchWord::FaultSlot => [0; 4],
                LaunchWord::Uniform(word) => uniform_word(word as usize),
                LaunchWord::Len(buffer) => self.lens[buffer as usize].to_le_bytes(),
                LaunchWord::Offset(buffer) => self.offsets[buffer as usize].to_le_bytes(),
                _ => own(word).to_le_bytes(),
            });
        }
        if shader.interface.indexes_uniforms {
            block.extend(arguments.uniforms);
            block.resize(block.len().next_multiple_of(4), 0);
        }
        block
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
            Setting::CutsLoops => quirks.cuts_loops.into(),
            Setting::CopiesIndices => quirks.copies_indices.into(),
            Setting::AssumesFinite => quirks.assumes_finite.into(),
        })
    }
}

pub fn split_map(gpu: &Gpu, shader: &Shader, map: &MapDispatch) -> Result<Vec<Dispatch>> {
    let step = items_per_dispatch(gpu, map);
    let dispatch = |first: usize| {
        let items = first..map.output.len.min(first + step);
        let mut buffers = Buffers::default();
        for source in map.sources {
            let view = if let Source::Buffer(view) = source { Some(view) } else { None };
            buffers.add(gpu, view.map(|view| view.slice(items.clone())).as_ref())?;
        }
        buffers.add(gpu, Some(&map.output.slice(items.clone())))?;
        map.arguments.memories.iter().try_for_each(|view| buffers.add(gpu, Some(view)))?;

        let per_thread = shader.interface.items_per_thread;
        let skipped = buffers.offsets[map.sources.len()] % per_thread;
        let groups = (skipped + items.len() as u32).div_ceil(per_thread * MAP_GROUP_SIZE);
        let rows = groups.div_ceil(gpu.limits.max_compute_workgroups_per_dimension);
        let row_groups = groups.div_ceil(rows);
        let range_start = |item: u32| match map.sources[item as usize] {
            Source::Range { start } => start.wrapping_add(first as u64),
            _ => 0,
        };
        let launch_block = buffers.launch_block(shader, &map.arguments, |word| match word {
            LaunchWord::RowThreads => row_groups * MAP_GROUP_SIZE,
            LaunchWord::FirstItem => first as u32,
            LaunchWord::RangeLow(item) => range_start(item) as u32,
            LaunchWord::RangeHigh(item) => (range_start(item) >> 32) as u32,
            _ => 0,
        });
        let has_offsets = buffers.has_offsets();
        let variant = Variant { workgroup: None, sources: map.sources, has_offsets };
        let (pipeline, groups) = (variant.pipeline(gpu, shader)?, [row_groups, rows, 1]);
        Ok(Dispatch { pipeline, buffers: buffers.windows, launch_block, groups })
    };
    (0..map.output.len).step_by(step).map(dispatch).collect()
}

/// As many as every binding has room for, wherever it starts.
fn items_per_dispatch(gpu: &Gpu, map: &MapDispatch) -> usize {
    let sources = map.sources.iter().filter_map(|source| match source {
        Source::Buffer(view) => Some(view),
        _ => None,
    });
    let room = |view: &View| {
        let step = elements_per_step(gpu, view.element_size);
        let most = gpu.description.limits.slice_bytes.checked_div(view.element_size)?;
        Some(most.saturating_sub(step - 1))
    };
    match sources.chain([map.output]).filter_map(room).min() {
        None => map.output.len,
        // A round number keeps the later dispatches free of offsets.
        Some(most @ 256..) => most / 256 * 256,
        Some(most) => most.max(1),
    }
}

pub fn split_grid(gpu: &Gpu, shader: &Shader, launch: &GridDispatch) -> Result<Vec<Dispatch>> {
    let mut buffers = Buffers::default();
    launch.arguments.memories.iter().try_for_each(|view| buffers.add(gpu, Some(view)))?;
    let (workgroup, has_offsets) = (Some(launch.grid.workgroup), buffers.has_offsets());
    let pipeline = Variant { workgroup, sources: &[], has_offsets }.pipeline(gpu, shader)?;

    let (counts, most) =
        (launch.grid.group_count(), gpu.limits.max_compute_workgroups_per_dimension);
    let starts = |axis: usize| (0..counts[axis]).step_by(most as usize);
    let corners =
        starts(2).flat_map(|z| starts(1).flat_map(move |y| starts(0).map(move |x| [x, y, z])));
    let dispatch = |first: [u32; 3]| Dispatch {
        pipeline: pipeline.clone(),
        buffers: buffers.windows.clone(),
        launch_block: buffers.launch_block(shader, &launch.arguments, |word| match word {
            LaunchWord::GlobalSize(axis) => launch.grid.size[axis as usize],
            LaunchWord::GroupCount(axis) => counts[axis as usize],
            LaunchWord::FirstGroup(axis) => first[axis as usize],
            _ => 0,
        }),
        groups: std::array::from_fn(|axis| (counts[axis] - first[axis]).min(most)),
    };
    Ok(corners.map(dispatch).collect())
}
