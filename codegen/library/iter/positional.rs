//! Adapters that choose items by their position.

#[derive(Clone)]
pub struct Rev<I>(I);

impl<I> Iterator for Rev<I> {
    type Item = I::Item;

    const IS_INDEXED: bool = I::IS_INDEXED && I::IS_PURE;
    const IS_PURE: bool = I::IS_PURE;

    fn next(&mut self) -> Option<I::Item> {
        I::next_back(&mut self.0)
    }

    fn next_back(&mut self) -> Option<I::Item> {
        I::next(&mut self.0)
    }

    fn len(&self) -> usize {
        I::len(&self.0)
    }

    fn at(&self, index: usize) -> I::Item {
        I::at(&self.0, mirrored(index, I::len(&self.0)))
    }

    fn drive<G: FnMut(I::Item)>(self, each: G) {
        I::drive_back(self.0, each);
    }

    fn drive_back<G: FnMut(I::Item)>(self, each: G) {
        I::drive(self.0, each);
    }
}

#[derive(Clone)]
pub struct Take<I> {
    inner: I,
    count: usize,
}

impl<I> Iterator for Take<I> {
    type Item = I::Item;

    const IS_INDEXED: bool = I::IS_INDEXED;
    const IS_PURE: bool = I::IS_PURE;

    fn next(&mut self) -> Option<I::Item> {
        self.count = self.count.checked_sub(1)?;
        I::next(&mut self.inner)
    }

    fn next_back(&mut self) -> Option<I::Item> {
        let count = self.count;
        self.count = count.checked_sub(1)?;
        I::nth_back(&mut self.inner, I::len(&self.inner).saturating_sub(count))
    }

    fn len(&self) -> usize {
        intrinsic::min(self.count, I::len(&self.inner))
    }

    fn at(&self, index: usize) -> I::Item {
        I::at(&self.inner, index)
    }

    fn drive_in_turn<G: FnMut(I::Item)>(self, each: G) {
        if self.count == 0 {
            return;
        }
        let mut left = self.count;
        for item in self.inner {
            each(item);
            left -= 1;
            if left == 0 {
                break;
            }
        }
    }
}

#[derive(Clone)]
pub struct Skip<I> {
    inner: I,
    count: usize,
}

impl<I> Iterator for Skip<I> {
    type Item = I::Item;

    const IS_INDEXED: bool = I::IS_INDEXED && I::IS_PURE;
    const IS_PURE: bool = I::IS_PURE;

    fn next(&mut self) -> Option<I::Item> {
        I::nth(&mut self.inner, mem_replace(&mut self.count, 0))
    }

    fn next_back(&mut self) -> Option<I::Item> {
        if self.len() > 0 { I::next_back(&mut self.inner) } else { None }
    }

    fn len(&self) -> usize {
        I::len(&self.inner).saturating_sub(self.count)
    }

    fn at(&self, index: usize) -> I::Item {
        I::at(&self.inner, intrinsic::wrapping_add(self.count, index))
    }

    fn drive_in_turn<G: FnMut(I::Item)>(self, each: G) {
        let mut rest = self.inner;
        I::advance(&mut rest, self.count);
        I::drive(rest, each);
    }
}

#[derive(Clone)]
pub struct StepBy<I> {
    inner: I,
    step: usize,
    has_started: bool,
}

impl<I> Iterator for StepBy<I> {
    type Item = I::Item;

    const IS_INDEXED: bool = I::IS_INDEXED && I::IS_PURE;
    const IS_PURE: bool = I::IS_PURE;

    fn next(&mut self) -> Option<I::Item> {
        let gap = self.gap();
        self.has_started = true;
        I::nth(&mut self.inner, gap)
    }

    fn next_back(&mut self) -> Option<I::Item> {
        let reach = I::len(&self.inner).checked_sub(self.gap() + 1)?;
        I::nth_back(&mut self.inner, reach % self.step)
    }

    fn len(&self) -> usize {
        I::len(&self.inner).saturating_sub(self.gap()).div_ceil(self.step)
    }

    fn at(&self, index: usize) -> I::Item {
        I::at(
            &self.inner,
            intrinsic::wrapping_add(self.gap(), intrinsic::wrapping_mul(index, self.step)),
        )
    }

    fn drive_in_turn<G: FnMut(I::Item)>(self, each: G) {
        let mut rest = self.inner;
        I::advance(&mut rest, self.gap());
        I::drive_stepped(rest, self.step, each);
    }
}

impl<I> StepBy<I> {
    /// How many items lie before the next one that it gives.
    fn gap(&self) -> usize {
        if self.has_started { self.step - 1 } else { 0 }
    }
}

#[derive(Clone)]
pub struct Fuse<I>(Option<I>);

impl<I> Iterator for Fuse<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        let item = I::next(self.0.as_mut()?);
        if item.is_none() {
            self.0 = None;
        }
        item
    }
}

#[derive(Clone)]
pub struct Peekable<I> {
    inner: I,
    peeked: Option<Option<I::Item>>,
}

impl<I> Iterator for Peekable<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        match self.peeked.take() {
            Some(peeked) => peeked,
            None => I::next(&mut self.inner),
        }
    }
}

impl<I> Peekable<I> {
    pub fn peek(&mut self) -> Option<&I::Item> {
        self.peeked.get_or_insert_with(|| I::next(&mut self.inner)).as_ref()
    }

    pub fn next_if<F: FnOnce(&I::Item) -> bool>(&mut self, test: F) -> Option<I::Item> {
        if self.peek().is_some_and(test) { self.peeked.take().flatten() } else { None }
    }

    pub fn next_if_eq(&mut self, expected: &I::Item) -> Option<I::Item> {
        self.next_if(|item| *item == *expected)
    }
}
