//! The adapters that hand `count` and `last` on in `core`, so that a user's own version runs.

trait Delegating: Iterator {
    #[internal]
    fn count_inside(self) -> usize {
        Self::fold(self, 0, |count, _| count + 1)
    }

    #[internal]
    fn last_inside(self) -> Option<Self::Item> {
        Self::fold(self, None, |_, item| Some(item))
    }
}

impl<I> Delegating for Enumerate<I> {
    fn count_inside(self) -> usize {
        I::count(self.inner)
    }
}

impl<I, T> Delegating for Referents<I, T, ByCopy> {
    fn count_inside(self) -> usize {
        I::count(self.0)
    }

    fn last_inside(self) -> Option<T> {
        I::last(self.0).copied()
    }
}

impl<I> Delegating for Fuse<I> {
    fn count_inside(self) -> usize {
        if self.is_done { 0 } else { I::count(self.inner) }
    }

    fn last_inside(self) -> Option<I::Item> {
        if self.is_done { None } else { I::last(self.inner) }
    }
}

impl<I> Delegating for Skip<I> {
    fn count_inside(self) -> usize {
        self.rest().map_or(0, |rest| I::count(rest))
    }

    fn last_inside(self) -> Option<I::Item> {
        I::last(self.rest()?)
    }
}

impl<I> Skip<I> {
    /// `None` if the iterator ends among the skipped items.
    fn rest(mut self) -> Option<I> {
        if self.count > 0 {
            I::nth(&mut self.inner, self.count - 1)?;
        }
        Some(self.inner)
    }
}

impl<I> Delegating for Peekable<I> {
    fn count_inside(self) -> usize {
        if let Some(None) = self.peeked {
            return 0;
        }
        self.peeked.is_some() as usize + I::count(self.inner)
    }

    fn last_inside(self) -> Option<I::Item> {
        if let Some(None) = self.peeked {
            return None;
        }
        I::last(self.inner).or(self.peeked.flatten())
    }
}

impl<A, B> Delegating for Chain<A, B> {
    fn count_inside(self) -> usize {
        let first = if self.is_first_done { 0 } else { A::count(self.first) };
        first + if self.is_second_done { 0 } else { B::count(self.second) }
    }

    fn last_inside(self) -> Option<A::Item> {
        let first = if self.is_first_done { None } else { A::last(self.first) };
        if self.is_second_done { first } else { B::last(self.second).or(first) }
    }
}

impl<I, J> Delegating for Flatten<I, J> {
    fn last_inside(self) -> Option<J::Item> {
        let mut last = None;
        self.each_inner(true, |inner| last = J::last(inner).or(last));
        last
    }
}

impl<I: Iterator> Delegating for I {}
