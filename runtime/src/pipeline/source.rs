//! Cuts a caller's items into parts.

use super::flow::{Source, Turn};
use super::part::{Part, part_len};
use futures_util::Stream;
use std::iter::Fuse;
use std::pin::Pin;
use std::task::Poll;

pub(super) struct FromIterator<I>(Fuse<I>);

impl<I: Iterator> FromIterator<I> {
    pub fn new(items: impl IntoIterator<IntoIter = I>) -> Self {
        Self(items.into_iter().fuse())
    }
}

impl<I: Iterator<Item: Send + 'static>> Source for FromIterator<I> {
    fn poll(&mut self, turn: &Turn<'_>, want: usize) -> Poll<Option<Part>> {
        let len = part_len::<I::Item>(want);
        let mut values = Vec::with_capacity(len.min(self.0.size_hint().0));
        take_into(&mut values, &mut self.0, turn, len);
        Poll::Ready(Part::of(values))
    }
}

/// Moves up to `len` items while the turn lasts, and says whether they ran out.
pub(super) fn take_into<T>(
    values: &mut Vec<T>,
    items: &mut impl Iterator<Item = T>,
    turn: &Turn<'_>,
    len: usize,
) -> bool {
    turn.strides(len).any(|stride| {
        let full = values.len() + stride;
        values.extend(items.take(stride));
        values.len() < full
    })
}

/// `None` once the stream has ended.
pub(super) struct FromStream<S>(Option<Pin<Box<S>>>);

impl<S> FromStream<S> {
    pub fn new(items: S) -> Self {
        Self(Some(Box::pin(items)))
    }
}

impl<S: Stream<Item: Send + 'static>> Source for FromStream<S> {
    fn poll(&mut self, turn: &Turn<'_>, want: usize) -> Poll<Option<Part>> {
        let Some(stream) = &mut self.0 else { return Poll::Ready(None) };
        let (len, mut context) = (part_len::<S::Item>(want), turn.context());
        let mut values = Vec::with_capacity(len.min(stream.size_hint().0));
        let mut has_ended = false;
        let mut ready = std::iter::from_fn(|| match stream.as_mut().poll_next(&mut context) {
            Poll::Ready(item) => {
                has_ended = item.is_none();
                item
            }
            Poll::Pending => None,
        });
        take_into(&mut values, &mut ready, turn, len);
        if has_ended {
            self.0 = None;
        }
        match Part::of(values) {
            None if !has_ended => Poll::Pending,
            part => Poll::Ready(part),
        }
    }
}
