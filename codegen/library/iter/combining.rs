//! Adapters over several iterators.

#[derive(Clone)]
pub struct Zip<A, B>(A, B);

impl<A, B> Iterator for Zip<A, B> {
    type Item = (A::Item, B::Item);

    const IS_INDEXED: bool = A::IS_INDEXED && B::IS_INDEXED;
    const IS_PURE: bool = A::IS_PURE && B::IS_PURE;

    fn next(&mut self) -> Option<(A::Item, B::Item)> {
        Some((A::next(&mut self.0)?, B::next(&mut self.1)?))
    }

    fn next_back(&mut self) -> Option<(A::Item, B::Item)> {
        let (first, second) = (A::len(&self.0), B::len(&self.1));
        Some((
            A::nth_back(&mut self.0, first.saturating_sub(second))?,
            B::nth_back(&mut self.1, second.saturating_sub(first))?,
        ))
    }

    fn len(&self) -> usize {
        intrinsic::min(A::len(&self.0), B::len(&self.1))
    }

    fn at(&self, index: usize) -> (A::Item, B::Item) {
        (A::at(&self.0, index), B::at(&self.1, index))
    }

    fn drive_in_turn<G: FnMut((A::Item, B::Item))>(self, each: G) {
        let mut rest = self.1;
        for first in self.0 {
            let Some(second) = B::next(&mut rest) else { break };
            each((first, second));
        }
    }
}

#[derive(Clone)]
pub struct Chain<A, B> {
    first: A,
    second: B,
    is_first_done: bool,
}

impl<A, B> Iterator for Chain<A, B> {
    type Item = A::Item;

    fn next(&mut self) -> Option<A::Item> {
        if !self.is_first_done
            && let Some(item) = A::next(&mut self.first)
        {
            return Some(item);
        }
        self.is_first_done = true;
        B::next(&mut self.second)
    }

    fn next_back(&mut self) -> Option<A::Item> {
        B::next_back(&mut self.second).or_else(|| A::next_back(&mut self.first))
    }

    fn drive<G: FnMut(A::Item)>(self, each: G) {
        if !self.is_first_done {
            A::drive(self.first, each);
        }
        B::drive(self.second, each);
    }
}

#[derive(Clone)]
pub struct Flatten<I, J> {
    outer: I,
    front: Option<J>,
    back: Option<J>,
}

impl<I, J> Iterator for Flatten<I, J> {
    type Item = J::Item;

    fn next(&mut self) -> Option<J::Item> {
        loop {
            if let Some(inner) = &mut self.front
                && let Some(item) = J::next(inner)
            {
                return Some(item);
            }
            match I::next(&mut self.outer) {
                Some(group) => self.front = Some(IntoIterator::into_iter(group)),
                None => return J::next(self.back.as_mut()?),
            }
        }
    }

    fn next_back(&mut self) -> Option<J::Item> {
        loop {
            if let Some(inner) = &mut self.back
                && let Some(item) = J::next_back(inner)
            {
                return Some(item);
            }
            match I::next_back(&mut self.outer) {
                Some(group) => self.back = Some(IntoIterator::into_iter(group)),
                None => return J::next_back(self.front.as_mut()?),
            }
        }
    }

    fn drive<G: FnMut(J::Item)>(self, each: G) {
        if let Some(front) = self.front {
            J::drive(front, each);
        }
        for group in self.outer {
            J::drive(IntoIterator::into_iter(group), each);
        }
        if let Some(back) = self.back {
            J::drive(back, each);
        }
    }
}

#[derive(Clone)]
pub struct Cycle<I> {
    original: I,
    rest: I,
}

impl<I> Iterator for Cycle<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        I::next(&mut self.rest).or_else(|| {
            self.rest = I::clone(&self.original);
            I::next(&mut self.rest)
        })
    }
}
