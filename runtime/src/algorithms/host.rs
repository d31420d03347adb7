//! On the CPU, plain loops and libraries beat kernels that were shaped for a GPU.

use super::WordsMut;
use crate::backend::{FaultSlot, Routine};
use crate::buffer::{History, Region};
use crate::task::{WaitMode, block};
use crate::{AsBuffer, AsBufferMut, ComputeContext, Error, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::{sync::LazyLock, thread};

/// Elements that one thread takes at a time. It is fixed, so that sums do not depend on the cores.
pub(super) const CHUNK: usize = 16 << 10;

pub(super) fn has_libraries(context: &ComputeContext) -> bool {
    context.backend().prefers_routines()
}

pub(super) fn numbers(bytes: &[u8]) -> &[u32] {
    bytemuck::cast_slice(bytes)
}

/// The threads of rayon's own pool may all be waiting for this very work. One of them that waited
/// for another pool would take up tasks that do so, and therefore hands over to a plain thread.
fn in_own_pool(work: impl FnOnce() + Send) -> Result<()> {
    static POOL: LazyLock<Result<ThreadPool>> = LazyLock::new(|| {
        let builder = ThreadPoolBuilder::new().thread_name(|_| "twinkernel-algorithms".into());
        builder.build().map_err(Error::other)
    });
    let pool = POOL.as_ref().map_err(Error::clone)?;
    if rayon::current_thread_index().is_none() {
        pool.install(work);
        return Ok(());
    }
    thread::scope(|scope| {
        let helper = thread::Builder::new().spawn_scoped(scope, || pool.install(work));
        helper.map(drop).map_err(Error::other)
    })
}

/// Queues `work` as a launch would be. The buffers are all of one context.
pub(super) fn queue<const READ: usize, const WRITTEN: usize>(
    name: &'static str,
    inputs: [Region<'_>; READ],
    mut outputs: [WordsMut<'_>; WRITTEN],
    work: impl FnOnce([&[u8]; READ], [&mut [u32]; WRITTEN]) + Send + 'static,
) -> Result<()> {
    let context = outputs[0].context().clone();
    let (mut views, mut history) = (Vec::new(), History::default());
    for region in inputs.into_iter().chain(outputs.iter().map(AsBuffer::region)) {
        views.push(region.view()?);
        history.join(&region.buffer.history);
    }
    let (slot, outcome) = FaultSlot::new(history.into_outcomes(), 0);
    let slot = slot.reporting_to(context.queue().unreported());
    let work = Box::new(|read: &[&[u8]], written: &mut [&mut [u8]]| {
        let written = Vec::from_iter(written.iter_mut().map(|it| bytemuck::cast_slice_mut(it)));
        let (Ok(read), Ok(written)) = (read.try_into(), written.try_into()) else {
            return Err(Error::internal("a routine got other buffers than it queued"));
        };
        in_own_pool(|| work(read, written))
    });
    let written = views.split_off(READ);
    context.backend().run_routine(Routine { name, read: views, written, work }, slot)?;
    for output in &mut outputs {
        output.region_mut().buffer.history = History::of(outcome.clone());
    }
    block(context.queue().pace(0, WaitMode::Blocking))
}
