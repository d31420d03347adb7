//! Plain Rust in the place of kernels. On the CPU, it beats those that were shaped for a GPU.

use crate::Result;
use crate::backend::{FaultSlot, host::Executor, host::Routine};
use crate::buffer::{History, Region, RegionMut};
use crate::task::{WaitMode, block};

/// Queues `work` as a launch would be. There is an output, and the buffers are all of one context.
pub(crate) fn queue_any(
    name: &'static str,
    inputs: &[Region<'_>],
    outputs: &mut [RegionMut<'_>],
    work: impl FnOnce(&dyn Executor, &[&[u8]], &mut [&mut [u8]]) -> Result<()> + Send + 'static,
) -> Result<()> {
    let context = outputs[0].buffer.context.clone();
    let (mut read, mut history) = (Vec::new(), History::default());
    for region in inputs.iter().copied().chain(outputs.iter().map(RegionMut::as_region)) {
        read.push(region.view()?);
        history.join(&region.buffer.history);
    }
    let (slot, outcome) = FaultSlot::new(history.into_outcomes(), 0);
    let slot = slot.reporting_to(context.queue().unreported());
    let (written, work) = (read.split_off(inputs.len()), Box::new(work));
    context.backend().run_routine(Routine { name, read, written, work }, slot)?;
    outputs.iter_mut().for_each(|output| output.buffer.history = History::of(outcome.clone()));
    block(context.queue().pace(0, WaitMode::Blocking))
}

/// The same for so many buffers.
#[cfg(feature = "algorithms")]
pub(crate) fn queue<const READ: usize, const WRITTEN: usize>(
    name: &'static str,
    inputs: [Region<'_>; READ],
    mut outputs: [RegionMut<'_>; WRITTEN],
    work: impl FnOnce([&[u8]; READ], [&mut [u8]; WRITTEN]) -> Result<()> + Send + 'static,
) -> Result<()> {
    queue_any(name, &inputs, &mut outputs, |_, read, written| {
        work(exactly(read.iter().copied())?, exactly(written.iter_mut().map(std::mem::take))?)
    })
}

#[cfg(feature = "algorithms")]
pub(crate) fn exactly<T, const N: usize>(buffers: impl Iterator<Item = T>) -> Result<[T; N]> {
    let others = |_| crate::Error::internal("a routine got other buffers than it queued");
    Vec::from_iter(buffers).try_into().map_err(others)
}
