//! Source text that is ready to launch.

use super::{Arguments, KernelLanguage, KernelSource, assemble::Assembled};
use crate::context::{Loaded, LoadedCode};
use crate::{ComputeContext, DeviceStatus, Error, KernelLaunchParameters, Result, Task};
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
    kernel: Arc<Loaded>,
}

type Compiler = fn(&ComputeContext, &Assembled) -> Result<Loaded>;

fn compiler(language: KernelLanguage) -> Result<Compiler> {
    match language {
        #[cfg(feature = "rust-source")]
        KernelLanguage::Rust => Ok(super::rust::load),
        #[cfg(feature = "gpu")]
        KernelLanguage::Wgsl | KernelLanguage::Glsl | KernelLanguage::SpirV => {
            Ok(super::foreign::load)
        }
        #[cfg(feature = "cuda")]
        KernelLanguage::Cuda | KernelLanguage::Ptx => Ok(super::native::load),
        #[cfg(feature = "opencl")]
        KernelLanguage::OpenCl => Ok(super::native::load),
        other => Err(other.refusal()),
    }
}

impl ComputeContext {
    /// Compiles source text for this context's device. Shaders need a GPU through wgpu, CUDA and
    /// OpenCL a context of their kind, and Rust runs anywhere.
    ///
    /// Dependencies are read anew each time. If nothing has changed, the result comes from a cache.
    pub fn compile(&self, source: &KernelSource) -> Task<'static, CompiledKernel> {
        let (context, source) = (self.clone(), source.clone());
        Task::driven(move |mode| {
            mode.offload(move || {
                if context.device().status() == DeviceStatus::Lost {
                    return Err(Error::DeviceLost);
                }
                let (compile, text) = (compiler(source.language)?, Assembled::of(&source)?);
                let kernel = context.loaded().get(&text, || compile(&context, &text))?;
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
    /// then. CUDA, PTX and OpenCL take [`launch_unchecked`](Self::launch_unchecked).
    pub fn launch(
        &self,
        grid: impl Into<KernelLaunchParameters>,
        arguments: Arguments<'_>,
    ) -> Result<()> {
        #[cfg(feature = "__native")]
        if matches!(self.kernel.code, LoadedCode::Native { .. }) {
            return Err(Error::InvalidArgument(format!(
                "`{}` has no bounds checks, so `launch` cannot run it safely: use `launch_unchecked`",
                self.name
            )));
        }
        self.queue(grid.into(), arguments)
    }

    /// Like [`launch`](Self::launch), but it also takes CUDA, PTX and OpenCL, which have no bounds
    /// checks. The names and types of the arguments are still checked.
    ///
    /// # Safety
    ///
    /// Over this grid, the kernel stays within its buffers and its shared memory, writes no buffer
    /// that was given with [`Arguments::buffer`], and has no other undefined behaviour. On some
    /// devices its memory is this process's own.
    ///
    /// # Errors
    ///
    /// As for `launch`. An illegal access that the driver notices loses the device, and is the error
    /// of all later work.
    #[expect(unsafe_code)]
    pub unsafe fn launch_unchecked(
        &self,
        grid: impl Into<KernelLaunchParameters>,
        arguments: Arguments<'_>,
    ) -> Result<()> {
        self.queue(grid.into(), arguments)
    }

    fn queue(&self, grid: KernelLaunchParameters, arguments: Arguments<'_>) -> Result<()> {
        let (context, signature) = (&self.context, &self.kernel.signature);
        match self.kernel.code {
            #[cfg(feature = "rust-source")]
            LoadedCode::Rust { ref code, ref compiled } => {
                super::rust::RustKernel { context, signature, code, compiled }
                    .launch(grid, arguments)
            }
            #[cfg(feature = "gpu")]
            LoadedCode::Shader { ref interface, ref pipeline } => {
                let grid = grid.resolve(interface, context.device())?;
                super::foreign::launch(context, signature, pipeline, grid, arguments)
            }
            #[cfg(feature = "__native")]
            LoadedCode::Native { ref interface, ref compiled } => {
                super::native::NativeKernel { context, signature, interface, compiled }
                    .launch(grid, arguments)
            }
        }
    }
}

impl fmt::Debug for CompiledKernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.name, self.context.device())
    }
}
