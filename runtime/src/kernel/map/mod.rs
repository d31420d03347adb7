//! Map kernels: one call for each item.

mod batch;
mod bound;
mod items;
mod on_device;
mod sources;
mod summable;
mod value;

pub use items::Items;
pub use sources::{InPlace, MapSource, MapSources, NoOutput};
pub(crate) use sources::{RawSource, check_lengths};
pub use summable::Summable;
pub use value::MapKernel;

use super::instance::describe_kernel;
use super::{GpuKernel, Kernel, KernelMemoryRequirements, KernelValidationResult};
use super::{KernelForm, MapForm, MapTypes};
use crate::buffer::check_len;
use crate::element::{blank_vec, decoder, misfit};
use crate::{AsBufferMut, Element, Result, Task, fallible};
use std::marker::PhantomData;

/// A map kernel whose per-item parameters are the tuple `I`.
#[doc(hidden)]
pub struct TypedMap<'t, I, Out> {
    pub kernel: Kernel<'t>,
    types: PhantomData<fn(I) -> Out>,
}

impl<'t, I, Out> From<Kernel<'t>> for TypedMap<'t, I, Out> {
    fn from(kernel: Kernel<'t>) -> Self {
        Self { kernel, types: PhantomData }
    }
}

#[doc(hidden)]
impl<I: Items, Out: Element> TypedMap<'_, I, Out> {
    pub fn execute_batch_into<'a>(
        &'a self,
        inputs: &'a [I::In],
        mut outputs: &'a mut [Out],
    ) -> Task<'a, ()> {
        Task::driven(move |mode| async move {
            check_len("`inputs`", inputs.len(), "`outputs`", outputs.len())?;
            self.kernel.batch(&I::columns(inputs), &mut outputs).run(mode).await
        })
    }

    pub fn map(
        &self,
        sources: impl MapSources<I, Out>,
        output: &mut impl AsBufferMut<Out>,
    ) -> Result<()> {
        self.kernel.map_from(0, &sources.erase(), output.region_mut())
    }
}

impl<I: Items, Out: Element> GpuKernel<I::In, Out> for TypedMap<'_, I, Out> {
    describe_kernel!();

    fn initialize(&self) -> Task<'_, ()> {
        self.kernel.initialize_map()
    }

    fn warmup(&self) -> Task<'_, ()> {
        self.kernel.warm_up_map()
    }

    fn execute(&self, input: I::In) -> Task<'_, Out> {
        Task::driven(
            move |mode| async move { Ok(self.execute_batch(&[input]).run(mode).await?[0]) },
        )
    }

    fn execute_batch<'a>(&'a self, inputs: &'a [I::In]) -> Task<'a, Vec<Out>> {
        Task::driven(move |mode| async move {
            let mut outputs = blank_vec(inputs.len())?;
            self.kernel.batch(&I::columns(inputs), &mut &mut outputs[..]).run(mode).await?;
            Ok(outputs)
        })
    }

    fn execute_each<'a>(&'a self, inputs: &'a [I::In]) -> Task<'a, Vec<Result<Out>>> {
        Task::driven(move |mode| async move {
            let mut outputs = blank_vec(inputs.len())?;
            let mut results = fallible::with_capacity(inputs.len())?;
            let columns = I::columns(inputs);
            let failures = self.kernel.each(&columns, &mut &mut outputs[..]).run(mode).await?;
            results.extend(outputs.into_iter().map(Ok));
            for (item, error) in failures {
                results[item] = Err(error);
            }
            Ok(results)
        })
    }

    fn validate_input(&self, input: &I::In) -> KernelValidationResult {
        let fits = if I::In::fits(*input) { Ok(()) } else { Err(misfit("the input")) };
        KernelValidationResult::of(self.kernel.map_checks().into_iter().chain([fits]))
    }

    fn memory_requirements(&self, items: usize) -> KernelMemoryRequirements {
        self.kernel.map_memory(items)
    }

    fn __form(&self) -> KernelForm<'_, I::In, Out> {
        let item_bytes = I::In::LAYOUT.size + Out::LAYOUT.size;
        let types = MapTypes { columns: I::columns, blank_outputs: blank_vec, decoder };
        KernelForm::Map(MapForm { kernel: &self.kernel, item_bytes }, types)
    }
}
