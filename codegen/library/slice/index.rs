//! Indexing a slice by a position or by a range.

trait SliceIndex<T> {
    #[internal]
    type Part;
    #[internal]
    fn is_inside(&self, len: usize) -> bool;
    /// The index is inside.
    #[internal]
    fn pick(self, items: &[T]) -> &Self::Part;
    #[internal]
    fn first_index(&self, _: &[T]) -> usize {
        0
    }
    /// The index is not inside.
    #[internal]
    fn bad_range(&self, len: usize) -> BadRange {
        BadRange { start: 0, end: len, len }
    }
}

/// What `core` reports for any kind of range that does not fit, where it looks at the end first.
fn bad_bounds<R: RangeBounds<usize>>(range: &R, len: usize) -> BadRange {
    let (end, is_past) = match R::end_bound(range) {
        Bound::Included(end) if *end < len => (intrinsic::wrapping_add(*end, 1), false),
        Bound::Included(end) => (*end, true),
        Bound::Excluded(end) => (*end, *end > len),
        Bound::Unbounded => (len, false),
    };
    let start = match R::start_bound(range) {
        Bound::Included(start) | Bound::Excluded(start) => *start,
        Bound::Unbounded => 0,
    };
    BadRange { start: intrinsic::select(is_past, 0, start), end, len }
}

impl<T> SliceIndex<T> for usize {
    type Part = T;

    fn is_inside(&self, len: usize) -> bool {
        *self < len
    }

    fn pick(self, items: &[T]) -> &T {
        intrinsic::element(items, self)
    }
}

impl<T> SliceIndex<T> for Range<usize> {
    type Part = [T];

    fn first_index(&self, _: &[T]) -> usize {
        self.start
    }

    fn is_inside(&self, len: usize) -> bool {
        (self.start <= self.end) & (self.end <= len)
    }

    fn pick(self, items: &[T]) -> &[T] {
        items.between(self.start, self.end)
    }

    fn bad_range(&self, len: usize) -> BadRange {
        BadRange { start: self.start, end: self.end, len }
    }
}

impl<T> SliceIndex<T> for RangeInclusive<usize> {
    type Part = [T];

    fn first_index(&self, _: &[T]) -> usize {
        intrinsic::select(self.is_exhausted, intrinsic::wrapping_add(self.end, 1), self.start)
    }

    fn is_inside(&self, len: usize) -> bool {
        (self.start <= intrinsic::wrapping_add(self.end, 1)) & (self.end < len)
    }

    fn pick(self, items: &[T]) -> &[T] {
        let end = intrinsic::wrapping_add(self.end, 1);
        items.between(intrinsic::select(self.is_exhausted, end, self.start), end)
    }

    fn bad_range(&self, len: usize) -> BadRange {
        let after = intrinsic::wrapping_add(self.end, 1);
        let start = intrinsic::select(self.is_exhausted & (self.end < len), after, self.start);
        BadRange { start, end: intrinsic::select(self.end < len, after, self.end), len }
    }
}

impl<T> SliceIndex<T> for RangeFrom<usize> {
    type Part = [T];

    fn first_index(&self, _: &[T]) -> usize {
        self.start
    }

    fn is_inside(&self, len: usize) -> bool {
        self.start <= len
    }

    fn pick(self, items: &[T]) -> &[T] {
        items.between(self.start, items.len())
    }

    fn bad_range(&self, len: usize) -> BadRange {
        BadRange { start: self.start, end: len, len }
    }
}

impl<T> SliceIndex<T> for RangeTo<usize> {
    type Part = [T];

    fn is_inside(&self, len: usize) -> bool {
        self.end <= len
    }

    fn pick(self, items: &[T]) -> &[T] {
        items.between(0, self.end)
    }

    fn bad_range(&self, len: usize) -> BadRange {
        BadRange { start: 0, end: self.end, len }
    }
}

impl<T> SliceIndex<T> for RangeToInclusive<usize> {
    type Part = [T];

    fn is_inside(&self, len: usize) -> bool {
        self.end < len
    }

    fn pick(self, items: &[T]) -> &[T] {
        items.between(0, intrinsic::wrapping_add(self.end, 1))
    }

    fn bad_range(&self, len: usize) -> BadRange {
        let end = intrinsic::select(self.end < len, intrinsic::wrapping_add(self.end, 1), self.end);
        BadRange { start: 0, end, len }
    }
}

impl<T> SliceIndex<T> for RangeFull {
    type Part = [T];

    fn is_inside(&self, _: usize) -> bool {
        true
    }

    fn pick(self, items: &[T]) -> &[T] {
        items
    }
}

impl<T> SliceIndex<T> for (Bound<usize>, Bound<usize>) {
    type Part = [T];

    fn first_index(&self, items: &[T]) -> usize {
        positions(self, items.len()).start
    }

    fn is_inside(&self, len: usize) -> bool {
        <Range<usize> as SliceIndex<T>>::is_inside(&positions(self, len), len)
    }

    fn pick(self, items: &[T]) -> &[T] {
        positions(&self, items.len()).pick(items)
    }

    fn bad_range(&self, len: usize) -> BadRange {
        bad_bounds(self, len)
    }
}

impl<T, I: SliceIndex<T>> IndexMut<I> for [T] {
    fn index_mut(&mut self, index: I) -> &mut I::Part {
        &mut self[index]
    }
}

impl<T, I: SliceIndex<T>, const N: usize> Index<I> for [T; N] {
    type Output = I::Part;

    fn index(&self, index: I) -> &I::Part {
        &self[index]
    }
}

impl<T, I: SliceIndex<T>, const N: usize> IndexMut<I> for [T; N] {
    fn index_mut(&mut self, index: I) -> &mut I::Part {
        &mut self[index]
    }
}

impl<T, I: SliceIndex<T>> Index<I> for [T] {
    type Output = I::Part;

    fn index(&self, index: I) -> &I::Part {
        assert!(
            <I as SliceIndex<T>>::is_inside(&index, self.len()),
            "range out of bounds for the slice" => "{}",
            <I as SliceIndex<T>>::bad_range(&index, self.len())
        );
        index.pick(self)
    }
}

impl<T> [T] {
    pub fn get<I: SliceIndex<T>>(&self, index: I) -> Option<&I::Part> {
        if <I as SliceIndex<T>>::is_inside(&index, self.len()) {
            Some(index.pick(self))
        } else {
            None
        }
    }

    pub fn get_mut<I: SliceIndex<T>>(&mut self, index: I) -> Option<&mut I::Part> {
        intrinsic::reborrow(self.get(index))
    }

    fn between(&self, start: usize, end: usize) -> &[T] {
        intrinsic::subslice(self, start, intrinsic::wrapping_sub(end, start))
    }

    fn chunk_at<const N: usize>(&self, start: usize) -> &[T; N] {
        intrinsic::reborrow(intrinsic::subslice(self, start, N))
    }
}
