//! `batch`.

use super::{Input, Next};
use crate::fallible;
use crate::pipeline::flow::{Stage, Step, Upstream};
use crate::pipeline::part::Part;
use futures_timer::Delay;
use futures_util::FutureExt;
use std::mem;
use std::task::Poll;
use std::time::{Duration, Instant};

/// `size` is at least 1.
pub(in crate::pipeline) fn batch<T: Send + 'static>(size: usize, wait: Option<Duration>) -> Stage {
    Box::new(move || {
        let (input, open) = (Input::<T>::new(), Vec::new());
        Box::new(Batch { size, wait, input, open, due: None, timer: None, then: None })
    })
}

struct Batch<T> {
    size: usize,
    wait: Option<Duration>,
    input: Input<T>,
    open: Vec<T>,
    /// When the open batch must go.
    due: Option<Instant>,
    /// Only set for a batch that has had to wait, since setting it wakes a thread.
    timer: Option<Delay>,
    /// A failure that ended the last batch, so as not to overtake its items.
    then: Option<Part>,
}

impl<T: Send + 'static> Batch<T> {
    fn close(&mut self) -> Option<Part> {
        (self.due, self.timer) = (None, None);
        if self.open.is_empty() {
            return self.then.take();
        }
        Part::of(vec![mem::take(&mut self.open)])
    }

    fn time_left(&self) -> Option<Duration> {
        self.due.map(|due| due.saturating_duration_since(Instant::now()))
    }
}

impl<T: Send + 'static> Step for Batch<T> {
    fn poll(&mut self, upstream: &mut Upstream<'_>, _: usize) -> Poll<Option<Part>> {
        while self.then.is_none() && self.open.len() < self.size {
            let room = self.size - self.open.len();
            match self.input.poll(upstream, room) {
                Poll::Ready(Next::Items(items)) => {
                    if let Err(error) = fallible::reserve(&mut self.open, room.min(items.len())) {
                        // The items stay in the input, for the next batch.
                        self.then = Some(Part::Failure(error));
                        break;
                    }
                    if self.open.is_empty() {
                        self.due = self.wait.and_then(|wait| Instant::now().checked_add(wait));
                    }
                    self.open.extend(items.take(room));
                    if self.time_left() == Some(Duration::ZERO) {
                        break;
                    }
                }
                Poll::Ready(Next::Other(part)) => self.then = Some(part),
                Poll::Ready(Next::End) => break,
                Poll::Pending => {
                    let Some(left) = self.time_left() else { return Poll::Pending };
                    let timer = self.timer.get_or_insert_with(|| Delay::new(left));
                    if !left.is_zero()
                        && timer.poll_unpin(&mut upstream.turn.context()).is_pending()
                    {
                        return Poll::Pending;
                    }
                    break;
                }
            }
        }
        Poll::Ready(self.close())
    }
}
