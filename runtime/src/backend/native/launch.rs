//! Turns any part of a map or a grid into dispatches within the driver's limits.

use super::driver::{Argument, Driver, Launch};
use super::kernel::{Kernel, dynamic_shared_bytes, fitting};
use super::recorder::{Job, Recorder, Region};
use super::streams::Memory;
use crate::Result;
use crate::backend::scheduling::{LEAST_THREADS, dispatch_size, first_box, pieces};
use crate::backend::{Arguments, Grid, GridDispatch, MapDispatch, Source, View, Workgroup};
use std::{ops::Range, sync::Arc};
use twinkernel_ir::shader::{LaunchWord, MAP_GROUP_SIZE};
use twinkernel_middle::c::Parameter;

/// What all the dispatches of a map or a grid have in common.
struct Call<D: Driver> {
    kernel: Arc<Kernel<D>>,
    uniforms: Vec<u8>,
    memories: Vec<View>,
    /// Stands in for a view with no bytes, and has those of any one element.
    blank: Arc<Memory<D>>,
    workgroup: Workgroup,
    shared_bytes: u32,
}

impl<D: Driver> Call<D> {
    fn new(arguments: &Arguments, blank: Arc<Memory<D>>, workgroup: Workgroup) -> Result<Self> {
        let kernel = arguments.pipeline.get::<Arc<Kernel<D>>>()?.clone();
        let can_shrink = kernel.can_shrink;
        let size = fitting(
            workgroup.size,
            kernel.most_threads,
            can_shrink,
            &kernel.reporter.wording.name,
        )?;
        Ok(Self {
            kernel,
            uniforms: arguments.uniforms.into(),
            memories: arguments.memories.into(),
            blank,
            workgroup: Workgroup { size, ..workgroup },
            shared_bytes: dynamic_shared_bytes(arguments.code, workgroup),
        })
    }

    /// `columns` are a map's sources and output. Each dispatch is its workgroups, and what gives the
    /// words that are particular to maps or to grids.
    #[expect(unsafe_code)]
    fn record(
        &self,
        recorder: &mut Recorder<D>,
        columns: &[Option<View>],
        dispatches: impl Iterator<Item = ([u32; 3], impl Fn(Parameter) -> u32)>,
    ) -> Result<()> {
        let Kernel { raw, source, reporter, .. } = &*self.kernel;
        let parameters = &source.interface.parameters;
        let views = Vec::from_iter(
            columns.iter().map(Option::as_ref).chain(self.memories.iter().map(Some)),
        );
        let region = |parameter: &Parameter| match *parameter {
            Parameter::Faults => recorder.reserve_report(reporter).map(Some),
            Parameter::Uniforms => recorder.place_values(&self.uniforms).map(Some),
            Parameter::Buffer(index) => {
                match views[index as usize].filter(|view| view.byte_len() > 0) {
                    Some(view) => Region::of(view).map(Some),
                    None => Region::new(&self.blank, 0, self.blank.len).map(Some),
                }
            }
            _ => Ok(None),
        };
        let regions: Vec<_> = parameters.iter().map(region).collect::<Result<_>>()?;
        let launches = dispatches.map(|(groups, own_word)| {
            let arguments = parameters.iter().zip(&regions).map(|(parameter, region)| {
                match (*parameter, region) {
                    (_, Some(region)) => Argument::Place(&region.memory.raw, region.start),
                    (Parameter::Uniform { offset, size }, _) => {
                        Argument::Bytes(&self.uniforms[offset as usize..][..size as usize])
                    }
                    (Parameter::Shared, _) => Argument::Shared,
                    (Parameter::SharedLen, _) => Argument::Word(self.workgroup.dynamic_shared_len),
                    (Parameter::Word(LaunchWord::Len(index)), _) => {
                        Argument::Word(views[index as usize].map_or(0, |view| view.len as u32))
                    }
                    (other, _) => Argument::Word(own_word(other)),
                }
            });
            Launch {
                kernel: raw,
                groups,
                group_size: self.workgroup.size,
                exact_threads: None,
                shared_bytes: self.shared_bytes,
                arguments: arguments.collect(),
            }
        });
        let regions = Vec::from_iter(regions.iter().flatten());
        // SAFETY: the arguments follow the writer's list, and the kernel checks its own indices
        // against the lengths among them.
        unsafe { recorder.launch(self.kernel.clone(), Some(reporter), &regions, launches) }
    }
}

pub fn map_job<D: Driver>(map: &MapDispatch, blank: Arc<Memory<D>>) -> Result<Job<D>> {
    let workgroup = Workgroup { size: [MAP_GROUP_SIZE, 1, 1], dynamic_shared_len: 0 };
    let call = Call::new(&map.arguments, blank, workgroup)?;
    let (sources, output) = (map.sources.to_vec(), map.output.clone());
    let cost = call.kernel.costs.of_map(map);
    Ok(Job::divisible(cost, LEAST_THREADS, move |recorder, items: Range<usize>| {
        let column = |source: &Source| match source {
            Source::Buffer(view) => Some(view.slice(items.clone())),
            Source::InPlace => Some(output.slice(items.clone())),
            Source::Range { .. } => None,
        };
        let columns = Vec::from_iter(sources.iter().chain([&Source::InPlace]).map(column));
        let range_start = |item: u32| match sources[item as usize] {
            Source::Range { start } => Some(start.wrapping_add(items.start as u64)),
            _ => None,
        };
        let own_word = |parameter| match parameter {
            Parameter::IsRange(item) => range_start(item).is_some().into(),
            Parameter::Word(LaunchWord::RangeLow(item)) => range_start(item).unwrap_or(0) as u32,
            Parameter::Word(LaunchWord::RangeHigh(item)) => {
                (range_start(item).unwrap_or(0) >> 32) as u32
            }
            Parameter::Word(LaunchWord::FirstItem) => items.start as u32,
            _ => 0,
        };
        let per_group = call.workgroup.size[0] * call.kernel.source.interface.items_per_thread;
        let groups = [(items.len() as u32).div_ceil(per_group), 1, 1];
        call.record(recorder, &columns, [(groups, own_word)].into_iter()).and(Ok(items.end))
    }))
}

/// Its parts are ranges of workgroups, row by row.
pub fn grid_job<D: Driver>(launch: &GridDispatch, blank: Arc<Memory<D>>) -> Result<Job<D>> {
    let call = Call::new(&launch.arguments, blank, launch.grid.workgroup)?;
    let grid = Grid { workgroup: call.workgroup, ..launch.grid };
    let cost = call.kernel.costs.of_grid(&GridDispatch { grid, ..*launch });
    let least = LEAST_THREADS.div_ceil(grid.workgroup.size.iter().product::<u32>() as usize);
    Ok(Job::divisible(cost, least, move |recorder: &mut Recorder<D>, groups: Range<usize>| {
        let (first, size) = first_box(grid.group_count(), groups.clone());
        let step = dispatch_size(size, recorder.device.limits.groups, usize::MAX);
        let dispatches = pieces(first, size, step).map(|[corner, groups]| {
            (groups, move |parameter| match parameter {
                Parameter::Word(LaunchWord::GlobalSize(axis)) => grid.size[axis as usize],
                Parameter::Word(LaunchWord::GroupCount(axis)) => grid.group_count()[axis as usize],
                Parameter::Word(LaunchWord::FirstGroup(axis)) => corner[axis as usize],
                _ => 0,
            })
        });
        call.record(recorder, &[], dispatches)?;
        Ok(groups.start + size.iter().product::<u32>() as usize)
    }))
}
