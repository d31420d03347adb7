//! Source text that is ready to launch.

use super::{Arguments, KernelSource, cache::SourceCache};
use crate::{ComputeContext, KernelLaunchParameters, Result, Task};
use std::{fmt, sync::Arc};

/// A [`KernelSource`] that was compiled for one context.
///
/// ```
/// use twinkernel::{Arguments, ComputeContext, KernelLanguage, KernelSource};
///
/// let wgsl = "
///     @group(0) @binding(0) var<uniform> factor: f32;
///     @group(0) @binding(1) var<storage, read_write> values: array<f32>;
///
///     @compute @workgroup_size(64)
///     fn scale(@builtin(global_invocation_id) id: vec3u) {
///         if id.x < arrayLength(&values) { values[id.x] *= factor; }
///     }";
/// let Ok(context) = ComputeContext::gpu() else { return Ok(()) };
/// let scale = context.compile(&KernelSource::new("scale", wgsl, KernelLanguage::Wgsl)).wait()?;
///
/// let mut values = context.upload(&[1f32, 2.0])?;
/// scale.launch(2, Arguments::new().value("factor", 3f32).buffer_mut("values", &mut values))?;
/// assert_eq!(values.read().wait()?, [3.0, 6.0]);
/// # Ok::<(), twinkernel::Error>(())
/// ```
#[derive(Clone)]
pub struct CompiledKernel {
    context: ComputeContext,
    name: Arc<str>,
    kernel: Arc<dyn Launch>,
}

/// It holds no context, since the context's cache holds it.
pub(super) trait Launch: Send + Sync {
    fn launch(
        &self,
        context: &ComputeContext,
        parameters: KernelLaunchParameters,
        arguments: Arguments<'_>,
    ) -> Result<()>;
}

impl ComputeContext {
    /// Compiles source text for this context's device. Shaders need a GPU, and Rust runs anywhere.
    ///
    /// Dependencies are read anew each time. If nothing has changed, the result comes from a cache.
    pub fn compile(&self, source: &KernelSource) -> Task<'static, CompiledKernel> {
        let (context, source) = (self.clone(), source.clone());
        Task::driven(move |driver| {
            driver.offload(move || {
                let kernel = context.sources::<SourceCache>().get(&context, &source)?;
                Ok(CompiledKernel { context, name: source.name.into(), kernel })
            })
        })
    }
}

impl CompiledKernel {
    /// The source's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The context that the kernel runs on.
    pub fn context(&self) -> &ComputeContext {
        &self.context
    }

    /// Queues the kernel over a grid, which is counted in threads, and returns.
    ///
    /// A shader runs in whole workgroups, so it must ignore the threads past its data.
    ///
    /// # Errors
    ///
    /// If the grid is invalid, or an argument is missing, extra or of another type. Nothing runs
    /// then.
    pub fn launch(
        &self,
        grid: impl Into<KernelLaunchParameters>,
        arguments: Arguments<'_>,
    ) -> Result<()> {
        self.kernel.launch(&self.context, grid.into(), arguments)
    }
}

impl fmt::Debug for CompiledKernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.name, self.context.device())
    }
}
