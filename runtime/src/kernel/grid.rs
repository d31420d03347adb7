//! Grid kernels: one call for each thread.

use super::instance::describe_kernel;
use super::{CancelOnDrop, GpuKernel, Kernel, KernelForm, Uniforms};
use super::{KernelMemoryRequirements, KernelValidationResult};
use crate::backend::{Arguments, Cancellation, FaultSlot, Grid, GridDispatch, Pipeline, View};
use crate::buffer::{History, RawBuffer, Region, RegionMut};
use crate::element::{Decoders, Encoder, Encoders, check_fits};
use crate::launch::check_slice;
use crate::task::{WaitMode, block};
use crate::{ComputeContext, KernelLaunchParameters, Result, Task, backend::code::KernelCode};
use std::{marker::PhantomData, time::Instant};

/// A buffer given to `launch`.
#[doc(hidden)]
pub enum Argument<'a> {
    Read(Region<'a>),
    Write(RegionMut<'a>),
}

impl Argument<'_> {
    fn region(&self) -> Region<'_> {
        match self {
            Self::Read(region) => *region,
            Self::Write(region) => region.as_region(),
        }
    }

    pub(super) fn reborrow(&mut self) -> Argument<'_> {
        match self {
            Self::Read(region) => Argument::Read(*region),
            Self::Write(region) => Argument::Write(region.reborrow()),
        }
    }
}

/// A grid kernel's generated input struct.
#[doc(hidden)]
pub trait GridInput: Send + Sync + 'static {
    type Output: Send + 'static;

    fn launch(&self) -> KernelLaunchParameters;

    fn uniforms(&self) -> Uniforms;

    fn slices(&self) -> Encoders<'_>;

    /// An output as long as the slices that the kernel writes.
    fn blank_output(&self) -> Result<Self::Output>;

    fn written(output: &mut Self::Output) -> Decoders<'_>;
}

/// A grid kernel whose input struct is `In`.
#[doc(hidden)]
pub struct GridKernel<In> {
    pub kernel: Kernel<'static>,
    input: PhantomData<fn(In)>,
}

impl<In> From<Kernel<'static>> for GridKernel<In> {
    fn from(kernel: Kernel<'static>) -> Self {
        Self { kernel, input: PhantomData }
    }
}

impl<In: GridInput> GpuKernel<In, In::Output> for GridKernel<In> {
    describe_kernel!();

    fn initialize(&self) -> Task<'_, ()> {
        self.kernel.initialize_grid()
    }

    fn execute(&self, input: In) -> Task<'_, In::Output> {
        Task::driven(move |mode| async move {
            let mut output = input.blank_output()?;
            let (launch, uniforms) = (input.launch(), input.uniforms());
            let written = In::written(&mut output);
            self.kernel.execute_grid(launch, uniforms, input.slices(), written).run(mode).await?;
            Ok(output)
        })
    }

    fn validate_input(&self, input: &In) -> KernelValidationResult {
        KernelValidationResult::of(self.kernel.grid_checks(
            input.launch(),
            &input.uniforms(),
            &input.slices(),
        ))
    }

    fn memory_requirements(&self, items: usize) -> KernelMemoryRequirements {
        self.kernel.grid_memory(items)
    }

    fn __form(&self) -> KernelForm<'_, In, In::Output> {
        KernelForm::Grid
    }
}

/// A launch that has been checked and compiled.
struct Launch<'a> {
    context: &'a ComputeContext,
    code: &'static KernelCode,
    pipeline: Pipeline,
    grid: Grid,
}

impl<'a> Launch<'a> {
    async fn prepare(
        context: &'a ComputeContext,
        code: &'static KernelCode,
        parameters: KernelLaunchParameters,
        mode: WaitMode,
    ) -> Result<Self> {
        let grid = parameters.resolve(code.interface(), context.device())?;
        let pipeline = context.compiled(code).pipeline(Some(grid.workgroup), mode).await?;
        Ok(Self { context, code, pipeline, grid })
    }

    fn dispatch(
        &self,
        uniforms: &[u8],
        memories: &[View],
        slot: FaultSlot,
        cancellation: &Cancellation,
    ) -> Result<()> {
        let Self { context, code, ref pipeline, grid } = *self;
        let sizes = memories.iter().map(|view| view.element_size);
        code.interface().check_sizes(uniforms.len(), sizes)?;
        let arguments = Arguments { code, pipeline, uniforms, memories, cancellation };
        context.queue().launch(&GridDispatch { arguments, grid }, slot)
    }
}

