//! What passes from stage to stage.

use crate::Error;
use std::any::Any;

/// No stage makes a part of more bytes, unless one item is larger.
const PART_BYTES: usize = 4 << 20;

const CHECKED: &str = "the builder gives each stage the type that the one before it makes";

/// Consecutive items, of which there is at least one, or the error of one item.
pub(super) enum Part {
    Values(Values),
    Failure(Error),
}

impl Part {
    /// `None` if there are no values.
    pub fn of<T: Send + 'static>(values: Vec<T>) -> Option<Self> {
        (!values.is_empty()).then(|| Self::Values(Values::new(values)))
    }

    /// How many items it stands for.
    pub fn len(&self) -> usize {
        match self {
            Self::Values(values) => values.len(),
            Self::Failure(_) => 1,
        }
    }
}

/// How many items to put in a part, of the `want` that were asked for.
pub(super) fn part_len<T>(want: usize) -> usize {
    want.min(PART_BYTES.div_ceil(size_of::<T>().max(1)))
}

/// A `Vec` with its element type erased, so that the code which queues it is compiled once.
pub(super) struct Values(Box<dyn AnyVec>);

trait AnyVec: Any + Send {
    fn count(&self) -> usize;
    fn split(&mut self, at: usize) -> Values;
    fn join(&mut self, more: Values);
}

impl<T: Send + 'static> AnyVec for Vec<T> {
    fn count(&self) -> usize {
        self.len()
    }

    fn split(&mut self, at: usize) -> Values {
        Values::new(self.split_off(at))
    }

    fn join(&mut self, more: Values) {
        more.append_to(self);
    }
}

impl Values {
    pub fn new<T: Send + 'static>(values: Vec<T>) -> Self {
        Self(Box::new(values))
    }

    pub fn len(&self) -> usize {
        self.0.count()
    }

    pub fn is<T: 'static>(&self) -> bool {
        (&*self.0 as &dyn Any).is::<Vec<T>>()
    }

    pub fn into_vec<T: 'static>(self) -> Vec<T> {
        *(self.0 as Box<dyn Any>).downcast().expect(CHECKED)
    }

    pub fn as_slice<T: 'static>(&self) -> &[T] {
        (&*self.0 as &dyn Any).downcast_ref::<Vec<T>>().expect(CHECKED)
    }

    pub fn as_mut_slice<T: 'static>(&mut self) -> &mut [T] {
        (&mut *self.0 as &mut dyn Any).downcast_mut::<Vec<T>>().expect(CHECKED)
    }

    pub fn split_off(&mut self, at: usize) -> Self {
        self.0.split(at)
    }

    pub fn append(&mut self, more: Self) {
        self.0.join(more);
    }

    fn append_to<T: 'static>(self, values: &mut Vec<T>) {
        if values.is_empty() {
            *values = self.into_vec();
        } else {
            values.append(&mut self.into_vec());
        }
    }

    /// Pieces of at most `len`, in order.
    pub fn into_pieces(mut self, len: usize) -> impl Iterator<Item = Self> {
        let later = (len..self.len()).step_by(len).rev().map(|at| self.split_off(at));
        let later: Vec<_> = later.collect();
        [self].into_iter().chain(later.into_iter().rev())
    }
}
