//! `flatten`.

use super::{Input, Next, Output};
use crate::pipeline::flow::{Stage, Step, Upstream};
use crate::pipeline::part::{Part, part_len};
use crate::pipeline::source::take_into;
use std::task::Poll;

/// Each item may be a large collection, so it asks for few.
const COLLECTIONS_AHEAD: usize = 16;

pub(in crate::pipeline) fn flatten<T>() -> Stage
where
    T: IntoIterator<Item: Send + 'static, IntoIter: Send> + Send + 'static,
{
    Box::new(|| Box::new(Flatten::<T> { input: Input::new(), open: None, output: Output::new() }))
}

struct Flatten<T: IntoIterator> {
    input: Input<T>,
    open: Option<T::IntoIter>,
    output: Output<T::Item>,
}

impl<T> Step for Flatten<T>
where
    T: IntoIterator<Item: Send + 'static, IntoIter: Send> + Send + 'static,
{
    fn poll(&mut self, upstream: &mut Upstream<'_>, want: usize) -> Poll<Option<Part>> {
        let (want, turn) = (part_len::<T::Item>(want), upstream.turn);
        while self.output.then.is_none() && self.output.values.len() < want {
            let room = want - self.output.values.len();
            if let Some(open) = &mut self.open {
                if !take_into(&mut self.output.values, open, turn, room) {
                    break;
                }
                self.open = None;
                turn.has_time();
                continue;
            }
            match self.input.poll(upstream, room.min(COLLECTIONS_AHEAD)) {
                Poll::Ready(Next::Items(items)) => self.open = items.next().map(T::into_iter),
                Poll::Ready(Next::Other(part)) => self.output.then = Some(part),
                Poll::Pending if self.output.values.is_empty() => return Poll::Pending,
                Poll::Ready(Next::End) | Poll::Pending => break,
            }
        }
        Poll::Ready(self.output.take())
    }
}
