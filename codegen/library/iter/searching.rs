//! The steps of `core`'s `try_fold`, on which `find`, `any` and many more are built.
//!
//! They differ from `next` in one way: a `Take` does not count a `None`. That shows if it is used
//! again, and its iterator goes on after a `None`.

fn drive_by_search<I: Iterator, F: FnMut(I::Item)>(mut iterator: I, each: F) {
    while let Some(item) = search(&mut iterator) {
        each(item);
    }
}

fn search<I: Iterator>(iterator: &mut I) -> Option<I::Item> {
    <I as Searching>::next_in_search(iterator)
}

trait Searching: Iterator {
    #[internal]
    fn next_in_search(&mut self) -> Option<Self::Item> {
        <Self as Iterator>::next(self)
    }
}

impl<I> Searching for Take<I> {
    fn next_in_search(&mut self) -> Option<I::Item> {
        let left = self.count.checked_sub(1)?;
        let item = search(&mut self.inner)?;
        self.count = left;
        Some(item)
    }
}

impl<I: Iterator> Searching for &mut I {
    fn next_in_search(&mut self) -> Option<I::Item> {
        search::<I>(*self)
    }
}

impl<I, F, B> Searching for Map<I, F, B> {
    fn next_in_search(&mut self) -> Option<B> {
        Some((self.convert)(search(&mut self.inner)?))
    }
}

impl<I, T, H> Searching for Referents<I, T, H> {
    fn next_in_search(&mut self) -> Option<T> {
        Some(Self::of(search(&mut self.0)?))
    }
}

impl<I, F> Searching for Inspect<I, F> {
    fn next_in_search(&mut self) -> Option<I::Item> {
        Some(self.seen(search(&mut self.inner)?))
    }
}

impl<I> Searching for Enumerate<I> {
    fn next_in_search(&mut self) -> Option<(usize, I::Item)> {
        let item = search(&mut self.inner)?;
        self.count += 1;
        Some((self.count - 1, item))
    }
}

impl<I, S, F, B> Searching for Scan<I, S, F, B> {
    fn next_in_search(&mut self) -> Option<B> {
        let item = search(&mut self.inner)?;
        (self.step)(&mut self.state, item)
    }
}

impl<I, F> Searching for TakeWhile<I, F> {
    fn next_in_search(&mut self) -> Option<I::Item> {
        self.next_from(|inner| search::<I>(inner))
    }
}

impl<I, F, B> Searching for MapWhile<I, F, B> {
    fn next_in_search(&mut self) -> Option<B> {
        (self.convert)(search(&mut self.inner)?)
    }
}

impl<I> Searching for Skip<I> {
    fn next_in_search(&mut self) -> Option<I::Item> {
        if let Some(last) = mem_replace(&mut self.count, 0).checked_sub(1) {
            I::nth(&mut self.inner, last)?;
        }
        search(&mut self.inner)
    }
}

impl<I> Searching for Peekable<I> {
    fn next_in_search(&mut self) -> Option<I::Item> {
        self.peeked.take().unwrap_or_else(|| search(&mut self.inner))
    }
}

impl<A, B> Searching for Chain<A, B> {
    fn next_in_search(&mut self) -> Option<A::Item> {
        if !self.is_first_done
            && let Some(item) = search(&mut self.first)
        {
            return Some(item);
        }
        self.is_first_done = true;
        if self.is_second_done { None } else { search(&mut self.second) }
    }
}

impl<I> Searching for Fuse<I> {
    fn next_in_search(&mut self) -> Option<I::Item> {
        self.unless_done(|inner| search::<I>(inner))
    }
}

impl<I, J> Searching for Flatten<I, J> {
    fn next_in_search(&mut self) -> Option<J::Item> {
        self.next_from(|outer| search::<Fuse<I>>(outer), |inner| search::<J>(inner))
    }
}

impl<I: Iterator> Searching for I {}
