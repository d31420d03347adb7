//! Adapters that drop items by a test.

#[derive(Clone)]
pub struct Filter<I, F> {
    inner: I,
    keep: F,
}

impl<I, F> Iterator for Filter<I, F> {
    type Item = I::Item;

    const IS_FUSED: bool = I::IS_FUSED;

    fn next(&mut self) -> Option<I::Item> {
        (&mut self.inner).find(&self.keep)
    }

    fn next_back(&mut self) -> Option<I::Item> {
        (&mut self.inner).rfind(&self.keep)
    }

    fn drive<G: FnMut(I::Item)>(self, is_fold: bool, each: G) {
        I::drive(self.inner, is_fold, |item| {
            if (self.keep)(&item) {
                each(item);
            }
        });
    }

    fn drive_back<G: FnMut(I::Item)>(self, each: G) {
        Rev(self.inner).filter(self.keep).drive(false, each);
    }
}

#[derive(Clone)]
pub struct FilterMap<I, F, B> {
    inner: I,
    convert: F,
}

impl<I, F, B> Iterator for FilterMap<I, F, B> {
    type Item = B;

    const IS_FUSED: bool = I::IS_FUSED;

    fn next(&mut self) -> Option<B> {
        (&mut self.inner).find_map(&self.convert)
    }

    fn next_back(&mut self) -> Option<B> {
        Rev(&mut self.inner).find_map(&self.convert)
    }

    fn drive<G: FnMut(B)>(self, is_fold: bool, each: G) {
        I::drive(self.inner, is_fold, |item| {
            if let Some(kept) = (self.convert)(item) {
                each(kept);
            }
        });
    }

    fn drive_back<G: FnMut(B)>(self, each: G) {
        Rev(self.inner).filter_map(self.convert).drive(false, each);
    }
}

#[derive(Clone)]
pub struct TakeWhile<I, F> {
    inner: I,
    keep: F,
    is_done: bool,
}

impl<I, F> Iterator for TakeWhile<I, F> {
    type Item = I::Item;

    const IS_FUSED: bool = I::IS_FUSED;

    fn next(&mut self) -> Option<I::Item> {
        self.next_from(|inner| I::next(inner))
    }

    fn drive<G: FnMut(I::Item)>(self, is_fold: bool, each: G) {
        if self.is_done {
            return;
        }
        for item in self.inner {
            if !(self.keep)(&item) {
                break;
            }
            each(item);
        }
    }
}

impl<I, F> TakeWhile<I, F> {
    fn next_from<G: FnMut(&mut I) -> Option<I::Item>>(&mut self, take: G) -> Option<I::Item> {
        if self.is_done {
            return None;
        }
        let item = take(&mut self.inner)?;
        self.is_done = !(self.keep)(&item);
        if self.is_done { None } else { Some(item) }
    }
}

#[derive(Clone)]
pub struct SkipWhile<I, F> {
    inner: I,
    skip: F,
    has_started: bool,
}

impl<I, F> Iterator for SkipWhile<I, F> {
    type Item = I::Item;

    const IS_FUSED: bool = I::IS_FUSED;

    fn next(&mut self) -> Option<I::Item> {
        (&mut self.inner).find(|item| {
            self.has_started = self.has_started || !(self.skip)(item);
            self.has_started
        })
    }

    fn drive<G: FnMut(I::Item)>(self, is_fold: bool, each: G) {
        if is_fold && intrinsic::has_overrides::<I>() {
            let mut rest = self;
            if !rest.has_started {
                let Some(first) = Self::next(&mut rest) else { return };
                each(first);
            }
            return I::drive(rest.inner, true, each);
        }
        let mut has_started = self.has_started;
        for item in self.inner {
            has_started = has_started || !(self.skip)(&item);
            if has_started {
                each(item);
            }
        }
    }
}

#[derive(Clone)]
pub struct MapWhile<I, F, B> {
    inner: I,
    convert: F,
}

impl<I, F, B> Iterator for MapWhile<I, F, B> {
    type Item = B;

    fn next(&mut self) -> Option<B> {
        (self.convert)(I::next(&mut self.inner)?)
    }

    fn drive<G: FnMut(B)>(self, is_fold: bool, each: G) {
        for item in self.inner {
            let Some(kept) = (self.convert)(item) else { break };
            each(kept);
        }
    }
}
