//! A queue of work on one device, and what is cached for it.

mod compiled;
mod queue;
mod scratch;
mod select;
mod timings;

pub(crate) use compiled::Compiled;
pub(crate) use queue::Queue;
pub(crate) use scratch::Lease;
pub use select::{cpu_context, gpu_context_with_fallback, losable_gpu_context};

use crate::backend::Backend;
use crate::{ComputeDevice, Result, Task, code::KernelCode, lock};
use scratch::ScratchPool;
use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex};

/// Where kernels run and buffers live. Work on one context runs in order.
///
/// Clones share the same queue. Compiled kernels are cached here, so kernel values are cheap.
#[derive(Clone)]
pub struct ComputeContext(Arc<Shared>);

struct Shared {
    queue: Queue,
    /// Where `execute` runs a kernel that this device cannot.
    fallback: Option<ComputeContext>,
    /// By the address of the kernel's code.
    compiled: Mutex<HashMap<usize, Arc<Compiled>>>,
    scratch: ScratchPool,
}

impl ComputeContext {
    fn with_backend(backend: Arc<dyn Backend>, fallback: Option<Self>) -> Self {
        Self(Arc::new(Shared {
            queue: Queue::new(backend),
            fallback,
            compiled: Mutex::default(),
            scratch: ScratchPool::default(),
        }))
    }

    /// The device that this context runs on.
    pub fn device(&self) -> &ComputeDevice {
        self.backend().device()
    }

    /// Finishes all queued work.
    ///
    /// It fails with the first fault of any `launch` or `map` since it last did so.
    pub fn synchronize(&self) -> Task<'static, ()> {
        let context = self.clone();
        Task::driven(|driver| async move {
            context.queue().finish(driver).await?;
            context.queue().unreported().take().map_or(Ok(()), Err)
        })
    }

    pub(crate) fn queue(&self) -> &Queue {
        &self.0.queue
    }

    pub(crate) fn backend(&self) -> &dyn Backend {
        &**self.0.queue.backend()
    }

    pub(crate) fn fallback(&self) -> Option<&Self> {
        self.0.fallback.as_ref()
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn compiled(&self, code: &'static KernelCode) -> Arc<Compiled> {
        let mut cache = lock(&self.0.compiled);
        let entry = cache.entry(std::ptr::from_ref(code).addr());
        Arc::clone(entry.or_insert_with(|| Arc::new(Compiled::new(self.queue().backend(), code))))
    }

    /// Device memory with any contents, for work that is queued while the lease lasts.
    pub(crate) fn scratch(&self, len: usize, element_size: usize) -> Result<Lease<'_>> {
        self.0.scratch.lease(self.backend(), len, element_size)
    }
}

impl fmt::Debug for ComputeContext {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ComputeContext({})", self.device())
    }
}
