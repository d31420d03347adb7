//! Windows and chunks of a slice. `R` is the kind of reference that an iterator gives.

impl<T> [T] {
    pub fn windows(&self, size: usize) -> Pieces<T, &[T], Whole> {
        assert!(size != 0, "window size must be non-zero");
        let count = intrinsic::select(
            size <= self.len(),
            mirrored(intrinsic::wrapping_sub(size, 2), self.len()),
            0,
        );
        Pieces { items: self, size, cut: Whole { stride: 1 }, left: 0..count }
    }

    pub fn chunks_exact(&self, size: usize) -> Pieces<T, &[T], Whole> {
        assert!(size != 0, "chunk size must be non-zero");
        Pieces {
            items: self,
            size,
            cut: Whole { stride: size },
            left: 0..intrinsic::unchecked_div(self.len(), size),
        }
    }

    pub fn chunks_exact_mut(&mut self, size: usize) -> Pieces<T, &mut [T], Whole> {
        intrinsic::reborrow(self.chunks_exact(size))
    }

    pub fn chunks(&self, size: usize) -> Pieces<T, &[T], Ragged> {
        assert!(size != 0, "chunk size must be non-zero");
        Pieces {
            items: self,
            size,
            cut: Ragged { is_from_end: false },
            left: 0..self.len().div_ceil(size),
        }
    }

    pub fn chunks_mut(&mut self, size: usize) -> Pieces<T, &mut [T], Ragged> {
        intrinsic::reborrow(self.chunks(size))
    }

    pub fn rchunks(&self, size: usize) -> Pieces<T, &[T], Ragged> {
        Pieces { cut: Ragged { is_from_end: true }, ..self.chunks(size) }
    }

    pub fn rchunks_mut(&mut self, size: usize) -> Pieces<T, &mut [T], Ragged> {
        intrinsic::reborrow(self.rchunks(size))
    }

    pub fn array_windows<const N: usize>(&self) -> Pieces<T, &[T; N], Whole> {
        intrinsic::reborrow(self.windows(N))
    }
}

#[derive(Clone)]
pub struct Pieces<T, R, C> {
    items: &[T],
    size: usize,
    cut: C,
    /// The numbers of the pieces that it has not given yet.
    left: Range<usize>,
}

/// Pieces of one size, each `stride` after the one before.
#[derive(Clone, Copy)]
struct Whole {
    stride: usize,
}

/// Pieces of one size, but for a shorter last one.
#[derive(Clone, Copy)]
struct Ragged {
    is_from_end: bool,
}

impl<T, R> Pieces<T, R, Whole> {
    pub fn remainder(&self) -> &[T] {
        self.items.between(self.items.len() - self.items.len() % self.size, self.items.len())
    }

    pub fn into_remainder(self) -> &mut [T] {
        self.remainder()
    }

    fn piece(&self, number: usize) -> R {
        intrinsic::reborrow(intrinsic::subslice(
            self.items,
            intrinsic::wrapping_mul(number, self.cut.stride),
            self.size,
        ))
    }
}

impl<T, R> Pieces<T, R, Ragged> {
    fn piece(&self, number: usize) -> R {
        let start = intrinsic::wrapping_mul(number, self.size);
        let len = intrinsic::min(self.size, intrinsic::wrapping_sub(self.items.len(), start));
        let start = if self.cut.is_from_end { self.items.len() - start - len } else { start };
        intrinsic::reborrow(intrinsic::subslice(self.items, start, len))
    }
}

impl<T, R, C> Iterator for Pieces<T, R, C> {
    type Item = R;

    const IS_FUSED: bool = true;
    const IS_INDEXED: bool = true;
    const IS_PURE: bool = true;
    const HAS_TRUSTED_LEN: bool = true;
    const IS_RANDOM_ACCESS: bool = true;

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

    fn advance(&mut self, count: usize) -> usize {
        self.left.advance(count)
    }

    fn advance_back(&mut self, count: usize) -> usize {
        self.left.advance_back(count)
    }
}
