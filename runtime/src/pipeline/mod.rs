//! Typed streaming pipelines.
//!
//! The builder checks the stages' types and then erases them, so a pipeline is a flat list. Items
//! travel down it in [`Part`]s, and each call pulls them through on its caller's own task.

mod builder;
mod catalog;
mod flow;
mod kernel;
mod part;
mod source;
mod spread;
mod stages;

pub use builder::GpuPipeline;
pub use catalog::KernelCatalog;
pub use spread::KernelSpread;

use crate::{Error, Result, Task, fallible, pages};
use flow::{Flow, Stage, Turn};
use futures_util::Stream;
use part::Part;
use source::{FromIterator, FromStream};
use std::future::poll_fn;
use std::marker::PhantomData;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::{fmt, vec};

/// The most items that a stream asks its last stage for at a time. It starts from one.
const STREAM_ITEMS: usize = 1024;
/// What `process_many` asks for at a time.
const MANY_ITEMS: usize = 16 << 10;

/// Stages that turn `In` items into `Out` items, in order. [`GpuPipeline`] builds one.
///
/// Any number of calls can run at once, from any threads. Clones share their stages, so a kernel
/// stage gathers the items of all of them.
pub struct Pipeline<In, Out> {
    stages: Arc<[Stage]>,
    types: PhantomData<fn(In) -> Out>,
}

impl<In: Send + 'static, Out: Send + 'static> Pipeline<In, Out> {
    /// Runs one item. It gives `None` if the item was filtered out.
    ///
    /// It fails if `flatten` makes several outputs of the item: `process_many` gives them all.
    pub fn process(&self, item: In) -> Task<'static, Option<Out>> {
        let outputs = self.collect([item], 2);
        Task::new(async move {
            let mut outputs = outputs.await?;
            if outputs.len() > 1 {
                let reason = "the item gave several outputs: use `process_many` to get them all";
                return Err(Error::InvalidArgument(reason.into()));
            }
            Ok(outputs.pop())
        })
    }

    /// Runs all items and gives their outputs. It stops with the first error in their order.
    pub fn process_many<'a, I>(&self, items: I) -> Task<'a, Vec<Out>>
    where
        I: IntoIterator<Item = In, IntoIter: Send + 'a>,
    {
        self.collect(items, usize::MAX)
    }

    /// Runs items as they arrive. An item that fails gives an error in its place, and the rest go on.
    ///
    /// It reads only a bounded number of items ahead of its consumer. Dropping it stops the work.
    pub fn process_stream<S: Stream<Item = In>>(
        &self,
        items: S,
    ) -> impl Stream<Item = Result<Out>> + Unpin + use<In, Out, S> {
        let (flow, source) = (Flow::start(&self.stages), FromStream::new(items));
        Outputs { flow, source, ready: Vec::new().into_iter(), want: 1 }
    }

    /// Stops once there are `enough` outputs.
    fn collect<'a, I>(&self, items: I, enough: usize) -> Task<'a, Vec<Out>>
    where
        I: IntoIterator<Item = In, IntoIter: Send + 'a>,
    {
        let items = items.into_iter();
        let mut expected = items.size_hint().0;
        let (mut flow, mut source) = (Flow::start(&self.stages), FromIterator::new(items));
        Task::new(async move {
            let mut outputs = Vec::new();
            poll_fn(|context| {
                let turn = Turn::new(context.waker());
                while outputs.len() < enough {
                    match ready!(flow.poll(&mut source, &turn, enough.min(MANY_ITEMS))) {
                        Some(Part::Values(values)) if outputs.is_empty() => {
                            outputs = values.into_vec()
                        }
                        Some(Part::Values(values)) => {
                            fallible::reserve(&mut outputs, values.len())?;
                            outputs.append(&mut values.into_vec());
                        }
                        Some(Part::Failure(error)) => return Poll::Ready(Err(error)),
                        None => break,
                    }
                    if outputs.len() >= MANY_ITEMS {
                        make_room(&mut outputs, std::mem::take(&mut expected));
                    }
                }
                Poll::Ready(Ok(()))
            })
            .await?;
            outputs.shrink_to(outputs.len().saturating_mul(2));
            Ok(outputs)
        })
    }
}

/// A vector that grows by itself faults in its pages one by one. The guess may well be too high.
fn make_room<T>(outputs: &mut Vec<T>, expected: usize) {
    if expected > outputs.len() && outputs.try_reserve_exact(expected - outputs.len()).is_ok() {
        pages::prefer_huge(outputs.spare_capacity_mut());
    }
}

impl<In, Out> Clone for Pipeline<In, Out> {
    fn clone(&self) -> Self {
        Self { stages: Arc::clone(&self.stages), types: PhantomData }
    }
}

impl<In, Out> fmt::Debug for Pipeline<In, Out> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pipeline<{}, {}>", std::any::type_name::<In>(), std::any::type_name::<Out>())
    }
}

struct Outputs<S, Out> {
    flow: Flow,
    source: FromStream<S>,
    ready: vec::IntoIter<Out>,
    want: usize,
}

/// The source is boxed, and outputs are never pinned.
impl<S, Out> Unpin for Outputs<S, Out> {}

impl<S: Stream<Item: Send + 'static>, Out: Send + 'static> Stream for Outputs<S, Out> {
    type Item = Result<Out>;

    #[inline]
    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Result<Out>>> {
        let Self { flow, source, ready, want } = self.get_mut();
        loop {
            if let Some(output) = ready.next() {
                return Poll::Ready(Some(Ok(output)));
            }
            match ready!(flow.poll(source, &Turn::new(context.waker()), *want)) {
                Some(Part::Values(values)) => *ready = values.into_vec().into_iter(),
                Some(Part::Failure(error)) => return Poll::Ready(Some(Err(error))),
                None => return Poll::Ready(None),
            }
            *want = STREAM_ITEMS.min(*want * 2);
        }
    }
}
