//! Ranges as iterators.

impl<T: Integer> T {
    /// How far `end` is ahead, which it is.
    fn distance_to(self, end: T) -> T::Unsigned {
        intrinsic::truncate(intrinsic::wrapping_sub(end, self))
    }

    fn moved_by<U>(self, distance: U) -> T {
        intrinsic::wrapping_add(self, intrinsic::truncate(distance))
    }

    /// Whether `count` steps from here stay below `end`, which is not behind.
    fn has_room(self, count: usize, end: T) -> bool {
        let room = self.distance_to(end);
        if T::WIDTH > 32 {
            intrinsic::truncate::<usize, T::Unsigned>(count) < room
        } else {
            count < room as usize
        }
    }
}

impl<T> Iterator for Range<T> {
    type Item = T;

    const IS_INDEXED: bool = T::WIDTH <= 32;
    const IS_PURE: bool = true;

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
        self.start.distance_to(intrinsic::select(self.end < self.start, self.start, self.end))
            as usize
    }

    fn at(&self, index: usize) -> T {
        self.start.moved_by(index)
    }

    fn advance(&mut self, count: usize) {
        if self.start < self.end {
            self.start = if self.start.has_room(count, self.end) {
                self.start.moved_by(count)
            } else {
                self.end
            };
        }
    }

    fn drive<F: FnMut(T)>(self, each: F) {
        intrinsic::counted(self.start, self.end, false, each);
    }

    fn drive_back<F: FnMut(T)>(self, each: F) {
        let ends = intrinsic::wrapping_sub(intrinsic::wrapping_add(self.start, self.end), 1);
        intrinsic::counted(self.start, self.end, false, |item| {
            each(intrinsic::wrapping_sub(ends, item))
        });
    }

    fn drive_stepped<F: FnMut(T)>(self, step: usize, each: F) {
        if self.start < self.end {
            (self.start..=intrinsic::wrapping_sub(self.end, 1)).drive_stepped(step, each);
        }
    }
}

impl Iterator for RangeInclusive<char> {
    type Item = char;

    fn next(&mut self) -> Option<char> {
        if self.is_empty() {
            return None;
        }
        let item = self.start;
        self.is_exhausted = item == self.end;
        if !self.is_exhausted {
            self.start = char::from_u32(item as u32 + 1).unwrap_or('\u{e000}');
        }
        Some(item)
    }
}

impl<T> Iterator for RangeInclusive<T> {
    type Item = T;

    // A wider one can have more items than a `usize` counts.
    const IS_INDEXED: bool = T::WIDTH < 32;
    const IS_PURE: bool = true;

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
        if self.is_empty() { 0 } else { self.start.distance_to(self.end) as usize + 1 }
    }

    fn at(&self, index: usize) -> T {
        self.start.moved_by(index)
    }

    fn advance(&mut self, count: usize) {
        if !self.is_empty() && count > 0 {
            self.is_exhausted = !self.start.has_room(count - 1, self.end);
            self.start = if self.is_exhausted { self.end } else { self.start.moved_by(count) };
        }
    }

    fn drive<F: FnMut(T)>(self, each: F) {
        if !self.is_exhausted {
            intrinsic::counted(self.start, self.end, true, each);
        }
    }

    fn drive_back<F: FnMut(T)>(self, each: F) {
        let ends = intrinsic::wrapping_add(self.start, self.end);
        self.drive(|item| each(intrinsic::wrapping_sub(ends, item)));
    }

    fn drive_stepped<F: FnMut(T)>(self, step: usize, each: F) {
        if self.is_empty() {
            return;
        }
        let span = self.start.distance_to(self.end);
        let stride: T::Unsigned = intrinsic::truncate(step);
        let last = if T::WIDTH < 32 {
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

    fn next(&mut self) -> Option<T> {
        let item = self.start;
        self.start += 1;
        Some(item)
    }

    fn advance(&mut self, count: usize) {
        self.start += count as T;
    }
}