/// The index of a fault counts from `first_index`.
pub(super) fn queue_launch(
    context: &ComputeContext,
    code: &'static KernelCode,
    parameters: KernelLaunchParameters,
    uniforms: &[u8],
    buffers: &mut [Argument<'_>],
    first_index: usize,
) -> Result<()> {
    let launch = block(Launch::prepare(context, code, parameters, WaitMode::Blocking))?;
    let (mut views, mut history) = (Vec::new(), History::default());
    let (slices, mut steering) = (&launch.code.interface().slices, History::default());
    for (index, (buffer, parameter)) in buffers.iter().zip(slices).enumerate() {
        let region = buffer.region();
        views.push(region.view_on(context, &parameter.name)?);
        check_slice(context.device(), parameter, region.window.len())?;
        history.join(&region.buffer.history);
        if launch.code.is_steered_by(index) {
            steering.join(&region.buffer.history);
        }
    }
    if launch.grid.threads() == 0 {
        return Ok(());
    }
    let (slot, outcome) = FaultSlot::new(history.into_outcomes(), first_index);
    let slot = slot.steered_by(steering.into_outcomes()).reporting_to(context.queue().unreported());
    launch.dispatch(uniforms, &views, slot, &Cancellation::default())?;
    for buffer in buffers {
        if let Argument::Write(region) = buffer {
            region.buffer.history = History::of(outcome.clone());
        }
    }
    block(context.queue().pace(0, WaitMode::Blocking))
}

#[doc(hidden)]
impl Kernel<'_> {
    /// Prepares a launch where `execute` runs.
    async fn prepare_on_target(
        &self,
        parameters: KernelLaunchParameters,
        mode: WaitMode,
    ) -> Result<Launch<'_>> {
        let grid = parameters.resolve(self.code()?.interface(), self.target().device())?;
        let context = self.compiled_target(Some(grid.workgroup), mode).await?;
        let launch = Launch::prepare(context, self.code()?, parameters, mode).await?;
        self.mark_initialized();
        Ok(launch)
    }

    pub fn launch(
        &self,
        parameters: KernelLaunchParameters,
        uniforms: &Uniforms,
        buffers: &mut [Argument<'_>],
    ) -> Result<()> {
        queue_launch(&self.context, self.code()?, parameters, uniforms.bytes()?, buffers, 0)?;
        self.mark_initialized();
        Ok(())
    }

    /// Compiles for a flat grid, unless the kernel fixes its local size.
    fn initialize_grid(&self) -> Task<'_, ()> {
        Task::driven(
            move |mode| async move { self.prepare_on_target(1.into(), mode).await.map(drop) },
        )
    }

    pub(crate) fn execute_grid<'a>(
        &'a self,
        parameters: KernelLaunchParameters,
        uniforms: Uniforms,
        slices: Encoders<'a>,
        mut written: Decoders<'a>,
    ) -> Task<'a, ()> {
        Task::driven(move |mode| async move {
            self.grid_checks(parameters, &uniforms, &slices).into_iter().collect::<Result<()>>()?;
            let launch = self.prepare_on_target(parameters, mode).await?;
            let (context, started) = (launch.context, Instant::now());
            let mut buffers = Vec::new();
            for values in &slices {
                buffers.push(RawBuffer::upload(context, &**values, mode).await?);
            }
            let (cancellation, mut history) = (CancelOnDrop::new(), History::default());
            if launch.grid.threads() > 0 {
                let views: Vec<_> = buffers.iter().map(|buffer| buffer.view.clone()).collect();
                let (slot, outcome) = FaultSlot::new(Vec::new(), 0);
                launch.dispatch(uniforms.bytes()?, &views, slot, &cancellation.0)?;
                history = History::of(outcome);
            }
            if written.is_empty() {
                context.queue().finish(mode).await?;
            }
            let mut written = written.iter_mut();
            for (buffer, parameter) in buffers.iter_mut().zip(&launch.code.interface().slices) {
                if parameter.is_written
                    && let Some(values) = written.next()
                {
                    buffer.history = history.clone();
                    buffer.region().read_into(&mut **values, buffer.view.len, mode).await?;
                }
            }
            history.check()?;
            context.compiled(launch.code).timings.record(launch.grid.threads(), started.elapsed());
            Ok(())
        })
    }

    pub(crate) fn grid_checks(
        &self,
        parameters: KernelLaunchParameters,
        uniforms: &Uniforms,
        slices: &[Box<dyn Encoder + '_>],
    ) -> Vec<Result<()>> {
        let (context, code) = match self.code() {
            Ok(code) => (self.target(), code),
            Err(error) => return vec![Err(error)],
        };
        let mut checks = vec![
            context.compiled(code).support(),
            parameters.resolve(code.interface(), context.device()).map(drop),
            uniforms.bytes().map(drop),
        ];
        for (values, parameter) in slices.iter().zip(&code.interface().slices) {
            checks.push(check_slice(context.device(), parameter, values.count()));
            checks.push(check_fits(&**values, &format!("`{}`", parameter.name)));
        }
        checks
    }

    /// Takes each slice to have one element for each thread.
    fn grid_memory(&self, threads: usize) -> KernelMemoryRequirements {
        let Ok(interface) = self.code().map(KernelCode::interface) else {
            return KernelMemoryRequirements::default();
        };
        let all = interface.slices.iter().map(|slice| slice.size);
        let written = interface.slices.iter().filter(|s| s.is_written).map(|slice| slice.size);
        KernelMemoryRequirements::new(
            threads.saturating_mul(all.sum()),
            threads.saturating_mul(written.sum()),
            interface.uniform_bytes,
        )
    }
}
