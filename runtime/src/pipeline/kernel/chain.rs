//! Dispatches one map kernel, or several in a row as one.

use super::dispatcher::{Dispatcher, Gathered};
use super::workers::Workers;
use crate::backend::Cancellation;
use crate::element::{Decoder, Encoders, misfit};
use crate::kernel::{CancelOnDrop, Kernel, KernelForm, MapForm, MapTypes};
use crate::pipeline::part::{Part, Values};
use crate::task::{WaitMode, block};
use crate::{Error, GpuKernel, Result};
use futures_util::future::BoxFuture;
use std::sync::{Arc, OnceLock};

/// Bytes of inputs and outputs in a full dispatch. The CPU's stay in its cache, and a GPU's are
/// enough to hide the cost of a round trip.
const CPU_BYTES: usize = 1 << 20;
const GPU_BYTES: usize = 4 << 20;
const MAX_ITEMS: usize = 256 << 10;

/// A map kernel with its types erased.
pub(super) trait Link: Send + Sync {
    fn form(&self) -> MapForm<'_>;
    fn columns<'a>(&self, inputs: &'a Values) -> Encoders<'a>;
    fn blank_outputs(&self, len: usize) -> Result<Values>;
    fn decoder<'a>(&self, outputs: &'a mut Values) -> Box<dyn Decoder + 'a>;
}

struct Typed<In, Out> {
    kernel: Arc<dyn GpuKernel<In, Out>>,
    types: MapTypes<In, Out>,
}

/// `None` for any but a generated map kernel.
pub(super) fn link<In: 'static, Out: Send + 'static>(
    kernel: &Arc<dyn GpuKernel<In, Out>>,
) -> Option<Box<dyn Link>> {
    let KernelForm::Map(_, types) = kernel.__form() else { return None };
    Some(Box::new(Typed { kernel: Arc::clone(kernel), types }))
}

impl<In: 'static, Out: Send + 'static> Link for Typed<In, Out> {
    fn form(&self) -> MapForm<'_> {
        let KernelForm::Map(form, _) = self.kernel.__form() else {
            unreachable!("a kernel keeps its form")
        };
        form
    }

    fn columns<'a>(&self, inputs: &'a Values) -> Encoders<'a> {
        (self.types.columns)(inputs.as_slice())
    }

    fn blank_outputs(&self, len: usize) -> Result<Values> {
        (self.types.blank_outputs)(len).map(Values::new)
    }

    fn decoder<'a>(&self, outputs: &'a mut Values) -> Box<dyn Decoder + 'a> {
        (self.types.decoder)(outputs.as_mut_slice())
    }
}

pub(super) struct Chain {
    links: Vec<Box<dyn Link>>,
    /// All links as one kernel, if there are several and their device takes that. What its tables
    /// borrow, the links do too.
    fused: OnceLock<Option<Box<Kernel<'static>>>>,
    workers: Workers,
}

impl Chain {
    pub fn new(first: Box<dyn Link>) -> Self {
        Self { links: vec![first], fused: OnceLock::new(), workers: Workers::default() }
    }

    /// Apart, each kernel prints all its lines before the next, which a fused one would not.
    pub fn accepts(&self, next: &dyn Link) -> bool {
        let [first, next] = [self.links[0].form().kernel, next.form().kernel];
        let is_together = first.context.is(&next.context) && first.target().is(next.target());
        is_together && !first.prints() && !next.prints()
    }

    pub fn push(&mut self, next: Box<dyn Link>) {
        self.links.push(next);
    }

    fn fuse(&self) -> Option<Kernel<'static>> {
        let stages = Vec::from_iter(self.links.iter().map(|link| link.form().kernel));
        let fused = (stages.len() > 1).then(|| Kernel::fused(&stages))?;
        // Together they may need more buffers than the device binds, or be too long for its driver.
        let target = block(fused.compiled_target(None, WaitMode::Blocking)).ok()?;
        (target.is(stages[0].target()) && fused.check_support(target).is_ok()).then_some(fused)
    }

    fn run(&self, inputs: Values, cancellation: &Cancellation) -> Result<Vec<Part>> {
        if let Some(fused) = self.fused.get_or_init(|| self.fuse().map(Box::new)) {
            let ends = [&*self.links[0], &*self.links[self.links.len() - 1]];
            return run_kernel(fused, ends, &inputs, cancellation);
        }
        self.links.iter().try_fold(vec![Part::Values(inputs)], |parts, link| {
            let run = |part| match part {
                Part::Values(values) => {
                    run_kernel(link.form().kernel, [&**link; 2], &values, cancellation)
                }
                other => Ok(vec![other]),
            };
            let parts = parts.into_iter().map(run).collect::<Result<Vec<_>>>()?;
            Ok(parts.into_iter().flatten().collect())
        })
    }
}

/// The kernel takes the items of `first`, and gives the results of `last`.
fn run_kernel(
    kernel: &Kernel<'_>,
    [first, last]: [&dyn Link; 2],
    inputs: &Values,
    cancellation: &Cancellation,
) -> Result<Vec<Part>> {
    let mut outputs = last.blank_outputs(inputs.len())?;
    let (columns, cancellation) = (first.columns(inputs), cancellation.clone());
    let failures = kernel.each_until(&columns, &mut *last.decoder(&mut outputs), cancellation)?;
    Ok(interleave(outputs, failures))
}

impl Dispatcher for Chain {
    fn limit(&self) -> usize {
        let widest = self.links.iter().map(|link| link.form().item_bytes).max().unwrap_or_default();
        let is_on_cpu = self.links[0].form().kernel.target().backend().shares_memory();
        let bytes = if is_on_cpu { CPU_BYTES } else { GPU_BYTES };
        (bytes / widest.max(1)).clamp(1, MAX_ITEMS)
    }

    fn dispatch(self: Arc<Self>, items: Gathered) -> BoxFuture<'static, Result<Vec<Part>>> {
        Box::pin(async move {
            let guard = CancelOnDrop::new();
            let (chain, cancellation) = (Arc::clone(&self), guard.0.clone());
            self.workers.run(move || chain.run(items.join(), &cancellation)).await
        })
    }
}

/// Puts each failure in the place of its item's output.
fn interleave(mut outputs: Values, failures: Vec<(usize, Error)>) -> Vec<Part> {
    let mut parts = Vec::new();
    for (item, error) in failures.into_iter().rev() {
        parts.push(Part::Values(outputs.split_off(item + 1)));
        drop(outputs.split_off(item));
        // The other kind of failure names the item by its place in the dispatch.
        let error = if error.as_fault().is_some() { error } else { misfit("the item") };
        parts.push(Part::Failure(error));
    }
    parts.push(Part::Values(outputs));
    parts.into_iter().rev().filter(|part| part.len() > 0).collect()
}
