//! Puts a pipeline together, with the compiler checking each stage's type.

use super::flow::Stage;
use super::kernel::Plan;
use super::{KernelCatalog, KernelSpread, Pipeline, stages};
use crate::{Error, GpuKernel, KernelId, Result, parallel};
use futures_util::FutureExt;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;
use std::{any, fmt};

/// Builds a [`Pipeline`] that takes `In` items, and so far gives `Out` items.
///
/// ```
/// use twinkernel::{GpuPipeline, prelude::*};
///
/// #[gpu_kernel]
/// fn square(x: u32) -> u32 {
///     x * x
/// }
///
/// # fn main() -> twinkernel::Result<()> {
/// let pipeline = GpuPipeline::<&str>::new()
///     .try_transform(|text| text.parse::<u32>())
///     .filter(|number| number % 2 == 1)
///     .add_kernel(Square::new(&ComputeContext::new()?))
///     .build();
/// assert_eq!(pipeline.process_many(["1", "2", "3"]).wait()?, [1, 9]);
/// # Ok(())
/// # }
/// ```
///
/// Closures run on the task that polls the call, so keep them short or give them an executor's
/// blocking pool through [`parallel`](Self::parallel). An item that has failed skips later stages.
#[must_use = "call `.build()` to get the pipeline"]
pub struct GpuPipeline<In, Out = In> {
    plan: Plan,
    max_dispatch: Option<usize>,
    types: PhantomData<fn(In) -> Out>,
}

impl<In> GpuPipeline<In> {
    /// A pipeline with no stage yet.
    pub fn new() -> Self {
        Self { plan: Plan::default(), max_dispatch: None, types: PhantomData }
    }
}

impl<In, Out> GpuPipeline<In, Out> {
    /// Spreads batches over instances of one kernel, each on its own context.
    pub fn for_kernel<K: GpuKernel<In, Out>>(
        kernels: impl IntoIterator<Item = K>,
    ) -> KernelSpread<K, In, Out> {
        KernelSpread::new(kernels.into_iter().collect())
    }

    /// Limits every kernel stage to `items` in a dispatch, and so to about three times as many in
    /// hand for each call. 0 gives the default: a few MiB of items for a map kernel, and 1,024
    /// items for a hand-written one.
    pub fn with_max_dispatch(mut self, items: usize) -> Self {
        self.max_dispatch = (items > 0).then_some(items);
        self
    }

    /// Finishes the pipeline. This does no work on any device.
    #[must_use]
    pub fn build(self) -> Pipeline<In, Out> {
        Pipeline { stages: self.plan.into_stages(self.max_dispatch), types: PhantomData }
    }

    fn giving<U>(self) -> GpuPipeline<In, U> {
        GpuPipeline { plan: self.plan, max_dispatch: self.max_dispatch, types: PhantomData }
    }

    fn then<U>(mut self, stage: Stage) -> GpuPipeline<In, U> {
        self.plan.push(stage);
        self.giving()
    }
}

impl<In, T: Send + 'static> GpuPipeline<In, T> {
    /// Runs a kernel on each item: a map kernel, a grid kernel or one written by hand.
    ///
    /// The items that are waiting, from all calls, go into one dispatch, and a fault fails its own
    /// item only. To find that item the others may be run again. Adjacent map kernels on one
    /// context pass their data on the device.
    pub fn add_kernel<U: Send + 'static>(
        mut self,
        kernel: impl GpuKernel<T, U> + 'static,
    ) -> GpuPipeline<In, U>
    where
        T: Clone + Sync,
    {
        self.plan.push_kernel(Arc::new(kernel));
        self.giving()
    }

    /// Like [`add_kernel`](Self::add_kernel), for a kernel that is chosen at run time.
    ///
    /// # Errors
    ///
    /// If the catalog has no such kernel from these items to `U`. The message lists what it has.
    pub fn add_kernel_by_id<U: Send + 'static>(
        self,
        catalog: &KernelCatalog,
        id: impl Into<KernelId>,
    ) -> Result<GpuPipeline<In, U>>
    where
        T: Clone + Sync,
    {
        Ok(self.add_kernel(catalog.get::<T, U>(id)?))
    }

    /// Keeps the items that pass a test.
    pub fn filter(self, keep: impl Fn(&T) -> bool + Send + Sync + 'static) -> Self {
        self.then(stages::each(move |item: T| Ok(keep(&item).then_some(item))))
    }

    /// Looks at each item and passes it on.
    pub fn tap(self, look: impl Fn(&T) + Send + Sync + 'static) -> Self {
        self.transform(move |item| {
            look(&item);
            item
        })
    }

    /// Replaces each item.
    pub fn transform<U: Send + 'static>(
        self,
        change: impl Fn(T) -> U + Send + Sync + 'static,
    ) -> GpuPipeline<In, U> {
        self.then(stages::each(move |item| Ok(Some(change(item)))))
    }

    /// Replaces each item, or fails it. An error of another type becomes [`Error::Other`].
    pub fn try_transform<U: Send + 'static, E>(
        self,
        change: impl Fn(T) -> Result<U, E> + Send + Sync + 'static,
    ) -> GpuPipeline<In, U>
    where
        E: Into<Box<dyn std::error::Error + Send + Sync>>,
    {
        let ours = |error: E| error.into().downcast().map_or_else(Error::other, |ours| *ours);
        self.then(stages::each(move |item| change(item).map(Some).map_err(ours)))
    }

    /// Replaces each item with the output of a future, one at a time in each call.
    pub fn transform_async<F: Future<Output: Send> + Send + 'static>(
        self,
        start: impl Fn(T) -> F + Send + Sync + 'static,
    ) -> GpuPipeline<In, F::Output> {
        self.parallel(start, 1)
    }

    /// Like [`transform_async`](Self::transform_async), with up to `concurrency` futures going in
    /// each call. 0 means one for each core. The order is kept.
    ///
    /// The futures take turns on the call's task. Spawn from them what needs a thread of its own.
    pub fn parallel<F: Future<Output: Send> + Send + 'static>(
        self,
        start: impl Fn(T) -> F + Send + Sync + 'static,
        concurrency: usize,
    ) -> GpuPipeline<In, F::Output> {
        let limit = if concurrency == 0 { parallel::threads() } else { concurrency };
        self.then(stages::concurrent(move |item| start(item).map(Ok), limit))
    }

    /// Groups the items of one call. A batch goes on when it has `size` items, when `timeout` has
    /// passed since its first, before an error, and at the end. It is never empty.
    ///
    /// With a `size` of 0, every item fails.
    pub fn batch(self, size: usize, timeout: Option<Duration>) -> GpuPipeline<In, Vec<T>> {
        if size == 0 {
            let refusal = || Error::InvalidArgument("`batch` needs a size of at least 1".into());
            return self.try_transform(move |_| Err(refusal()));
        }
        self.then(stages::batch::<T>(size, timeout))
    }

    /// Replaces each item with what it holds, such as a batch with its items.
    pub fn flatten(self) -> GpuPipeline<In, T::Item>
    where
        T: IntoIterator<Item: Send, IntoIter: Send>,
    {
        self.then(stages::flatten::<T>())
    }
}

impl<In> Default for GpuPipeline<In> {
    fn default() -> Self {
        Self::new()
    }
}

impl<In, Out> fmt::Debug for GpuPipeline<In, Out> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GpuPipeline<{}, {}>", any::type_name::<In>(), any::type_name::<Out>())
    }
}
