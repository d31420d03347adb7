//! The parts of a slice. A `&mut` is the same as a `&` once rustc has checked the program.

impl<T> [T] {
    pub fn len(&self) -> usize {
        intrinsic::len(self)
    }

    pub fn as_array<const N: usize>(&self) -> Option<&[T; N]> {
        if self.len() == N { Some(self.chunk_at(0)) } else { None }
    }

    pub fn split_last_chunk<const N: usize>(&self) -> Option<(&[T], &[T; N])> {
        let last = self.last_chunk()?;
        Some((self.between(0, self.len() - N), last))
    }

    pub fn as_mut_array<const N: usize>(&mut self) -> Option<&mut [T; N]> {
        intrinsic::reborrow(self.as_array::<N>())
    }

    pub fn split_last_chunk_mut<const N: usize>(&mut self) -> Option<(&mut [T], &mut [T; N])> {
        intrinsic::reborrow(self.split_last_chunk::<N>())
    }

    pub fn as_chunks<const N: usize>(&self) -> (&[[T; N]], &[T]) {
        assert!(N != 0, "chunk size must be non-zero");
        let count = self.len() / N;
        (intrinsic::as_rows(self, count as u32), self.between(count * N, self.len()))
    }

    pub fn as_chunks_mut<const N: usize>(&mut self) -> (&mut [[T; N]], &mut [T]) {
        intrinsic::reborrow(self.as_chunks::<N>())
    }

    pub fn as_rchunks<const N: usize>(&self) -> (&[T], &[[T; N]]) {
        assert!(N != 0, "chunk size must be non-zero");
        let (rest, whole) = self.split_at(self.len() % N);
        (rest, whole.as_chunks().0)
    }

    pub fn as_rchunks_mut<const N: usize>(&mut self) -> (&mut [T], &mut [[T; N]]) {
        intrinsic::reborrow(self.as_rchunks::<N>())
    }

    pub fn is_empty(&self) -> bool {
        intrinsic::len(self) == 0
    }

    pub fn first(&self) -> Option<&T> {
        if let [first, ..] = self { Some(first) } else { None }
    }

    pub fn first_mut(&mut self) -> Option<&mut T> {
        intrinsic::reborrow(self.first())
    }

    pub fn last(&self) -> Option<&T> {
        if let [.., last] = self { Some(last) } else { None }
    }

    pub fn last_mut(&mut self) -> Option<&mut T> {
        intrinsic::reborrow(self.last())
    }

    pub fn split_first(&self) -> Option<(&T, &[T])> {
        if let [first, rest @ ..] = self { Some((first, rest)) } else { None }
    }

    pub fn split_first_mut(&mut self) -> Option<(&mut T, &mut [T])> {
        intrinsic::reborrow(self.split_first())
    }

    pub fn split_last(&self) -> Option<(&T, &[T])> {
        if let [rest @ .., last] = self { Some((last, rest)) } else { None }
    }

    pub fn split_last_mut(&mut self) -> Option<(&mut T, &mut [T])> {
        intrinsic::reborrow(self.split_last())
    }

    pub fn split_at(&self, middle: usize) -> (&[T], &[T]) {
        assert!(middle <= self.len(), "mid > len");
        (self.between(0, middle), self.between(middle, self.len()))
    }

    pub fn split_at_mut(&mut self, middle: usize) -> (&mut [T], &mut [T]) {
        intrinsic::reborrow(self.split_at(middle))
    }

    pub fn split_at_checked(&self, middle: usize) -> Option<(&[T], &[T])> {
        if middle <= self.len() { Some(self.split_at(middle)) } else { None }
    }

    pub fn split_at_mut_checked(&mut self, middle: usize) -> Option<(&mut [T], &mut [T])> {
        intrinsic::reborrow(self.split_at_checked(middle))
    }

    pub fn first_chunk<const N: usize>(&self) -> Option<&[T; N]> {
        if self.len() >= N { Some(self.chunk_at(0)) } else { None }
    }

    pub fn first_chunk_mut<const N: usize>(&mut self) -> Option<&mut [T; N]> {
        intrinsic::reborrow(self.first_chunk::<N>())
    }

    pub fn last_chunk<const N: usize>(&self) -> Option<&[T; N]> {
        if self.len() >= N { Some(self.chunk_at(self.len() - N)) } else { None }
    }

    pub fn last_chunk_mut<const N: usize>(&mut self) -> Option<&mut [T; N]> {
        intrinsic::reborrow(self.last_chunk::<N>())
    }

    pub fn split_first_chunk<const N: usize>(&self) -> Option<(&[T; N], &[T])> {
        Some((self.first_chunk()?, self.between(N, self.len())))
    }

    pub fn split_first_chunk_mut<const N: usize>(&mut self) -> Option<(&mut [T; N], &mut [T])> {
        intrinsic::reborrow(self.split_first_chunk::<N>())
    }
}

impl<T> Default for &[T] {
    fn default() -> &[T] {
        &[]
    }
}

fn slice_from_ref<T>(item: &T) -> &[T] {
    intrinsic::as_only_element(item)
}

fn slice_from_mut<T>(item: &mut T) -> &mut [T] {
    intrinsic::reborrow(slice_from_ref(item))
}

fn array_from_ref<T>(item: &T) -> &[T; 1] {
    intrinsic::reborrow(slice_from_ref(item))
}

fn array_from_mut<T>(item: &mut T) -> &mut [T; 1] {
    intrinsic::reborrow(slice_from_ref(item))
}

impl<T, const N: usize> [[T; N]] {
    pub fn as_flattened(&self) -> &[T] {
        intrinsic::flatten(self, N)
    }

    pub fn as_flattened_mut(&mut self) -> &mut [T] {
        intrinsic::reborrow(self.as_flattened())
    }
}
