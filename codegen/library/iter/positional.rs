//! Adapters that choose items by their position.

#[derive(Clone)]
pub struct Rev<I>(I);

impl<I> Iterator for Rev<I> {
    type Item = I::Item;

    const IS_FUSED: bool = I::IS_FUSED;
    const IS_INDEXED: bool = I::IS_INDEXED && I::IS_PURE;
    const IS_PURE: bool = I::IS_PURE;
    const HAS_TRUSTED_LEN: bool = I::HAS_TRUSTED_LEN;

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

    fn advance(&mut self, count: usize) -> usize {
        I::advance_back(&mut self.0, count)
    }

    fn advance_back(&mut self, count: usize) -> usize {
        I::advance(&mut self.0, count)
    }

    fn nth(&mut self, skipped: usize) -> Option<I::Item> {
        I::nth_back(&mut self.0, skipped)
    }

    fn nth_back(&mut self, skipped: usize) -> Option<I::Item> {
        I::nth(&mut self.0, skipped)
    }

    fn drive<G: FnMut(I::Item)>(self, is_fold: bool, each: G) {
        if is_fold && intrinsic::is_users::<I>() {
            <I as DoubleEndedIterator>::rfold(self.0, (), |_, item| each(item));
        } else {
            I::drive_back(self.0, each);
        }
    }

    fn drive_back<G: FnMut(I::Item)>(self, each: G) {
        I::drive(self.0, false, each);
    }
}

#[derive(Clone)]
pub struct Take<I> {
    inner: I,
    count: usize,
}

impl<I> Iterator for Take<I> {
    type Item = I::Item;

    const IS_FUSED: bool = I::IS_FUSED;
    const IS_INDEXED: bool = I::IS_INDEXED;
    const IS_PURE: bool = I::IS_PURE;
    const HAS_TRUSTED_LEN: bool = I::HAS_TRUSTED_LEN;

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

    fn advance(&mut self, count: usize) -> usize {
        let wanted = intrinsic::min(count, self.count);
        let dropped = wanted - I::advance(&mut self.inner, wanted);
        self.count -= dropped;
        count - dropped
    }

    fn advance_back(&mut self, count: usize) -> usize {
        let dropped = intrinsic::min(count, Self::len(self));
        I::advance_back(
            &mut self.inner,
            len_of_both(I::len(&self.inner).saturating_sub(self.count), count),
        );
        self.count -= dropped;
        count - dropped
    }

    fn nth(&mut self, skipped: usize) -> Option<I::Item> {
        let last = self.count.checked_sub(1)?;
        let reached = intrinsic::min(skipped, last);
        self.count = last - reached;
        I::nth(&mut self.inner, reached).filter(|_| skipped <= last)
    }

    fn nth_back(&mut self, skipped: usize) -> Option<I::Item> {
        let (len, is_inside) = (I::len(&self.inner), skipped < self.count);
        if !is_inside {
            // `core` empties the inner iterator here.
            if len > 0 {
                I::nth_back(&mut self.inner, len - 1);
            }
            self.count = 0;
            return None;
        }
        let excess = len.saturating_sub(self.count);
        self.count -= skipped + 1;
        I::nth_back(&mut self.inner, len_of_both(excess, skipped))
    }

