//! Iterators over slices and arrays. `R` is the kind of reference that one gives.

impl<T> [T] {
    pub fn iter(&self) -> Elements<T, &T> {
        Elements(self)
    }

    pub fn iter_mut(&mut self) -> Elements<T, &mut T> {
        Elements(self)
    }
}

pub type SliceIter<T> = Elements<T, &T>;
pub type SliceIterMut<T> = Elements<T, &mut T>;

#[derive(Clone)]
pub struct Elements<T, R>(&[T]);

impl<T, R> Elements<T, R> {
    pub fn as_slice(&self) -> &[T] {
        self.0
    }

    pub fn into_slice(self) -> &mut [T] {
        intrinsic::reborrow(self.0)
    }
}

impl<T, R> Iterator for Elements<T, R> {
    type Item = R;

    const IS_FUSED: bool = true;
    const IS_INDEXED: bool = true;
    const IS_PURE: bool = true;
    const HAS_TRUSTED_LEN: bool = true;
    const IS_RANDOM_ACCESS: bool = true;

    fn next(&mut self) -> Option<R> {
        let [first, rest @ ..] = self.0 else { return None };
        self.0 = rest;
        Some(intrinsic::reborrow(first))
    }

    fn next_back(&mut self) -> Option<R> {
        let [rest @ .., last] = self.0 else { return None };
        self.0 = rest;
        Some(intrinsic::reborrow(last))
    }

    fn len(&self) -> usize {
        intrinsic::len(self.0)
    }

    fn at(&self, index: usize) -> R {
        intrinsic::reborrow(intrinsic::element(self.0, index))
    }

    fn advance(&mut self, count: usize) -> usize {
        let dropped = intrinsic::min(count, self.0.len());
        self.0 = self.0.between(dropped, self.0.len());
        intrinsic::wrapping_sub(count, dropped)
    }

    fn advance_back(&mut self, count: usize) -> usize {
        let dropped = intrinsic::min(count, self.0.len());
        self.0 = self.0.between(0, intrinsic::wrapping_sub(self.0.len(), dropped));
        intrinsic::wrapping_sub(count, dropped)
    }
}

#[derive(Clone)]
pub struct ArrayItems<T, const N: usize> {
    items: [T; N],
    left: Range<usize>,
}

impl<T, const N: usize> Iterator for ArrayItems<T, N> {
    type Item = T;

    const IS_FUSED: bool = true;
    const IS_INDEXED: bool = true;
    const IS_PURE: bool = true;
    const HAS_TRUSTED_LEN: bool = true;

    fn next(&mut self) -> Option<T> {
        Some(*intrinsic::element(&self.items, self.left.next()?))
    }

    fn next_back(&mut self) -> Option<T> {
        Some(*intrinsic::element(&self.items, self.left.next_back()?))
    }

    fn len(&self) -> usize {
        self.left.len()
    }

    fn at(&self, index: usize) -> T {
        *intrinsic::element(&self.items, self.left.at(index))
    }

    fn advance(&mut self, count: usize) -> usize {
        self.left.advance(count)
    }

    fn advance_back(&mut self, count: usize) -> usize {
        self.left.advance_back(count)
    }
}

impl<T, const N: usize> IntoIterator for [T; N] {
    type Item = T;
    type IntoIter = ArrayItems<T, N>;

    const FIXED_LEN: Option<usize> = Some(N);

    fn into_iter(self) -> ArrayItems<T, N> {
        ArrayItems { items: self, left: 0..N }
    }
}

impl<T> IntoIterator for &[T] {
    type Item = &T;
    type IntoIter = Elements<T, &T>;

    fn into_iter(self) -> Elements<T, &T> {
        Elements(self)
    }
}

impl<T> IntoIterator for &mut [T] {
    type Item = &mut T;
    type IntoIter = Elements<T, &mut T>;

    fn into_iter(self) -> Elements<T, &mut T> {
        Elements(self)
    }
}

impl<T, const N: usize> IntoIterator for &[T; N] {
    type Item = &T;
    type IntoIter = Elements<T, &T>;

    const FIXED_LEN: Option<usize> = Some(N);

    fn into_iter(self) -> Elements<T, &T> {
        Elements(self)
    }
}

impl<T, const N: usize> IntoIterator for &mut [T; N] {
    type Item = &mut T;
    type IntoIter = Elements<T, &mut T>;

    const FIXED_LEN: Option<usize> = Some(N);

    fn into_iter(self) -> Elements<T, &mut T> {
        Elements(self)
    }
}
