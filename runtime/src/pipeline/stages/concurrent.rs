//! `parallel` and `transform_async`.

use super::{Input, Next, Output};
use crate::Result;
use crate::pipeline::flow::{Stage, Step, Upstream};
use crate::pipeline::part::Part;
use futures_util::future::{self, Either, Ready};
use futures_util::stream::{FuturesOrdered, StreamExt};
use futures_util::{TryFutureExt, future::MapErr};
use std::collections::VecDeque;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

/// Keeps up to `limit` futures going, which is at least 1, and gives their results in order.
pub(in crate::pipeline) fn concurrent<T, U, F, Work>(start: F, limit: usize) -> Stage
where
    T: Send + 'static,
    U: Send + 'static,
    F: Fn(T) -> Work + Send + Sync + 'static,
    Work: Future<Output = Result<U>> + Send + 'static,
{
    let start = Arc::new(start);
    Box::new(move || {
        Box::new(Concurrent {
            start: Arc::clone(&start),
            limit,
            input: Input::new(),
            running: FuturesOrdered::new(),
            done: VecDeque::new(),
            output: Output::new(),
        })
    })
}

/// An item's work, or a part that only keeps its place in the order.
type Slot<U, Work> = Either<MapErr<Work, fn(crate::Error) -> Part>, Ready<Result<U, Part>>>;

struct Concurrent<T, U, F, Work: Future<Output = Result<U>>> {
    start: Arc<F>,
    limit: usize,
    input: Input<T>,
    running: FuturesOrdered<Slot<U, Work>>,
    /// These count against the limit too.
    done: VecDeque<Result<U, Part>>,
    output: Output<U>,
}

impl<T, U, F, Work> Concurrent<T, U, F, Work>
where
    T: 'static,
    F: Fn(T) -> Work,
    Work: Future<Output = Result<U>>,
{
    /// Says whether the items have ended.
    fn fill(&mut self, upstream: &mut Upstream<'_>) -> bool {
        while let room @ 1.. = self.limit - self.running.len() - self.done.len() {
            match self.input.poll(upstream, room) {
                Poll::Ready(Next::Items(items)) => {
                    let work = items.next().map(|item| (self.start)(item));
                    self.running
                        .extend(work.map(|work| Either::Left(work.map_err(Part::Failure as _))));
                    upstream.turn.has_time();
                }
                Poll::Ready(Next::Other(part)) => {
                    self.running.push_back(Either::Right(future::ready(Err(part))));
                }
                Poll::Ready(Next::End) => return true,
                Poll::Pending => break,
            }
        }
        false
    }
}

impl<T, U, F, Work> Step for Concurrent<T, U, F, Work>
where
    T: Send + 'static,
    U: Send + 'static,
    F: Fn(T) -> Work + Send + Sync,
    Work: Future<Output = Result<U>> + Send,
{
    fn poll(&mut self, upstream: &mut Upstream<'_>, want: usize) -> Poll<Option<Part>> {
        while self.output.then.is_none() && self.output.values.len() < want {
            match self.done.pop_front() {
                Some(Ok(value)) => self.output.values.push(value),
                Some(Err(part)) => self.output.then = Some(part),
                None => {
                    let has_ended = self.fill(upstream);
                    self.advance(upstream.turn.waker);
                    if !self.done.is_empty() {
                        upstream.turn.has_time();
                    } else if self.output.values.is_empty()
                        && !(has_ended && self.running.is_empty())
                    {
                        return Poll::Pending;
                    } else {
                        break;
                    }
                }
            }
        }
        Poll::Ready(self.output.take())
    }

    fn advance(&mut self, waker: &Waker) {
        let mut context = Context::from_waker(waker);
        while let Poll::Ready(Some(result)) = self.running.poll_next_unpin(&mut context) {
            self.done.push_back(result);
        }
    }
}