    fn drive_in_turn<G: FnMut(I::Item)>(self, is_fold: bool, each: G) {
        // Even finding that there is no item could call a closure.
        if self.count == 0
            || (is_fold && I::IS_RANDOM_ACCESS && !I::IS_PURE && I::len(&self.inner) == 0)
        {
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

    const IS_FUSED: bool = I::IS_FUSED;
    const IS_INDEXED: bool = I::IS_INDEXED && I::IS_PURE;
    const IS_PURE: bool = I::IS_PURE;
    const HAS_TRUSTED_LEN: bool = I::IS_RANDOM_ACCESS && I::IS_INDEXED;
    const IS_RANDOM_ACCESS: bool = I::IS_RANDOM_ACCESS;

    fn next(&mut self) -> Option<I::Item> {
        if intrinsic::has_overrides::<I>() && self.count == 0 {
            return I::next(&mut self.inner);
        }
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

    fn advance(&mut self, count: usize) -> usize {
        let early = I::advance(&mut self.inner, self.count);
        self.count = early;
        if early > 0 { count } else { I::advance(&mut self.inner, count) }
    }

    fn advance_back(&mut self, count: usize) -> usize {
        let dropped = intrinsic::min(count, Self::len(self));
        I::advance_back(&mut self.inner, dropped);
        count - dropped
    }

    fn nth(&mut self, skipped: usize) -> Option<I::Item> {
        let position = far_position(&self.inner, mem_replace(&mut self.count, 0), skipped, 1);
        I::nth(&mut self.inner, position)
    }

    fn nth_back(&mut self, skipped: usize) -> Option<I::Item> {
        let last = Self::len(self).checked_sub(1)?;
        I::nth_back(&mut self.inner, intrinsic::min(skipped, last)).filter(|_| skipped <= last)
    }

    fn drive_in_turn<G: FnMut(I::Item)>(self, is_fold: bool, each: G) {
        let mut rest = self.inner;
        if I::IS_PURE {
            I::advance(&mut rest, self.count);
        } else if self.count > 0 && I::nth(&mut rest, self.count - 1).is_none() {
            return;
        }
        I::drive(rest, is_fold, each);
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
    const HAS_TRUSTED_LEN: bool = I::IS_RANDOM_ACCESS && I::IS_INDEXED;

    fn next(&mut self) -> Option<I::Item> {
        let gap = self.gap();
        self.has_started = true;
        I::nth(&mut self.inner, gap)
    }

    fn next_back(&mut self) -> Option<I::Item> {
        I::nth_back(&mut self.inner, self.gap_at_back())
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

    fn advance(&mut self, count: usize) -> usize {
        if !Self::IS_INDEXED {
            return drop_items(count, || Self::next(self));
        }
        let missing = count.saturating_sub(Self::len(self));
        if count > 0 {
            Self::nth(self, count - 1);
        }
        missing
    }

    fn advance_back(&mut self, count: usize) -> usize {
        if !Self::IS_INDEXED {
            return drop_items(count, || Self::next_back(self));
        }
        let missing = count.saturating_sub(Self::len(self));
        if count > 0 {
            Self::nth_back(self, count - 1);
        }
        missing
    }

    fn nth(&mut self, skipped: usize) -> Option<I::Item> {
        let mut position = far_position(&self.inner, self.gap(), skipped, self.step);
        // `core` takes the first item by itself, and goes on even if there is none.
        if !I::IS_PURE && !self.has_started && skipped > 0 {
            I::next(&mut self.inner);
            position -= 1;
        }
        self.has_started = true;
        I::nth(&mut self.inner, position)
    }

    fn nth_back(&mut self, skipped: usize) -> Option<I::Item> {
        let position = far_position(&self.inner, self.gap_at_back(), skipped, self.step);
        I::nth_back(&mut self.inner, position)
    }

    fn drive_in_turn<G: FnMut(I::Item)>(self, is_fold: bool, each: G) {
        if intrinsic::has_overrides::<I>() {
            // `core` takes the first item with `next` here, and with `nth` in a `for`.
            let mut rest = self;
            return drive_by_next(
                iter_from_fn(|| {
                    let has_started = mem_replace(&mut rest.has_started, true);
                    if has_started { Self::next(&mut rest) } else { I::next(&mut rest.inner) }
                }),
                each,
            );
        } else if !I::IS_PURE {
            return drive_by_next(self, each);
        }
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

    /// How many items lie behind the last one that it gives.
    fn gap_at_back(&self) -> usize {
        let rest = intrinsic::unchecked_rem(I::len(&self.inner), self.step);
        if self.has_started {
            rest
        } else if rest == 0 {
            self.step - 1
        } else {
            rest - 1
        }
    }
}
