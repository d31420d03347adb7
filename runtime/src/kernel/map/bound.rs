//! A map kernel that is ready to run on one context.

use crate::backend::{Arguments, Cancellation, FaultSlot, MapDispatch, Pipeline, Source, View};
use crate::buffer::History;
use crate::context::Compiled;
use crate::kernel::{Kernel, KernelMemoryRequirements};
use crate::launch::check_slice;
use crate::{ComputeContext, Result, Task, backend::code::KernelCode, task::WaitMode};
use std::sync::Arc;

pub(crate) struct Bound<'a> {
    pub context: &'a ComputeContext,
    pub code: &'static KernelCode,
    pub compiled: Arc<Compiled>,
    pipeline: Pipeline,
    pub uniforms: &'a [u8],
    pub tables: Vec<View>,
    /// What the tables were computed from.
    pub history: History,
    /// The same for those that can keep a loop going.
    pub steering: History,
}

impl Kernel<'_> {
    /// Compiles the kernel for `context` and puts its tables there, unless that is done.
    pub(crate) async fn bind<'a>(
        &'a self,
        context: &'a ComputeContext,
        mode: WaitMode,
    ) -> Result<Bound<'a>> {
        let (code, uniforms) = (self.code()?, self.uniforms.bytes()?);
        let compiled = context.compiled(code);
        let pipeline = compiled.pipeline(None, mode).await?;
        let (mut tables, mut history) = (Vec::new(), History::default());
        let (mut steering, first_table) = (History::default(), code.interface().items.len() + 1);
        for (parameter, table) in code.interface().slices.iter().zip(&self.tables) {
            check_slice(context.device(), parameter, table.len())?;
            let region = table.region_on(context, &self.context, &parameter.name, mode).await?;
            if code.is_steered_by(first_table + tables.len()) {
                steering.join(&region.buffer.history);
            }
            tables.push(region.view()?);
            history.join(&region.buffer.history);
        }
        self.mark_initialized();
        Ok(Bound { context, code, compiled, pipeline, uniforms, tables, history, steering })
    }

    /// Binds the kernel where `execute` runs.
    pub(crate) async fn bind_to_target(&self, mode: WaitMode) -> Result<Bound<'_>> {
        self.bind(self.compiled_target(None, mode).await?, mode).await
    }

    pub(super) fn initialize_map(&self) -> Task<'_, ()> {
        Task::driven(move |mode| async move { self.bind_to_target(mode).await.map(drop) })
    }

    /// All that can be wrong with the kernel value itself.
    pub(super) fn map_checks(&self) -> Vec<Result<()>> {
        let slices = self.code().map_or(&[][..], |code| &code.interface().slices);
        let tables = slices.iter().zip(&self.tables);
        let tables = tables.map(|(parameter, table)| table.check(&self.context, &parameter.name));
        tables.chain([self.uniforms.bytes().map(drop), self.check_support(self.target())]).collect()
    }

    pub(super) fn map_memory(&self, items: usize) -> KernelMemoryRequirements {
        let Ok(interface) = self.code().map(KernelCode::interface) else {
            return KernelMemoryRequirements::default();
        };
        let tables = interface.slices.iter().zip(&self.tables);
        let table_bytes: usize =
            tables.map(|(parameter, table)| parameter.size * table.len()).sum();
        KernelMemoryRequirements::new(
            items.saturating_mul(interface.input_size()),
            items.saturating_mul(interface.output_size),
            table_bytes + self.uniforms.byte_len(),
        )
    }
}

impl Bound<'_> {
    /// `elements` has the size of each item parameter, and then of the output.
    pub(crate) fn check_sizes(&self, elements: impl Iterator<Item = usize>) -> Result<()> {
        let tables = self.tables.iter().map(|table| table.element_size);
        self.code.interface().check_sizes(self.uniforms.len(), tables.chain(elements))
    }

    pub(super) fn arguments<'a>(&'a self, cancellation: &'a Cancellation) -> Arguments<'a> {
        let Self { code, ref pipeline, uniforms, ref tables, .. } = *self;
        Arguments { code, pipeline, uniforms, memories: tables, cancellation }
    }

    pub(super) fn dispatch(
        &self,
        sources: &[Source],
        output: &View,
        slot: FaultSlot,
        cancellation: &Cancellation,
    ) -> Result<()> {
        let arguments = self.arguments(cancellation);
        self.context.queue().map(&MapDispatch { arguments, sources, output }, slot)
    }
}
