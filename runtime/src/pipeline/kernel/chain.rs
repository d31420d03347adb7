//! Dispatches one map kernel, or several in a row whose data stays on their GPU.

use super::dispatcher::{Dispatcher, Gathered};
use super::workers::Workers;
use crate::backend::Cancellation;
use crate::element::{Decoder, Encoders, misfit};
use crate::kernel::{CancelOnDrop, KernelForm, MapForm, MapTypes};
use crate::pipeline::part::{Part, Values};
use crate::task::{WaitMode, block};
use crate::{Error, GpuKernel, Result};
use futures_util::future::BoxFuture;
use std::sync::Arc;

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
    first: Box<dyn Link>,
    followers: Vec<Box<dyn Link>>,
    workers: Workers,
}

impl Chain {
    pub fn new(first: Box<dyn Link>) -> Self {
        Self { first, followers: Vec::new(), workers: Workers::default() }
    }

    /// The CPU works on the items where they are, so its kernels gain nothing from being joined.
    /// After a fault, a chain runs items again, which would print their lines twice.
    pub fn accepts(&self, next: &dyn Link) -> bool {
        let context = self.first.form().kernel.target();
        let prints = self.first.form().kernel.prints() || next.form().kernel.prints();
        context.is(next.form().kernel.target()) && !context.backend().shares_memory() && !prints
    }

    pub fn push(&mut self, next: Box<dyn Link>) {
        self.followers.push(next);
    }

    fn run(&self, inputs: &Values, cancellation: Cancellation) -> Result<Vec<Part>> {
        for link in [&self.first].into_iter().chain(&self.followers) {
            block(link.form().kernel.compiled_target(None, WaitMode::Blocking))?;
        }
        if self.followers.iter().all(|link| self.accepts(&**link)) {
            return run_together(&*self.first, &self.followers, inputs, &cancellation);
        }
        // A driver has refused a kernel since they were joined, so the items go by the host.
        let first = run_together(&*self.first, &[], inputs, &cancellation)?;
        self.followers.iter().try_fold(first, |parts, link| {
            let run = |part| match part {
                Part::Values(values) => run_together(&**link, &[], &values, &cancellation),
                other => Ok(vec![other]),
            };
            let parts = parts.into_iter().map(run).collect::<Result<Vec<_>>>()?;
            Ok(parts.into_iter().flatten().collect())
        })
    }
}

fn run_together(
    first: &dyn Link,
    followers: &[Box<dyn Link>],
    inputs: &Values,
    cancellation: &Cancellation,
) -> Result<Vec<Part>> {
    let last = followers.last().map_or(first, |last| &**last);
    let mut outputs = last.blank_outputs(inputs.len())?;
    let followers: Vec<_> = followers.iter().map(|link| link.form()).collect();
    let failures = first.form().kernel.each_through(
        &followers,
        &first.columns(inputs),
        &mut *last.decoder(&mut outputs),
        cancellation.clone(),
    )?;
    Ok(interleave(outputs, failures))
}

impl Dispatcher for Chain {
    fn limit(&self) -> usize {
        let links = [&self.first].into_iter().chain(&self.followers);
        let widest = links.map(|link| link.form().item_bytes).max().unwrap_or_default();
        let is_on_cpu = self.first.form().kernel.target().backend().shares_memory();
        let bytes = if is_on_cpu { CPU_BYTES } else { GPU_BYTES };
        (bytes / widest.max(1)).clamp(1, MAX_ITEMS)
    }

    fn dispatch(self: Arc<Self>, items: Gathered) -> BoxFuture<'static, Result<Vec<Part>>> {
        Box::pin(async move {
            let guard = CancelOnDrop::new();
            let (chain, cancellation) = (Arc::clone(&self), guard.0.clone());
            self.workers.run(move || chain.run(&items.join(), cancellation)).await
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
