//! Ranges as iterators.

impl<T: Integer> T {
    /// How far `end` is ahead, which it is.
    fn distance_to(self, end: T) -> T::Unsigned {
        intrinsic::truncate(intrinsic::wrapping_sub(end, self))
    }

    fn moved_by<U>(self, distance: U) -> T {
        intrinsic::wrapping_add(self, intrinsic::truncate(distance))
    }

    /// The same distance as a `len`.
    fn items_to(self, end: T) -> usize {
        let distance = self.distance_to(end);
        intrinsic::truncate(if T::WIDTH > 64 {
            intrinsic::min(distance, intrinsic::truncate(ENDLESS))
        } else {
            distance
        })
    }
}

/// What `intrinsic::counted` is for a 128-bit counter, which the IR's loops cannot have.
fn count_by_hand<T: Integer, F: FnMut(T)>(start: T, end: T, is_inclusive: bool, each: F) {
    let mut next = start;
    let mut has_more = if is_inclusive { start <= end } else { start < end };
    while has_more {
        let item = next;
        next = intrinsic::wrapping_add(item, 1);
        has_more = if is_inclusive { item < end } else { next < end };
        each(item);
    }
}

impl<T> Iterator for Range<T> {
    type Item = T;

    const IS_FUSED: bool = true;
    const IS_ASCENDING: bool = true;
    const IS_INDEXED: bool = T::WIDTH <= 64;
    const IS_PURE: bool = true;
    const HAS_TRUSTED_LEN: bool = true;
    const IS_RANDOM_ACCESS: bool = true;

    fn next(&mut self) -> Option<T> {
        let item = self.start;
        self.start = item.moved_by(item < self.end);
        if item < self.end { Some(item) } else { None }
    }

    fn next_back(&mut self) -> Option<T> {
        if self.start < self.end {
            self.end = intrinsic::wrapping_sub(self.end, 1);
            Some(self.end)
        } else {
            None
        }
    }

    fn len(&self) -> usize {
        self.start.items_to(intrinsic::select(self.end < self.start, self.start, self.end))
    }

    fn at(&self, index: usize) -> T {
        self.start.moved_by(index)
    }

    fn advance(&mut self, count: usize) -> usize {
        let dropped = intrinsic::min(count, Self::len(self));
        self.start = self.start.moved_by(dropped);
        intrinsic::wrapping_sub(count, dropped)
    }

    fn advance_back(&mut self, count: usize) -> usize {
        let dropped = intrinsic::min(count, Self::len(self));
        self.end = intrinsic::wrapping_sub(self.end, intrinsic::truncate(dropped));
        intrinsic::wrapping_sub(count, dropped)
    }

    fn drive<F: FnMut(T)>(self, is_fold: bool, each: F) {
        intrinsic::counted(self.start, self.end, false, each);
    }

    fn drive_back<F: FnMut(T)>(self, each: F) {
        // No step of this wraps, so the optimiser knows the item's range.
        intrinsic::counted(self.start, self.end, false, |item| {
            let last = intrinsic::wrapping_sub(self.end, 1);
            each(intrinsic::wrapping_sub(last, intrinsic::wrapping_sub(item, self.start)))
        });
    }

    fn drive_stepped<F: FnMut(T)>(self, step: usize, each: F) {
        if self.start < self.end {
            (self.start..=intrinsic::wrapping_sub(self.end, 1)).drive_stepped(step, each);
        }
    }
}

impl<T> Iterator for RangeInclusive<T> {
    type Item = T;

    const IS_FUSED: bool = true;
    const IS_ASCENDING: bool = true;
    // A wider one can have more items than 32 bits count, and its loops would pay for that.
    const IS_INDEXED: bool = T::WIDTH < 32;
    const IS_PURE: bool = true;
    const HAS_TRUSTED_LEN: bool = true;

    fn next(&mut self) -> Option<T> {
        if self.is_empty() {
            return None;
        }
        let item = self.start;
        self.is_exhausted = item == self.end;
        self.start = item.moved_by(item < self.end);
        Some(item)
    }

    fn next_back(&mut self) -> Option<T> {
        if self.is_empty() {
            return None;
        }
        let item = self.end;
        self.is_exhausted = item == self.start;
        self.end = intrinsic::wrapping_sub(item, (self.start < item) as T);
        Some(item)
    }

    fn len(&self) -> usize {
        if self.is_empty() { 0 } else { len_of_both(self.start.items_to(self.end), 1) }
    }

    fn at(&self, index: usize) -> T {
        self.start.moved_by(index)
    }

    fn advance(&mut self, count: usize) -> usize {
        if self.is_empty() {
            return count;
        }
        let moved = intrinsic::min(count, self.start.items_to(self.end));
        self.start = self.start.moved_by(moved);
        // The last item goes without a move.
        self.is_exhausted = moved < count;
        intrinsic::wrapping_sub(intrinsic::wrapping_sub(count, moved), self.is_exhausted as usize)
    }

    fn advance_back(&mut self, count: usize) -> usize {
        if self.is_empty() {
            return count;
        }
        let moved = intrinsic::min(count, self.start.items_to(self.end));
        self.end = intrinsic::wrapping_sub(self.end, intrinsic::truncate(moved));
        // The last item goes without a move.
        self.is_exhausted = moved < count;
        intrinsic::wrapping_sub(intrinsic::wrapping_sub(count, moved), self.is_exhausted as usize)
    }

    fn drive<F: FnMut(T)>(self, is_fold: bool, each: F) {
        if !self.is_exhausted {
            intrinsic::counted(self.start, self.end, true, each);
        }
    }

    fn drive_back<F: FnMut(T)>(self, each: F) {
        self.drive(false, |item| {
            each(intrinsic::wrapping_sub(self.end, intrinsic::wrapping_sub(item, self.start)))
        });
    }

    fn drive_stepped<F: FnMut(T)>(self, step: usize, each: F) {
        if self.is_empty() {
            return;
        }
        let span = self.start.distance_to(self.end);
        let stride: T::Unsigned = intrinsic::truncate(step);
        let last = if T::WIDTH < 64 {
            (span as usize / step) as T::Unsigned
        } else {
            intrinsic::unchecked_div(span, stride)
        };
        intrinsic::counted(0, last, true, |done| {
            each(self.start.moved_by(intrinsic::wrapping_mul(done, stride)))
        });
    }
}

impl<T> Iterator for RangeFrom<T> {
    type Item = T;

    const IS_FUSED: bool = true;
    const IS_PURE: bool = true;
    const HAS_TRUSTED_LEN: bool = true;

    fn next(&mut self) -> Option<T> {
        let item = self.start;
        self.start += 1;
        Some(item)
    }

    fn len(&self) -> usize {
        ENDLESS
    }

    fn advance(&mut self, count: usize) -> usize {
        self.start += count as T;
        0
    }
}
