//! Adapters over several iterators.

#[derive(Clone)]
pub struct Zip<A, B>(A, B);

impl<A, B> Iterator for Zip<A, B> {
    type Item = (A::Item, B::Item);

    const IS_FUSED: bool = A::IS_FUSED && B::IS_FUSED;
    // Otherwise, finding the end of `B` takes one more item from `A`.
    const IS_INDEXED: bool =
        A::IS_INDEXED && B::IS_INDEXED && (A::IS_PURE || Self::IS_RANDOM_ACCESS);
    const IS_PURE: bool = A::IS_PURE && B::IS_PURE;
    const HAS_TRUSTED_LEN: bool = A::HAS_TRUSTED_LEN && B::HAS_TRUSTED_LEN;
    const IS_RANDOM_ACCESS: bool = A::IS_RANDOM_ACCESS && B::IS_RANDOM_ACCESS;

    fn next(&mut self) -> Option<(A::Item, B::Item)> {
        if Self::IS_RANDOM_ACCESS && !Self::IS_PURE && Self::len(self) == 0 {
            return None;
        }
        Some((A::next(&mut self.0)?, B::next(&mut self.1)?))
    }

    fn next_back(&mut self) -> Option<(A::Item, B::Item)> {
        if Self::IS_RANDOM_ACCESS && !Self::IS_PURE && Self::len(self) == 0 {
            return None;
        }
        let (first, second) = (A::len(&self.0), B::len(&self.1));
        if first > second {
            A::advance_back(&mut self.0, first - second);
        } else if second > first {
            B::advance_back(&mut self.1, second - first);
        }
        A::next_back(&mut self.0).zip(B::next_back(&mut self.1))
    }

    fn len(&self) -> usize {
        intrinsic::min(A::len(&self.0), B::len(&self.1))
    }

    fn at(&self, index: usize) -> (A::Item, B::Item) {
        (A::at(&self.0, index), B::at(&self.1, index))
    }

    fn advance(&mut self, count: usize) -> usize {
        if Self::IS_PURE {
            intrinsic::max(A::advance(&mut self.0, count), B::advance(&mut self.1, count))
        } else {
            drop_items(count, || Self::next(self))
        }
    }

    fn drive_in_turn<G: FnMut((A::Item, B::Item))>(self, is_fold: bool, each: G) {
        // Where `core` knows the length, it takes no item that has no partner.
        let knows_len = Self::IS_RANDOM_ACCESS || (is_fold && Self::HAS_TRUSTED_LEN);
        if A::IS_INDEXED && B::IS_INDEXED {
            let len = Self::len(&self);
            intrinsic::counted(0, len, false, |index| each(Self::at(&self, index)));
            if !knows_len && len < A::len(&self.0) {
                A::at(&self.0, len);
            }
        } else if knows_len && !Self::IS_PURE {
            self.drive_exactly(each);
        } else if intrinsic::lends_take::<A>() {
            drive_by_next(self, each);
        } else {
            let mut rest = self.1;
            for first in self.0 {
                let Some(second) = B::next(&mut rest) else { break };
                each((first, second));
            }
        }
    }
}

impl<A, B> Zip<A, B> {
    /// Asks neither side for an item unless both have one. An indexed side counts the loop.
    fn drive_exactly<G: FnMut((A::Item, B::Item))>(self, each: G) {
        if A::IS_INDEXED {
            let mut rest = self.1;
            for index in 0..A::len(&self.0) {
                if B::len(&rest) == 0 {
                    break;
                }
                let first = A::at(&self.0, index);
                let Some(second) = B::next(&mut rest) else { break };
                each((first, second));
            }
        } else if B::IS_INDEXED {
            let mut rest = self.0;
            for index in 0..B::len(&self.1) {
                if A::len(&rest) == 0 {
                    break;
                }
                let Some(first) = A::next(&mut rest) else { break };
                each((first, B::at(&self.1, index)));
            }
        } else {
            let mut rest = self;
            while Self::len(&rest) > 0
                && let Some(pair) = Self::next(&mut rest)
            {
                each(pair);
            }
        }
    }
}

/// A side that has ended is not asked again, unless it is the last in that direction.
#[derive(Clone)]
pub struct Chain<A, B> {
    first: A,
    second: B,
    is_first_done: bool,
    is_second_done: bool,
}

impl<A, B> Iterator for Chain<A, B> {
    type Item = A::Item;

    const IS_FUSED: bool = A::IS_FUSED && B::IS_FUSED;
    const IS_PURE: bool = A::IS_PURE && B::IS_PURE;
    const HAS_TRUSTED_LEN: bool = A::HAS_TRUSTED_LEN && B::HAS_TRUSTED_LEN;

    fn next(&mut self) -> Option<A::Item> {
        if !self.is_first_done
            && let Some(item) = A::next(&mut self.first)
        {
            return Some(item);
        }
        self.is_first_done = true;
        if self.is_second_done { None } else { B::next(&mut self.second) }
    }

    fn next_back(&mut self) -> Option<A::Item> {
        if !self.is_second_done
            && let Some(item) = B::next_back(&mut self.second)
        {
            return Some(item);
        }
        self.is_second_done = true;
        if self.is_first_done { None } else { A::next_back(&mut self.first) }
    }

    fn len(&self) -> usize {
        let first = if self.is_first_done { 0 } else { A::len(&self.first) };
        len_of_both(first, if self.is_second_done { 0 } else { B::len(&self.second) })
    }

    fn advance(&mut self, count: usize) -> usize {
        let left = if self.is_first_done { count } else { A::advance(&mut self.first, count) };
        self.is_first_done |= left > 0;
        if self.is_first_done && !self.is_second_done {
            B::advance(&mut self.second, left)
        } else {
            left
        }
    }

