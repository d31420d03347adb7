//! `RangeBounds` and `Bound`.

#[derive(Clone, Copy, PartialEq, Hash, Debug)]
pub enum Bound<T> {
    Included(T),
    Excluded(T),
    Unbounded,
}

impl<T> Bound<T> {
    pub fn as_ref(&self) -> Bound<&T> {
        match self {
            Bound::Included(value) => Bound::Included(value),
            Bound::Excluded(value) => Bound::Excluded(value),
            Bound::Unbounded => Bound::Unbounded,
        }
    }

    pub fn map<U, F: FnOnce(T) -> U>(self, convert: F) -> Bound<U> {
        match self {
            Bound::Included(value) => Bound::Included(convert(value)),
            Bound::Excluded(value) => Bound::Excluded(convert(value)),
            Bound::Unbounded => Bound::Unbounded,
        }
    }
}

impl<T> Bound<&T> {
    pub fn cloned(self) -> Bound<T> {
        self.map(|value| <T as Clone>::clone(value))
    }
}

#[imported]
trait RangeBounds<T> {
    fn start_bound(&self) -> Bound<&T>;
    fn end_bound(&self) -> Bound<&T>;

    fn contains<U: PartialOrd<T>>(&self, item: &U) -> bool
    where
        T: PartialOrd<U>,
    {
        let is_past_start = match <Self as RangeBounds<T>>::start_bound(self) {
            Bound::Included(start) => *start <= *item,
            Bound::Excluded(start) => *start < *item,
            Bound::Unbounded => true,
        };
        is_past_start
            && match <Self as RangeBounds<T>>::end_bound(self) {
                Bound::Included(end) => *item <= *end,
                Bound::Excluded(end) => *item < *end,
                Bound::Unbounded => true,
            }
    }
}

/// The positions that a range takes of `len`, which may reach past that.
fn positions<R: RangeBounds<usize>>(range: &R, len: usize) -> Range<usize> {
    let start = match R::start_bound(range) {
        Bound::Included(start) => *start,
        Bound::Excluded(start) => intrinsic::min(*start, len) + 1,
        Bound::Unbounded => 0,
    };
    let end = match R::end_bound(range) {
        Bound::Included(end) => intrinsic::min(*end, len) + 1,
        Bound::Excluded(end) => *end,
        Bound::Unbounded => len,
    };
    start..end
}

impl<T> RangeBounds<T> for Range<T> {
    fn start_bound(&self) -> Bound<&T> {
        Bound::Included(&self.start)
    }

    fn end_bound(&self) -> Bound<&T> {
        Bound::Excluded(&self.end)
    }
}

impl<T> RangeBounds<T> for RangeInclusive<T> {
    fn start_bound(&self) -> Bound<&T> {
        Bound::Included(&self.start)
    }

    fn end_bound(&self) -> Bound<&T> {
        if self.is_exhausted { Bound::Excluded(&self.end) } else { Bound::Included(&self.end) }
    }
}

impl<T> RangeBounds<T> for RangeFrom<T> {
    fn start_bound(&self) -> Bound<&T> {
        Bound::Included(&self.start)
    }

    fn end_bound(&self) -> Bound<&T> {
        Bound::Unbounded
    }
}

impl<T> RangeBounds<T> for RangeTo<T> {
    fn start_bound(&self) -> Bound<&T> {
        Bound::Unbounded
    }

    fn end_bound(&self) -> Bound<&T> {
        Bound::Excluded(&self.end)
    }
}

impl<T> RangeBounds<T> for RangeToInclusive<T> {
    fn start_bound(&self) -> Bound<&T> {
        Bound::Unbounded
    }

    fn end_bound(&self) -> Bound<&T> {
        Bound::Included(&self.end)
    }
}

impl<T> RangeBounds<T> for RangeFull {
    fn start_bound(&self) -> Bound<&T> {
        Bound::Unbounded
    }

    fn end_bound(&self) -> Bound<&T> {
        Bound::Unbounded
    }
}

impl<T> RangeBounds<T> for (Bound<T>, Bound<T>) {
    fn start_bound(&self) -> Bound<&T> {
        self.0.as_ref()
    }

    fn end_bound(&self) -> Bound<&T> {
        self.1.as_ref()
    }
}
