//! The stages that run users' closures, or regroup items.

mod batch;
mod concurrent;
mod each;
mod flatten;

pub(super) use batch::batch;
pub(super) use concurrent::concurrent;
pub(super) use each::each;
pub(super) use flatten::flatten;

use super::flow::Upstream;
use super::part::Part;
use std::task::{Poll, ready};
use std::{mem, vec};

/// The items that a stage has been given and has not yet used.
struct Input<T>(vec::IntoIter<T>);

/// What a stage has to deal with next.
enum Next<'a, T> {
    Items(&'a mut vec::IntoIter<T>),
    /// A failure, or the finished items that a kernel stage sends past its own second half.
    Other(Part),
    End,
}

impl<T: 'static> Input<T> {
    fn new() -> Self {
        Self(Vec::new().into_iter())
    }

    fn poll(&mut self, upstream: &mut Upstream<'_>, want: usize) -> Poll<Next<'_, T>> {
        ready!(upstream.turn.proceed());
        if self.0.len() == 0 {
            match ready!(upstream.poll(want)) {
                Some(Part::Values(values)) if values.is::<T>() => {
                    self.0 = values.into_vec().into_iter();
                }
                Some(other) => return Poll::Ready(Next::Other(other)),
                None => return Poll::Ready(Next::End),
            }
        }
        Poll::Ready(Next::Items(&mut self.0))
    }
}

/// The items that a stage has made, and a part that must follow them.
struct Output<U> {
    values: Vec<U>,
    then: Option<Part>,
}

impl<U: Send + 'static> Output<U> {
    fn new() -> Self {
        Self { values: Vec::new(), then: None }
    }

    fn take(&mut self) -> Option<Part> {
        Part::of(mem::take(&mut self.values)).or_else(|| self.then.take())
    }
}
