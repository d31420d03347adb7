//! Adapters that remember what came last.

#[derive(Clone)]
pub struct Fuse<I> {
    inner: I,
    is_done: bool,
}

impl<I> Fuse<I> {
    fn unless_done<F: FnMut(&mut I) -> Option<I::Item>>(&mut self, take: F) -> Option<I::Item> {
        if self.is_done {
            return None;
        }
        let item = take(&mut self.inner);
        self.is_done = !I::IS_PURE && !I::IS_FUSED && item.is_none();
        item
    }
}

impl<I> Iterator for Fuse<I> {
    type Item = I::Item;

    const IS_FUSED: bool = true;
    const IS_PURE: bool = I::IS_PURE;
    const HAS_TRUSTED_LEN: bool = I::HAS_TRUSTED_LEN;
    const IS_RANDOM_ACCESS: bool = I::IS_RANDOM_ACCESS;

    fn next(&mut self) -> Option<I::Item> {
        self.unless_done(|inner| I::next(inner))
    }

    fn next_back(&mut self) -> Option<I::Item> {
        self.unless_done(|inner| I::next_back(inner))
    }

    fn len(&self) -> usize {
        if self.is_done { 0 } else { I::len(&self.inner) }
    }

    fn advance(&mut self, count: usize) -> usize {
        if I::IS_PURE {
            I::advance(&mut self.inner, count)
        } else {
            drop_items(count, || Self::next(self))
        }
    }

    fn nth(&mut self, skipped: usize) -> Option<I::Item> {
        self.unless_done(|inner| I::nth(inner, skipped))
    }

    fn nth_back(&mut self, skipped: usize) -> Option<I::Item> {
        self.unless_done(|inner| I::nth_back(inner, skipped))
    }

    fn drive<G: FnMut(I::Item)>(self, is_fold: bool, each: G) {
        if !self.is_done {
            I::drive(self.inner, is_fold, each);
        }
    }
}

#[derive(Clone)]
pub struct Peekable<I> {
    inner: I,
    peeked: Option<Option<I::Item>>,
}

impl<I> Iterator for Peekable<I> {
    type Item = I::Item;

    const IS_FUSED: bool = I::IS_FUSED;
    const HAS_TRUSTED_LEN: bool = I::HAS_TRUSTED_LEN;

    fn next(&mut self) -> Option<I::Item> {
        match self.peeked.take() {
            Some(peeked) => peeked,
            None => I::next(&mut self.inner),
        }
    }

    fn next_back(&mut self) -> Option<I::Item> {
        if matches!(self.peeked, Some(None)) {
            return None;
        }
        I::next_back(&mut self.inner).or_else(|| self.peeked.as_mut()?.take())
    }

    fn len(&self) -> usize {
        match &self.peeked {
            Some(None) => 0,
            peeked => len_of_both(I::len(&self.inner), peeked.is_some() as usize),
        }
    }

    fn nth(&mut self, skipped: usize) -> Option<I::Item> {
        match self.peeked.take() {
            Some(peeked) if skipped == 0 || peeked.is_none() => peeked,
            peeked => I::nth(&mut self.inner, skipped - peeked.is_some() as usize),
        }
    }

    fn drive<G: FnMut(I::Item)>(self, is_fold: bool, each: G) {
        // The body of a `for` is written only once, since it may be large or have a barrier.
        if !is_fold {
            return drive_by_next(self, each);
        }
        if let Some(peeked) = self.peeked {
            let Some(item) = peeked else { return };
            each(item);
        }
        I::drive(self.inner, true, each);
    }
}

impl<I> Peekable<I> {
    pub fn peek(&mut self) -> Option<&I::Item> {
        self.peeked.get_or_insert_with(|| I::next(&mut self.inner)).as_ref()
    }

    pub fn peek_mut(&mut self) -> Option<&mut I::Item> {
        intrinsic::reborrow(self.peek())
    }

    pub fn next_if<F: FnOnce(&I::Item) -> bool>(&mut self, test: F) -> Option<I::Item> {
        if self.peek().is_some_and(test) { self.peeked.take().flatten() } else { None }
    }

    pub fn next_if_eq<T>(&mut self, expected: &T) -> Option<I::Item>
    where
        I::Item: PartialEq<T>,
    {
        self.next_if(|item| *item == *expected)
    }
}
