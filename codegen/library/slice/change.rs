//! Changing the elements of a slice.

impl<T> [T] {
    pub fn swap(&mut self, first: usize, second: usize) {
        mem_swap(&mut self[first], &mut self[second]);
    }

    pub fn reverse(&mut self) {
        let len = self.len();
        for index in 0..len >> 1 {
            mem_swap(intrinsic::element(self, index), intrinsic::element(self, len - 1 - index));
        }
    }

    pub fn rotate_left(&mut self, count: usize) {
        assert!(count <= self.len(), "assertion failed: mid <= self.len()");
        self.between(0, count).reverse();
        self.between(count, self.len()).reverse();
        self.reverse();
    }

    pub fn rotate_right(&mut self, count: usize) {
        assert!(count <= self.len(), "assertion failed: k <= self.len()");
        self.rotate_left(self.len() - count);
    }

    pub fn fill(&mut self, value: T) {
        self.fill_with(|| value);
    }

    pub fn fill_with<F: FnMut() -> T>(&mut self, make: F) {
        for item in self {
            *item = make();
        }
    }

    pub fn copy_from_slice(&mut self, source: &[T]) {
        assert!(
            self.len() == source.len(),
            "source slice length does not match destination slice length"
                => "copy_from_slice: source slice length ({}) does not match destination slice length ({})",
            source.len(),
            self.len()
        );
        for index in 0..self.len() {
            *intrinsic::element(self, index) = *intrinsic::element(source, index);
        }
    }

    pub fn clone_from_slice(&mut self, source: &[T]) {
        assert!(self.len() == source.len(), "destination and source slices have different lengths");
        for (item, new) in self.iter_mut().zip(source) {
            *item = <T as Clone>::clone(new);
        }
    }

    pub fn swap_with_slice(&mut self, other: &mut [T]) {
        assert!(self.len() == other.len(), "destination and source slices have different lengths");
        for (first, second) in self.iter_mut().zip(other) {
            mem_swap(first, second);
        }
    }

    pub fn copy_within<R: SliceIndex<T> + RangeBounds<usize>>(&mut self, source: R, destination: usize) {
        assert!(
            <R as SliceIndex<T>>::is_inside(&source, self.len()),
            "range out of bounds for the slice" => "{}",
            bad_bounds(&source, self.len())
        );
        let count = source.pick(self).len();
        assert!(destination <= self.len() - count, "dest is out of bounds");
        let start = source.first_index(self);
        for step in 0..count {
            let offset = if destination <= start { step } else { count - 1 - step };
            *intrinsic::element(self, destination + offset) =
                *intrinsic::element(self, start + offset);
        }
    }

    pub fn sort(&mut self) {
        self.insertion_sort(|left, right| *left < *right);
    }

    pub fn sort_by<F: FnMut(&T, &T) -> Ordering>(&mut self, compare: F) {
        self.insertion_sort(|left, right| compare(left, right).is_lt());
    }

    pub fn sort_by_key<K, F: FnMut(&T) -> K>(&mut self, key: F) {
        self.insertion_sort(|left, right| key(left) < key(right));
    }

    pub fn sort_unstable(&mut self) {
        self.sort();
    }

    pub fn sort_unstable_by<F: FnMut(&T, &T) -> Ordering>(&mut self, compare: F) {
        self.sort_by(compare);
    }

    pub fn sort_unstable_by_key<K, F: FnMut(&T) -> K>(&mut self, key: F) {
        self.sort_by_key(key);
    }

    pub fn select_nth_unstable(&mut self, index: usize) -> (&mut [T], &mut T, &mut [T]) {
        self.sort();
        self.around(index)
    }

    pub fn select_nth_unstable_by<F: FnMut(&T, &T) -> Ordering>(
        &mut self,
        index: usize,
        compare: F,
    ) -> (&mut [T], &mut T, &mut [T]) {
        self.sort_by(compare);
        self.around(index)
    }

    pub fn select_nth_unstable_by_key<K, F: FnMut(&T) -> K>(
        &mut self,
        index: usize,
        key: F,
    ) -> (&mut [T], &mut T, &mut [T]) {
        self.sort_by_key(key);
        self.around(index)
    }

    fn around(&mut self, index: usize) -> (&mut [T], &mut T, &mut [T]) {
        let chosen = &mut self[index];
        (self.between(0, index), chosen, self.between(index + 1, self.len()))
    }

    /// Stable, in place, and the fastest for the few elements that one thread holds.
    fn insertion_sort<F: FnMut(&T, &T) -> bool>(&mut self, is_less: F) {
        for sorted in 1..self.len() {
            let item = *intrinsic::element(self, sorted);
            let mut gap = sorted;
            for _ in 0..sorted {
                let before = *intrinsic::element(self, gap - 1);
                if !is_less(&item, &before) {
                    break;
                }
                *intrinsic::element(self, gap) = before;
                gap -= 1;
            }
            *intrinsic::element(self, gap) = item;
        }
    }
}

impl [u8] {
    pub fn make_ascii_uppercase(&mut self) {
        self.iter_mut().for_each(|byte| byte.make_ascii_uppercase());
    }

    pub fn make_ascii_lowercase(&mut self) {
        self.iter_mut().for_each(|byte| byte.make_ascii_lowercase());
    }
}
