//! The range types.

#[derive(Clone, Default, PartialEq, Hash)]
pub struct Range<T> {
    pub start: T,
    pub end: T,
}

#[derive(Clone, PartialEq, Hash)]
pub struct RangeInclusive<T> {
    start: T,
    end: T,
    is_exhausted: bool,
}

#[derive(Clone, PartialEq, Hash)]
pub struct RangeFrom<T> {
    pub start: T,
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub struct RangeTo<T> {
    pub end: T,
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub struct RangeToInclusive<T> {
    pub end: T,
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub struct RangeFull;

impl<T> Range<T> {
    pub fn contains(&self, item: &T) -> bool {
        (self.start <= *item) & (*item < self.end)
    }

    pub fn is_empty(&self) -> bool {
        !(self.start < self.end)
    }
}

impl<T> RangeInclusive<T> {
    pub fn new(start: T, end: T) -> RangeInclusive<T> {
        start..=end
    }

    pub fn start(&self) -> &T {
        &self.start
    }

    pub fn end(&self) -> &T {
        &self.end
    }

    pub fn into_inner(self) -> (T, T) {
        (self.start, self.end)
    }

    pub fn contains(&self, item: &T) -> bool {
        (self.start <= *item) & (*item <= self.end) & !self.is_exhausted
    }

    pub fn is_empty(&self) -> bool {
        self.is_exhausted | !(self.start <= self.end)
    }
}

impl<T> RangeFrom<T> {
    pub fn contains(&self, item: &T) -> bool {
        self.start <= *item
    }
}

impl<T> RangeTo<T> {
    pub fn contains(&self, item: &T) -> bool {
        *item < self.end
    }
}

impl<T> RangeToInclusive<T> {
    pub fn contains(&self, item: &T) -> bool {
        *item <= self.end
    }
}
