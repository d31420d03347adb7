//! On the CPU, plain loops and libraries beat kernels that were shaped for a GPU.

use super::WordsMut;
use crate::backend::FaultSlot;
use crate::buffer::{History, Region};
use crate::task::{Driver, block};
use crate::{AsBuffer, AsBufferMut, ComputeContext, Error, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::{sync::LazyLock, thread};

/// Elements that one thread takes at a time. It is fixed, so that sums do not depend on the cores.
pub(super) const CHUNK: usize = 16 << 10;

pub(super) fn has_libraries(context: &ComputeContext) -> bool {
    context.backend().as_host().is_some_and(|host| host.executor().prefers_libraries())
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
    let host = context.backend().as_host().ok_or(Error::DeviceLost)?;
    let (written, items) = (views.split_off(READ), outputs[0].len());
    context.meter().launching(name, items, || {
        host.queue_routine(name, views, written, slot, |read, written| {
            let mut written = written.iter_mut().map(|bytes| bytemuck::cast_slice_mut(bytes));
            let written = std::array::from_fn(|_| written.next().unwrap_or_default());
            in_own_pool(|| work(std::array::from_fn(|index| read[index]), written))
        })
    })?;
    for output in &mut outputs {
        output.region_mut().buffer.history = History::of(outcome.clone());
    }
    block(context.queue().pace(0, Driver::Blocking))
}
