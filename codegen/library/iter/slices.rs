//! Iterators over slices and arrays. `R` is the kind of reference that one gives.

impl<T> [T] {
    pub fn iter(&self) -> Elements<T, &T> {
        Elements(self)
    }

    pub fn iter_mut(&mut self) -> Elements<T, &mut T> {
        Elements(self)
    }

    pub fn windows(&self, size: usize) -> Pieces<T, &[T]> {
        assert!(size != 0, "window size must be non-zero");
        let count = intrinsic::select(
            size <= self.len(),
            mirrored(intrinsic::wrapping_sub(size, 2), self.len()),
            0,
        );
        Pieces { items: self, size, stride: 1, left: 0..count }
    }

    pub fn chunks_exact(&self, size: usize) -> Pieces<T, &[T]> {
        assert!(size != 0, "chunk size must be non-zero");
        Pieces {
            items: self,
            size,
            stride: size,
            left: 0..intrinsic::unchecked_div(self.len(), size),
        }
    }

    pub fn chunks_exact_mut(&mut self, size: usize) -> Pieces<T, &mut [T]> {
        intrinsic::reborrow(self.chunks_exact(size))
    }

    pub fn chunks(&self, size: usize) -> Chunks<T, &[T]> {
        assert!(size != 0, "chunk size must be non-zero");
        Chunks { items: self, size, left: 0..self.len().div_ceil(size) }
    }

    pub fn chunks_mut(&mut self, size: usize) -> Chunks<T, &mut [T]> {
        intrinsic::reborrow(self.chunks(size))
    }

    pub fn split<F: FnMut(&T) -> bool>(&self, is_separator: F) -> Split<T, F> {
        Split { rest: self, is_separator, is_done: false }
    }
}

#[derive(Clone)]
pub struct Elements<T, R>(&[T]);

impl<T, R> Elements<T, R> {
    pub fn as_slice(&self) -> &[T] {
        self.0
    }
}

impl<T, R> Iterator for Elements<T, R> {
    type Item = R;

    const IS_INDEXED: bool = true;
    const IS_PURE: bool = true;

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

    fn advance(&mut self, count: usize) {
        self.0 = self.0.between(intrinsic::min(count, self.0.len()), self.0.len());
    }
}

/// Parts of one size, each `stride` after the one before.
#[derive(Clone)]
pub struct Pieces<T, R> {
    items: &[T],
    size: usize,
    stride: usize,
    left: Range<usize>,
}

impl<T, R> Pieces<T, R> {
    pub fn remainder(&self) -> &[T] {
        self.items.between(self.items.len() - self.items.len() % self.size, self.items.len())
    }

    pub fn into_remainder(self) -> &mut [T] {
        self.remainder()
    }

    fn piece(&self, number: usize) -> R {
        intrinsic::reborrow(intrinsic::subslice(
            self.items,
            intrinsic::wrapping_mul(number, self.stride),
            self.size,
        ))
    }
}

impl<T, R> Iterator for Pieces<T, R> {
    type Item = R;

    const IS_INDEXED: bool = true;
    const IS_PURE: bool = true;

    fn next(&mut self) -> Option<R> {
        Some(self.piece(self.left.next()?))
    }

    fn next_back(&mut self) -> Option<R> {
        Some(self.piece(self.left.next_back()?))
    }

    fn len(&self) -> usize {
        self.left.len()
    }

    fn at(&self, index: usize) -> R {
        self.piece(self.left.at(index))
    }
}

/// Parts of one size, but for a shorter last one.
#[derive(Clone)]
pub struct Chunks<T, R> {
    items: &[T],
    size: usize,
    left: Range<usize>,
}

impl<T, R> Chunks<T, R> {
    fn piece(&self, number: usize) -> R {
        let start = intrinsic::wrapping_mul(number, self.size);
        let len = intrinsic::min(self.size, intrinsic::wrapping_sub(self.items.len(), start));
        intrinsic::reborrow(intrinsic::subslice(self.items, start, len))
    }
}

impl<T, R> Iterator for Chunks<T, R> {
    type Item = R;

    const IS_INDEXED: bool = true;
    const IS_PURE: bool = true;

    fn next(&mut self) -> Option<R> {
        Some(self.piece(self.left.next()?))
    }

    fn next_back(&mut self) -> Option<R> {
        Some(self.piece(self.left.next_back()?))
    }

    fn len(&self) -> usize {
        self.left.len()
    }

    fn at(&self, index: usize) -> R {
        self.piece(self.left.at(index))
    }
}

#[derive(Clone)]
pub struct Split<T, F> {
    rest: &[T],
    is_separator: F,
    is_done: bool,
}

impl<T, F> Iterator for Split<T, F> {
    type Item = &[T];

    fn next(&mut self) -> Option<&[T]> {
        if self.is_done {
            return None;
        }
        let rest = self.rest;
        let end = rest.iter().position(|item| (self.is_separator)(item));
        match end {
            Some(end) => self.rest = rest.between(end + 1, rest.len()),
            None => self.is_done = true,
        }
        Some(rest.between(0, end.unwrap_or(rest.len())))
    }

    fn next_back(&mut self) -> Option<&[T]> {
        if self.is_done {
            return None;
        }
        let rest = self.rest;
        let before = rest.iter().rposition(|item| (self.is_separator)(item));
        match before {
            Some(before) => self.rest = rest.between(0, before),
            None => self.is_done = true,
        }
        Some(rest.between(before.map_or(0, |before| before + 1), rest.len()))
    }
}

#[derive(Clone)]
pub struct ArrayItems<T, const N: usize> {
    items: [T; N],
    left: Range<usize>,
}

impl<T, const N: usize> Iterator for ArrayItems<T, N> {
    type Item = T;

    const IS_INDEXED: bool = true;
    const IS_PURE: bool = true;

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
}

impl<T, const N: usize> IntoIterator for [T; N] {
    type Item = T;
    type IntoIter = ArrayItems<T, N>;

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

    fn into_iter(self) -> Elements<T, &T> {
        Elements(self)
    }
}

impl<T, const N: usize> IntoIterator for &mut [T; N] {
    type Item = &mut T;
    type IntoIter = Elements<T, &mut T>;

    fn into_iter(self) -> Elements<T, &mut T> {
        Elements(self)
    }
}