    fn advance_back(&mut self, count: usize) -> usize {
        let left =
            if self.is_second_done { count } else { B::advance_back(&mut self.second, count) };
        self.is_second_done |= left > 0;
        if self.is_second_done && !self.is_first_done {
            A::advance_back(&mut self.first, left)
        } else {
            left
        }
    }

    fn nth(&mut self, skipped: usize) -> Option<A::Item> {
        let mut left = skipped;
        if !self.is_first_done {
            left = A::advance(&mut self.first, skipped);
            if left == 0
                && let Some(item) = A::next(&mut self.first)
            {
                return Some(item);
            }
        }
        self.is_first_done = true;
        if self.is_second_done { None } else { B::nth(&mut self.second, left) }
    }

    fn nth_back(&mut self, skipped: usize) -> Option<A::Item> {
        let mut left = skipped;
        if !self.is_second_done {
            left = B::advance_back(&mut self.second, skipped);
            if left == 0
                && let Some(item) = B::next_back(&mut self.second)
            {
                return Some(item);
            }
        }
        self.is_second_done = true;
        if self.is_first_done { None } else { A::nth_back(&mut self.first, left) }
    }

    fn drive<G: FnMut(A::Item)>(self, is_fold: bool, each: G) {
        if !self.is_first_done {
            A::drive(self.first, is_fold, each);
        }
        if !self.is_second_done {
            B::drive(self.second, is_fold, each);
        }
    }
}

#[derive(Clone)]
pub struct Flatten<I, J> {
    outer: Fuse<I>,
    front: Option<J>,
    back: Option<J>,
}

impl<I, J> Iterator for Flatten<I, J> {
    type Item = J::Item;

    const IS_FUSED: bool = I::IS_FUSED;
    const HAS_TRUSTED_LEN: bool =
        I::HAS_TRUSTED_LEN && <I::Item as IntoIterator>::FIXED_LEN.is_some();

    fn next(&mut self) -> Option<J::Item> {
        self.next_from(|outer| <Fuse<I> as Iterator>::next(outer), |inner| J::next(inner))
    }

    fn next_back(&mut self) -> Option<J::Item> {
        loop {
            if let Some(inner) = &mut self.back
                && let Some(item) = J::next_back(inner)
            {
                return Some(item);
            }
            self.back = None;
            let Some(group) = self.outer.next_back() else { break };
            self.back = Some(IntoIterator::into_iter(group));
        }
        let item = J::next_back(self.front.as_mut()?);
        if item.is_none() {
            self.front = None;
        }
        item
    }

    fn len(&self) -> usize {
        let started = |inner: &Option<J>| inner.as_ref().map_or(0, |inner| J::len(inner));
        let each = <I::Item as IntoIterator>::FIXED_LEN.unwrap_or(0);
        len_of_both(
            len_of_all(self.outer.len(), each),
            len_of_both(started(&self.front), started(&self.back)),
        )
    }

    fn advance(&mut self, count: usize) -> usize {
        let mut left = count;
        loop {
            if let Some(inner) = &mut self.front {
                left = J::advance(inner, left);
                if left == 0 {
                    return 0;
                }
            }
            self.front = None;
            let Some(group) = self.outer.next() else { break };
            self.front = Some(IntoIterator::into_iter(group));
        }
        if let Some(inner) = &mut self.back {
            left = J::advance(inner, left);
        }
        if left > 0 {
            self.back = None;
        }
        left
    }

    fn drive<G: FnMut(J::Item)>(self, is_fold: bool, each: G) {
        self.each_inner(is_fold, |inner| J::drive(inner, is_fold, each));
    }

    fn count(self) -> usize {
        let mut count = 0;
        self.each_inner(true, |inner| count += J::count(inner));
        count
    }
}

impl<I, J> Flatten<I, J> {
    fn next_from<F, G>(&mut self, take_group: F, take: G) -> Option<J::Item>
    where
        F: FnMut(&mut Fuse<I>) -> Option<I::Item>,
        G: FnMut(&mut J) -> Option<J::Item>,
    {
        loop {
            if let Some(inner) = &mut self.front
                && let Some(item) = take(inner)
            {
                return Some(item);
            }
            self.front = None;
            let Some(group) = take_group(&mut self.outer) else { break };
            self.front = Some(IntoIterator::into_iter(group));
        }
        let item = take(self.back.as_mut()?);
        if item.is_none() {
            self.back = None;
        }
        item
    }

    fn each_inner<G: FnMut(J)>(self, is_fold: bool, each: G) {
        if let Some(front) = self.front {
            each(front);
        }
        self.outer.drive(is_fold, |group| each(IntoIterator::into_iter(group)));
        if let Some(back) = self.back {
            each(back);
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

    const IS_FUSED: bool = true;

    fn next(&mut self) -> Option<I::Item> {
        I::next(&mut self.rest).or_else(|| {
            self.rest = I::clone(&self.original);
            I::next(&mut self.rest)
        })
    }

    fn advance(&mut self, count: usize) -> usize {
        let mut left = I::advance(&mut self.rest, count);
        if I::IS_INDEXED && I::IS_PURE {
            let len = I::len(&self.original);
            if left > 0 && len > 0 {
                self.rest = I::clone(&self.original);
                left = I::advance(&mut self.rest, intrinsic::unchecked_rem(left, len));
            }
            return left;
        }
        while left > 0 {
            self.rest = I::clone(&self.original);
            let before = left;
            left = I::advance(&mut self.rest, left);
            if left == before {
                break;
            }
        }
        left
    }
}
