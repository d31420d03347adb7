//! Dispatches a kernel that a user wrote by hand.

use super::dispatcher::{Dispatcher, Gathered};
use crate::pipeline::part::{Part, part_len};
use crate::task::WaitMode;
use crate::{Error, GpuKernel, Result};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

/// Modest, since nothing says how much memory or time an item takes.
const ITEMS: usize = 1024;

pub(super) struct Custom<In, Out>(pub Arc<dyn GpuKernel<In, Out>>);

/// An item handed back to its own call, since its kernel only has `execute`.
pub(super) struct Unbatched<In>(pub In);

impl<In: Clone + Send + Sync + 'static, Out: Send + 'static> Dispatcher for Custom<In, Out> {
    fn limit(&self) -> usize {
        part_len::<In>(ITEMS)
    }

    /// A batch fails as a whole, so one that fails is halved until the items at fault stand alone.
    fn dispatch(self: Arc<Self>, items: Gathered) -> BoxFuture<'static, Result<Vec<Part>>> {
        Box::pin(async move {
            let items = items.join().into_vec::<In>();
            let (mut parts, mut batches) = (Vec::new(), vec![&items[..]]);
            while let Some(batch) = batches.pop() {
                match self.execute(batch).await {
                    Ok(Some(outputs)) => parts.extend(Part::of(check_count(outputs, batch.len())?)),
                    Ok(None) if batch.len() == items.len() => {
                        return Ok(Vec::from_iter(Part::of(
                            items.into_iter().map(Unbatched).collect(),
                        )));
                    }
                    Ok(None) => {
                        parts.extend(Part::of(batch.iter().cloned().map(Unbatched).collect()))
                    }
                    Err(error) if batch.len() == 1 || !may_be_one_item(&error) => {
                        parts.extend(batch.iter().map(|_| Part::Failure(error.clone())));
                    }
                    Err(_) => {
                        let (front, back) = batch.split_at(batch.len() / 2);
                        batches.extend([back, front]);
                        WaitMode::Executor.pause().await;
                    }
                }
            }
            Ok(parts)
        })
    }
}

impl<In: Clone + Sync, Out: Send + 'static> Custom<In, Out> {
    /// `None` if the kernel has no batches of its own. A panic becomes an error, since it would
    /// otherwise hit whichever call happens to be polling.
    async fn execute(&self, batch: &[In]) -> Result<Option<Vec<Out>>> {
        let run = async {
            let task = self.0.execute_batch(batch);
            if task.is_one_by_one() { Ok(None) } else { task.await.map(Some) }
        };
        AssertUnwindSafe(run).catch_unwind().await.unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text =
                text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            Err(Error::other(format!("the kernel `{}` panicked: {text}", self.0.kernel_id())))
        })
    }
}

fn may_be_one_item(error: &Error) -> bool {
    !matches!(error, Error::Cancelled | Error::DeviceLost)
}

/// Outputs that do not match their inputs would reach the wrong callers.
pub(in crate::pipeline) fn check_count<Out>(outputs: Vec<Out>, inputs: usize) -> Result<Vec<Out>> {
    if outputs.len() == inputs {
        return Ok(outputs);
    }
    let count = outputs.len();
    Err(Error::other(format!("`execute_batch` gave {count} outputs for {inputs} inputs")))
}
