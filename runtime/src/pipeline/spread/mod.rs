//! One kernel over several contexts.

mod schedule;

use super::kernel::check_count;
use crate::task::{WaitMode, block};
use crate::{Error, GpuKernel, Task, lock, parallel};
use futures_util::future::join_all;
use schedule::Schedule;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex};
use std::time::Instant;
use std::{fmt, thread};

/// Two batches for each kernel: one travels while the other runs.
const BATCHES_PER_KERNEL: usize = 2;
/// A task that is waited for has a thread for each batch.
const MAX_CONCURRENCY: usize = 256;

/// Instances of one kernel that share a batch, from [`GpuPipeline::for_kernel`](super::GpuPipeline::for_kernel).
///
/// ```
/// use twinkernel::{GpuPipeline, prelude::*};
///
/// #[gpu_kernel]
/// fn double(x: u32) -> u32 {
///     2 * x
/// }
///
/// # fn main() -> twinkernel::Result<()> {
/// let contexts = [ComputeContext::new()?, ComputeContext::cpu()];
/// let spread = GpuPipeline::for_kernel(contexts.iter().map(Double::new));
/// assert_eq!(spread.execute(&[1, 2, 3]).wait()?, [2, 4, 6]);
/// # Ok(())
/// # }
/// ```
#[must_use = "call `.execute(&items)` to run it"]
pub struct KernelSpread<K, In, Out> {
    kernels: Arc<[K]>,
    batch_size: Option<usize>,
    concurrency: usize,
    types: PhantomData<fn(In) -> Out>,
}

impl<K: GpuKernel<In, Out>, In, Out> KernelSpread<K, In, Out> {
    pub(super) fn new(kernels: Arc<[K]>) -> Self {
        let concurrency = kernels.len() * BATCHES_PER_KERNEL;
        Self { kernels, batch_size: None, concurrency, types: PhantomData }
    }

    /// Fixes the items in a batch. By default each kernel's batches grow until they take about
    /// 10 ms. With 0, `execute` fails.
    pub fn with_batch_size(mut self, items: usize) -> Self {
        self.batch_size = Some(items);
        self
    }

    /// Limits the batches that run at once, on all kernels together. 0 means one for each core, and
    /// the default is two for each kernel.
    pub fn with_max_concurrency(mut self, batches: usize) -> Self {
        self.concurrency = if batches == 0 { parallel::threads() } else { batches };
        self
    }

    /// Gives what [`execute_batch`](GpuKernel::execute_batch) would: all outputs in order, or the
    /// error of the first item that fails.
    ///
    /// A faster kernel gets more batches. If a device is lost, its batches go to the others, and
    /// the task fails with [`Error::DeviceLost`] only when none is left.
    pub fn execute<'a>(&self, items: &'a [In]) -> Task<'a, Vec<Out>>
    where
        K: 'a,
        In: Clone + Sync,
        Out: Send + 'static,
    {
        let (kernels, batch_size) = (Arc::clone(&self.kernels), self.batch_size);
        let workers = self.concurrency.min(MAX_CONCURRENCY);
        Task::driven(move |mode| async move {
            if kernels.is_empty() || batch_size == Some(0) {
                let reason =
                    "`for_kernel` needs at least one kernel and a batch size of at least 1";
                return Err(Error::InvalidArgument(reason.into()));
            }
            let workers = workers.min(items.len().div_ceil(batch_size.unwrap_or(1))).max(1);
            let schedule =
                Mutex::new(Schedule::new(kernels.len(), items.len(), batch_size, workers)?);
            let work = || work(&kernels, items, &schedule, mode);
            match mode {
                WaitMode::Executor => drop(join_all((0..workers).map(|_| work())).await),
                WaitMode::Blocking => thread::scope(|scope| {
                    for _ in 1..workers {
                        // This thread can do it all, if no other starts.
                        let builder = crate::task::thread_builder("twinkernel-spread");
                        drop(builder.spawn_scoped(scope, || block(work())));
                    }
                    block(work());
                }),
            }
            lock(&schedule).finish()
        })
    }
}

/// Runs one batch after another, each on the kernel that the schedule picks.
async fn work<In: Clone + Sync, Out: Send + 'static>(
    kernels: &[impl GpuKernel<In, Out>],
    items: &[In],
    schedule: &Mutex<Schedule<Out>>,
    mode: WaitMode,
) {
    loop {
        let Some(batch) = lock(schedule).claim() else { return };
        let (kernel, inputs) = (&kernels[batch.kernel], &items[batch.items.clone()]);
        let run = async {
            // Compiling is no part of a kernel's pace.
            if !kernel.is_initialized() {
                kernel.initialize().run(mode).await?;
            }
            let (started, task) = (Instant::now(), kernel.execute_batch(inputs));
            // A grid kernel's faults are numbered by thread.
            let first = if task.is_one_by_one() { 0 } else { batch.items.start };
            let outputs = task.run(mode).await.map_err(|error| error.offset_by(first))?;
            Ok((check_count(outputs, inputs.len())?, started.elapsed()))
        };
        let result = run.await;
        lock(schedule).settle(batch, result);
        mode.pause().await;
    }
}

impl<K, In, Out> fmt::Debug for KernelSpread<K, In, Out> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KernelSpread")
            .field("kernels", &self.kernels.len())
            .field("batch_size", &self.batch_size)
            .field("max_concurrency", &self.concurrency)
            .finish()
    }
}
