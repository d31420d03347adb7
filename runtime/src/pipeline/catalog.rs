//! Kernels of any types, found by id.

use crate::{Error, GpuKernel, KernelId, Result};
use std::any::{Any, type_name};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

/// Kernels that a program chooses among at run time, such as by a name in its settings.
///
/// ```
/// use twinkernel::{GpuPipeline, KernelCatalog, prelude::*};
///
/// #[gpu_kernel]
/// fn halve(x: f32) -> f32 {
///     x / 2.0
/// }
///
/// # fn main() -> twinkernel::Result<()> {
/// let mut catalog = KernelCatalog::new();
/// catalog.register(Halve::new(&ComputeContext::new()?).with_kernel_id("halve"))?;
/// let pipeline = GpuPipeline::<f32>::new().add_kernel_by_id::<f32>(&catalog, "halve")?.build();
/// assert_eq!(pipeline.process(3.0).wait()?, Some(1.5));
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Default)]
pub struct KernelCatalog(BTreeMap<KernelId, Entry>);

#[derive(Clone)]
struct Entry {
    /// An `Arc<dyn GpuKernel<In, Out>>`.
    kernel: Arc<dyn Any + Send + Sync>,
    types: String,
}

impl KernelCatalog {
    /// An empty catalog.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a kernel under its own [`kernel_id`](GpuKernel::kernel_id).
    ///
    /// # Errors
    ///
    /// If that id is taken.
    pub fn register<In: 'static, Out: 'static>(
        &mut self,
        kernel: impl GpuKernel<In, Out> + 'static,
    ) -> Result<()> {
        let id = kernel.kernel_id().clone();
        if self.0.contains_key(&id) {
            return Err(Error::InvalidArgument(format!(
                "the catalog already has a kernel `{id}`: give this one another id with \
                 `with_kernel_id`"
            )));
        }
        let kernel: Arc<dyn GpuKernel<In, Out>> = Arc::new(kernel);
        self.0.insert(id, Entry { kernel: Arc::new(kernel), types: types::<In, Out>() });
        Ok(())
    }

    /// The kernel with this id.
    ///
    /// # Errors
    ///
    /// If there is none, or it has other types. The message lists what there is.
    pub fn get<In: 'static, Out: 'static>(
        &self,
        id: impl Into<KernelId>,
    ) -> Result<Arc<dyn GpuKernel<In, Out>>> {
        let id = id.into();
        let entry = self.0.get(&id);
        let kernel = entry.and_then(|entry| entry.kernel.downcast_ref());
        kernel.cloned().ok_or_else(|| {
            let problem = match entry {
                Some(entry) => format!("`{id}` is {}, not {}", entry.types, types::<In, Out>()),
                None => format!("there is no kernel `{id}`"),
            };
            Error::InvalidArgument(format!("{problem}. The catalog has {}", self.listing()))
        })
    }

    /// The ids, sorted.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = &KernelId> {
        self.0.keys()
    }

    fn listing(&self) -> String {
        let lines = self.0.iter().map(|(id, entry)| format!("`{id}` ({})", entry.types));
        if self.0.is_empty() { "no kernels".into() } else { Vec::from_iter(lines).join(", ") }
    }
}

fn types<In, Out>() -> String {
    format!("{} -> {}", type_name::<In>(), type_name::<Out>())
}

impl fmt::Debug for KernelCatalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "KernelCatalog with {}", self.listing())
    }
}
