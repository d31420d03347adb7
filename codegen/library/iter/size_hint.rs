//! What `size_hint` gives for each of the library's iterators, which is what it gives in `core`.

type Hint = (usize, Option<usize>);

trait SizeHint {
    #[internal]
    fn hint(&self) -> Hint;
}

fn exactly(len: usize) -> Hint {
    (len, Some(len))
}

fn at_most(hint: Hint) -> Hint {
    (0, hint.1)
}

fn hint_of_both(first: Hint, second: Hint) -> Hint {
    (first.0.saturating_add(second.0), first.1.zip(second.1).and_then(|(a, b)| a.checked_add(b)))
}

fn map_hint<F: Fn(usize) -> usize>(hint: Hint, change: F) -> Hint {
    (change(hint.0), hint.1.map(&change))
}

impl<T: Integer> T {
    fn hint_to(self, end: T) -> Hint {
        let distance = self.distance_to(self.max(end));
        if T::WIDTH <= 64 {
            return exactly(distance as usize);
        }
        usize::try_from(distance).map_or((usize::MAX, None), exactly)
    }
}

impl<T: Integer> SizeHint for Range<T> {
    fn hint(&self) -> Hint {
        self.start.hint_to(self.end)
    }
}

impl<T: Integer> SizeHint for RangeInclusive<T> {
    fn hint(&self) -> Hint {
        if self.is_empty() {
            return exactly(0);
        }
        hint_of_both(self.start.hint_to(self.end), exactly(1))
    }
}

impl<T> SizeHint for RangeFrom<T> {
    fn hint(&self) -> Hint {
        (usize::MAX, None)
    }
}

impl<T> SizeHint for Repeat<T> {
    fn hint(&self) -> Hint {
        (usize::MAX, None)
    }
}

impl<T, F> SizeHint for RepeatWith<T, F> {
    fn hint(&self) -> Hint {
        (usize::MAX, None)
    }
}

impl<T, F> SizeHint for FromFn<T, F> {
    fn hint(&self) -> Hint {
        (0, None)
    }
}

impl<T, F> SizeHint for Successors<T, F> {
    fn hint(&self) -> Hint {
        if self.coming.is_some() { (1, None) } else { exactly(0) }
    }
}

impl<T> SizeHint for AtMostOne<T> {
    fn hint(&self) -> Hint {
        exactly(self.len())
    }
}

impl<T, R> SizeHint for Elements<T, R> {
    fn hint(&self) -> Hint {
        exactly(self.len())
    }
}

impl<T, const N: usize> SizeHint for ArrayItems<T, N> {
    fn hint(&self) -> Hint {
        exactly(self.len())
    }
}

impl<T, R, C> SizeHint for Pieces<T, R, C> {
    fn hint(&self) -> Hint {
        exactly(self.len())
    }
}

impl<T, F> SizeHint for Split<T, F> {
    fn hint(&self) -> Hint {
        if self.is_done { exactly(0) } else { (1, Some(self.rest.len() + 1)) }
    }
}

impl<I> SizeHint for &mut I {
    fn hint(&self) -> Hint {
        I::size_hint(*self)
    }
}

impl<I, F, B> SizeHint for Map<I, F, B> {
    fn hint(&self) -> Hint {
        I::size_hint(&self.inner)
    }
}

impl<I, T, H> SizeHint for Referents<I, T, H> {
    fn hint(&self) -> Hint {
        I::size_hint(&self.0)
    }
}

impl<I, F> SizeHint for Inspect<I, F> {
    fn hint(&self) -> Hint {
        I::size_hint(&self.inner)
    }
}

impl<I> SizeHint for Enumerate<I> {
    fn hint(&self) -> Hint {
        I::size_hint(&self.inner)
    }
}

impl<I> SizeHint for Rev<I> {
    fn hint(&self) -> Hint {
        I::size_hint(&self.0)
    }
}

impl<I, F> SizeHint for Filter<I, F> {
    fn hint(&self) -> Hint {
        at_most(I::size_hint(&self.inner))
    }
}

impl<I, F, B> SizeHint for FilterMap<I, F, B> {
    fn hint(&self) -> Hint {
        at_most(I::size_hint(&self.inner))
    }
}

impl<I, F> SizeHint for SkipWhile<I, F> {
    fn hint(&self) -> Hint {
        at_most(I::size_hint(&self.inner))
    }
}

impl<I, F, B> SizeHint for MapWhile<I, F, B> {
    fn hint(&self) -> Hint {
        at_most(I::size_hint(&self.inner))
    }
}

impl<I, S, F, B> SizeHint for Scan<I, S, F, B> {
    fn hint(&self) -> Hint {
        at_most(I::size_hint(&self.inner))
    }
}

impl<I, F> SizeHint for TakeWhile<I, F> {
    fn hint(&self) -> Hint {
        if self.is_done { exactly(0) } else { at_most(I::size_hint(&self.inner)) }
    }
}

impl<I> SizeHint for Fuse<I> {
    fn hint(&self) -> Hint {
        if self.is_done { exactly(0) } else { I::size_hint(&self.inner) }
    }
}

impl<I> SizeHint for Skip<I> {
    fn hint(&self) -> Hint {
        map_hint(I::size_hint(&self.inner), |len| len.saturating_sub(self.count))
    }
}

impl<I> SizeHint for StepBy<I> {
    fn hint(&self) -> Hint {
        map_hint(I::size_hint(&self.inner), |len| {
            len.saturating_sub(self.gap()).div_ceil(self.step)
        })
    }
}

impl<I> SizeHint for Take<I> {
    fn hint(&self) -> Hint {
        let (least, most) = I::size_hint(&self.inner);
        (least.min(self.count), Some(most.unwrap_or(self.count).min(self.count)))
    }
}

impl<I> SizeHint for Peekable<I> {
    fn hint(&self) -> Hint {
        match &self.peeked {
            Some(None) => exactly(0),
            peeked => hint_of_both(I::size_hint(&self.inner), exactly(peeked.is_some() as usize)),
        }
    }
}

impl<A, B> SizeHint for Zip<A, B> {
    fn hint(&self) -> Hint {
        let (first, second) = (A::size_hint(&self.0), B::size_hint(&self.1));
        let most = first.1.zip(second.1).map(|(a, b)| a.min(b));
        (first.0.min(second.0), most.or(first.1).or(second.1))
    }
}

impl<A, B> SizeHint for Chain<A, B> {
    fn hint(&self) -> Hint {
        let first = if self.is_first_done { exactly(0) } else { A::size_hint(&self.first) };
        let second = if self.is_second_done { exactly(0) } else { B::size_hint(&self.second) };
        hint_of_both(first, second)
    }
}

impl<I> SizeHint for Cycle<I> {
    fn hint(&self) -> Hint {
        match I::size_hint(&self.original) {
            (0, Some(0)) => exactly(0),
            (0, _) => (0, None),
            _ => (usize::MAX, None),
        }
    }
}
