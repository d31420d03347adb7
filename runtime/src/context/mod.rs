//! A queue of work on one device, and what is cached for it.

mod compiled;
mod ending;
#[cfg_attr(not(any(feature = "__scheduling", feature = "rust-source")), allow(dead_code, unused))]
mod loaded;
mod queue;
mod scratch;
mod timings;

pub(crate) use compiled::Compiled;
pub(crate) use loaded::{Loaded, LoadedCode};
pub(crate) use queue::Queue;
pub(crate) use scratch::Lease;

use crate::backend::code::{CodeId, KernelCode};
use crate::backend::{Backend, Meter, Metered};
use crate::{
    ComputeDevice, ContextOptions, Error, KernelProfile, Result, Task, lock, task::WaitMode,
};
use loaded::LoadedCache;
use scratch::ScratchPool;
use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};

/// Where kernels run and buffers live. Work on one context runs in order.
///
/// Clones share the same queue. Compiled kernels are cached here, so kernel values are cheap.
#[derive(Clone)]
pub struct ComputeContext(Arc<Shared>);

struct Shared {
    queue: Queue,
    meter: Arc<Meter>,
    /// Where `execute` runs a kernel that this device cannot.
    fallback: Option<ComputeContext>,
    /// Why all kernels fall back, if the device was lost over one that its driver refused.
    fatal_refusal: OnceLock<String>,
    compiled: Mutex<HashMap<CodeId, Arc<Compiled>>>,
    loaded: LoadedCache,
    scratch: ScratchPool,
}

impl Drop for Shared {
    fn drop(&mut self) {
        ending::report(&**self.queue.backend(), &self.meter);
    }
}

impl ComputeContext {
    pub(crate) fn with_backend(
        backend: Arc<dyn Backend>,
        meter: Arc<Meter>,
        fallback: Option<Self>,
    ) -> Self {
        Self(Arc::new(Shared {
            queue: Queue::new(Arc::new(Metered { inner: backend, meter: meter.clone() }), &meter),
            meter,
            fallback,
            fatal_refusal: OnceLock::new(),
            compiled: Mutex::default(),
            loaded: LoadedCache::default(),
            scratch: ScratchPool::default(),
        }))
    }

    /// The device that this context runs on.
    pub fn device(&self) -> &ComputeDevice {
        self.backend().device()
    }

    /// The options that this context was made with.
    pub fn options(&self) -> &ContextOptions {
        &self.0.meter.options
    }

    /// Finishes all queued work, and gives the time spent in each kernel so far, the longest first.
    ///
    /// It is an error unless the context was made [`with_profiling`](ContextOptions::with_profiling).
    pub fn profile(&self) -> Task<'static, Vec<KernelProfile>> {
        let context = self.clone();
        Task::driven(|mode| async move {
            if !context.options().profiling() {
                let reason = "this context keeps no profile: make it with `with_profiling(true)`";
                return Err(Error::InvalidArgument(reason.into()));
            }
            context.queue().finish(mode).await?;
            Ok(context.meter().profile())
        })
    }

    /// Finishes all queued work.
    ///
    /// It fails with the first fault of any `launch` or `map` since it last did so.
    pub fn synchronize(&self) -> Task<'static, ()> {
        let context = self.clone();
        Task::driven(|mode| async move {
            context.queue().finish(mode).await?;
            context.queue().unreported().take().map_or(Ok(()), Err)
        })
    }

    pub(crate) fn queue(&self) -> &Queue {
        &self.0.queue
    }

    pub(crate) fn meter(&self) -> &Meter {
        &self.0.meter
    }

    pub(crate) fn backend(&self) -> &dyn Backend {
        &**self.0.queue.backend()
    }

    pub(crate) fn fallback(&self) -> Option<&Self> {
        self.0.fallback.as_ref()
    }

    pub(crate) fn fatal_refusal(&self) -> &OnceLock<String> {
        &self.0.fatal_refusal
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn compiled(&self, code: &KernelCode) -> Arc<Compiled> {
        let mut cache = lock(&self.0.compiled);
        let entry = cache.entry(code.id());
        let compile = || Arc::new(Compiled::new(self.queue().backend(), code.clone()));
        Arc::clone(entry.or_insert_with(compile))
    }

    pub(crate) fn loaded(&self) -> &LoadedCache {
        &self.0.loaded
    }

    /// Device memory with any contents, for work that is queued while the lease lasts.
    pub(crate) fn scratch(&self, len: usize, element_size: usize) -> Result<Lease<'_>> {
        self.0.scratch.lease(self.backend(), len, element_size)
    }

    /// Frees what is only kept for reuse or by queued work, before an allocation is tried again.
    pub(crate) async fn reclaim(&self, mode: WaitMode) -> Result<()> {
        self.0.scratch.clear();
        self.queue().finish(mode).await
    }
}

impl fmt::Debug for ComputeContext {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.options().label() {
            Some(label) => write!(f, "ComputeContext({label:?} on {})", self.device()),
            None => write!(f, "ComputeContext({})", self.device()),
        }
    }
}
