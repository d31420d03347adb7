//! Runs a grid: workgroups over cores, and the rows of a workgroup over lanes.

mod group;
mod plan;
mod tally;
mod workgroups;

pub use group::{ABANDONED, Group, Thread};
pub use workgroups::{Strand, Workgroups};

use super::code::{Bindings, Failure, GridTraits, Routine};
use super::lanes::LANES;
use super::memory::{Common, Region};
use super::stack::with_stack;
use crate::backend::Grid;
use crate::backend::code::KernelCode;
use crate::backend::host::{GridJob, HostMemory};
use crate::{Result, parallel};
use plan::Plan;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;
use tally::Tally;
use twinkernel_ir::MemorySpace;

/// Threads in a subgroup, which are consecutive in their workgroup.
pub const SUBGROUP_SIZE: u32 = 32;

/// The grid to run. Where the kernel cannot tell, narrow workgroups are made as wide as the lanes.
pub(super) fn reshape(mut grid: Grid, traits: GridTraits) -> Grid {
    let [width, height, depth] = grid.workgroup.size;
    let lanes = LANES as u32;
    if !traits.sees_workgroup && !width.is_multiple_of(lanes) {
        grid.workgroup.size = [lanes, (width * height * depth / lanes).clamp(1, grid.size[1]), 1];
    }
    grid
}

/// `width` is the number of threads that the routine runs at once.
pub(super) fn run(
    job: GridJob<'_>,
    traits: GridTraits,
    routine: &Routine<Workgroups>,
    width: u32,
) -> Result<Option<Failure>> {
    let threads = job.grid.size.iter().product::<u32>() as usize;
    let cores = if job.code.pace.is_worth_sharing(threads) { parallel::threads() } else { 1 };
    let buffers = job.memories.iter_mut().map(|memory| match memory {
        HostMemory::Table { bytes, len } => Common::table(bytes, *len),
        HostMemory::Writable { bytes, len } => Common::racy(bytes, *len),
    });
    let buffers: Vec<_> = buffers.collect();
    let plan = Arc::new(Plan::new(job.grid, traits, width, cores, job.cancellation.clone()));
    parallel::try_for_each(0..plan.workers, |_| {
        if plan.is_exhausted() {
            return Ok(());
        }
        with_stack(routine.stack_bytes, || {
            work_through(&plan, job.code, job.uniforms, &buffers, routine);
        })
    })?;
    Ok(plan.lowest_failure())
}

/// Runs workgroups on this thread until none is left.
fn work_through(
    plan: &Arc<Plan>,
    code: &KernelCode,
    uniforms: &[u8],
    buffers: &[Common<'_>],
    routine: &Routine<Workgroups>,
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
    let regions = program.memories.iter().filter_map(|memory| match shared_size(memory) {
        Some((len, words)) => Some(Region::private(free.split_off(..words)?, len)),
        None => buffers.next().map(Common::region),
    });
    let memories: Vec<_> = regions.chain([Region::private(&exchange, exchange_len)]).collect();
    let own_threads = plan.grid.size.iter().product::<u32>() / plan.workers;
    let tally = |&index: &usize| {
        let counter_size = program.memories[index].element.size();
        Some((index, Tally::new(memories[index], counter_size, own_threads)?))
    };
    let mut tallies: Vec<_> = plan.traits.tallies.iter().filter_map(tally).collect();
    let mut memories = memories;
    for (index, tally) in &mut tallies {
        memories[*index] = tally.region();
    }

    let bindings = Bindings { uniforms: Region::table(uniforms, 1), memories: &memories };
    let mut workgroups = Workgroups::new(Arc::clone(plan), Rc::clone(&shared));
    routine.run(&bindings, &mut workgroups);
    tallies.into_iter().for_each(|(_, tally)| tally.add_up());
    if workgroups.threads_run() > 0 {
        code.pace.record(workgroups.threads_run(), started);
    }
}
