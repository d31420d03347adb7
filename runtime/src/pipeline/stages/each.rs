//! `filter`, `transform`, `try_transform` and `tap`.

use super::{Input, Next, Output};
use crate::Result;
use crate::pipeline::flow::{Stage, Step, Upstream};
use crate::pipeline::part::{Part, part_len};
use std::sync::Arc;
use std::task::{Poll, ready};

/// Calls `work` on each item, which gives another, none or an error.
pub(in crate::pipeline) fn each<T, U, F>(work: F) -> Stage
where
    T: Send + 'static,
    U: Send + 'static,
    F: Fn(T) -> Result<Option<U>> + Send + Sync + 'static,
{
    let work = Arc::new(work);
    Box::new(move || {
        Box::new(Each { work: Arc::clone(&work), input: Input::new(), output: Output::new() })
    })
}

struct Each<T, U, F> {
    work: Arc<F>,
    input: Input<T>,
    output: Output<U>,
}

impl<T, U, F> Step for Each<T, U, F>
where
    T: Send + 'static,
    U: Send + 'static,
    F: Fn(T) -> Result<Option<U>> + Send + Sync,
{
    fn poll(&mut self, upstream: &mut Upstream<'_>, want: usize) -> Poll<Option<Part>> {
        let (want, work) = (part_len::<U>(want), &*self.work);
        loop {
            if let Some(part) = self.output.take() {
                return Poll::Ready(Some(part));
            }
            let items = match ready!(self.input.poll(upstream, want)) {
                Next::Items(items) => items,
                Next::Other(part) => return Poll::Ready(Some(part)),
                Next::End => return Poll::Ready(None),
            };
            let len = want.min(items.len());
            let mut values = Vec::with_capacity(len);
            let worked = upstream.turn.strides(len).try_for_each(|stride| {
                items.take(stride).try_for_each(|item| work(item).map(|kept| values.extend(kept)))
            });
            // A later stage may hold many parts, and counts only their items.
            if values.len() < len / 2 {
                values.shrink_to_fit();
            }
            self.output = Output { values, then: worked.err().map(Part::Failure) };
        }
    }
}
