//! Starts the workers of a launch, and gives each its memories.

use super::super::bindings::Bindings;
use super::super::failure::Failure;
use super::super::lanes::LANES;
use super::super::memory::{Region, SyncRegion};
use super::super::messages::Printer;
use super::super::routine::Routine;
use super::super::stack::with_stack;
use super::super::watch::Watch;
use super::group::SUBGROUP_SIZE;
use super::partial_sums::PartialSums;
use super::plan::{GridProperties, Plan};
use super::workgroups::Workgroups;
use crate::backend::code::KernelCode;
use crate::backend::host::{GridJob, HostMemory};
use crate::backend::{Grid, Log};
use crate::{Result, parallel};
use std::cell::Cell;
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::Instant;
use twinkernel_ir::MemorySpace;

/// The grid to run. Where the kernel cannot tell, narrow workgroups are made as wide as the lanes.
pub(in super::super) fn reshape(mut grid: Grid, properties: GridProperties) -> Grid {
    let [width, height, depth] = grid.workgroup.size;
    let lanes = LANES as u32;
    if !properties.observes_workgroup && !width.is_multiple_of(lanes) {
        grid.workgroup.size = [lanes, (width * height * depth / lanes).clamp(1, grid.size[1]), 1];
    }
    grid
}

/// `width` is the number of threads that the routine runs at once.
pub(in super::super) fn run(
    job: GridJob<'_>,
    properties: GridProperties,
    routine: &Routine<Workgroups>,
    width: u32,
) -> Result<Option<Failure>> {
    let threads = job.grid.size.iter().product::<u32>() as usize;
    let cores = if job.code.pace().is_worth_sharing(threads) { parallel::threads() } else { 1 };
    let buffers = job.memories.iter_mut().map(|memory| match memory {
        HostMemory::Table { bytes, len } => SyncRegion::table(bytes, *len),
        HostMemory::Writable { bytes, len } => SyncRegion::racy(bytes, *len),
    });
    let buffers: Vec<_> = buffers.collect();
    let plan = Arc::new(Plan::new(job.grid, properties, width, cores, job.cancellation.clone()));
    parallel::try_for_each(0..plan.workers, |_| {
        if plan.is_exhausted() {
            return Ok(());
        }
        with_stack(routine.stack_bytes, || {
            work_through(&plan, job.code, job.uniforms, &buffers, routine, job.log);
        })
    })?;
    Ok(plan.take_failure())
}

/// Runs workgroups on this thread until none is left.
fn work_through(
    plan: &Arc<Plan>,
    code: &KernelCode,
    uniforms: &[u8],
    buffers: &[SyncRegion<'_>],
    routine: &Routine<Workgroups>,
    log: Option<&Mutex<Log>>,
) {
    let (program, workgroup, started) = (code.program(), plan.grid.workgroup, Instant::now());
    let shared_size = |memory: &twinkernel_ir::Memory| {
        let MemorySpace::Shared { len } = memory.space else { return None };
        let len = len.unwrap_or(workgroup.dynamic_shared_len);
        Some((len, (len as usize * memory.element.size() as usize).div_ceil(size_of::<u64>())))
    };
    let words = program.memories.iter().filter_map(shared_size).map(|(_, words)| words).sum();
    let shared: Rc<[Cell<u64>]> = vec![Cell::new(0); words].into();
    let exchange_len = workgroup.size.iter().product::<u32>().next_multiple_of(SUBGROUP_SIZE);
    let exchange = vec![Cell::new(0u32); exchange_len as usize];

    let (mut buffers, mut free) = (buffers.iter(), &shared[..]);
    let regions = program.memories.iter().map(|memory| {
        let region = match shared_size(memory) {
            Some((len, words)) => free.split_off(..words).map(|own| Region::private(own, len)),
            None => buffers.next().map(SyncRegion::region),
        };
        region.expect("twinkernel has a bug: a launch lacks a memory; please report it")
    });
    let memories: Vec<_> = regions.chain([Region::private(&exchange, exchange_len)]).collect();
    let own_threads = plan.grid.size.iter().product::<u32>() / plan.workers;
    let own_sums = |&index: &usize| {
        let counter_size = program.memories[index].element.size();
        Some((index, PartialSums::new(memories[index], counter_size, own_threads)?))
    };
    let mut partial_sums: Vec<_> =
        plan.properties.add_only_memories.iter().filter_map(own_sums).collect();
    let mut memories = memories;
    for (index, sums) in &mut partial_sums {
        memories[*index] = sums.region();
    }

    let is_cancelled = |_| plan.is_cancelled();
    let (watch, printer) = (&Watch::new(&is_cancelled), &Printer::new(log, 0));
    let bindings =
        Bindings { uniforms: Region::table(uniforms, 1), memories: &memories, watch, printer };
    let mut workgroups = Workgroups::new(Arc::clone(plan), Rc::clone(&shared));
    routine.run(&bindings, &mut workgroups);
    partial_sums.into_iter().for_each(|(_, sums)| sums.add_up());
    if workgroups.threads_run() > 0 {
        code.pace().record(workgroups.threads_run(), started);
    }
}
