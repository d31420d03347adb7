//! `arrayvec::ArrayVec`, whose own source works on raw pointers.

pub struct ArrayVec<T, const CAP: usize> {
    /// Those from `len` on are never read.
    items: [T; CAP],
    len: u32,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, Ord)]
pub struct CapacityError<T = ()> {
    element: T,
}

impl<T> CapacityError<T> {
    pub fn new(element: T) -> CapacityError<T> {
        CapacityError { element }
    }

    pub fn element(self) -> T {
        self.element
    }

    pub fn simplify(self) -> CapacityError<()> {
        CapacityError { element: () }
    }
}

fn expect_room<T>(outcome: Result<(), CapacityError<T>>) {
    outcome.ok().expect(
        "called `Result::unwrap()` on an `Err` value: CapacityError: insufficient capacity",
    );
}

impl<T, const CAP: usize> ArrayVec<T, CAP> {
    pub fn new() -> ArrayVec<T, CAP> {
        ArrayVec { items: intrinsic::undefined(), len: 0 }
    }

    pub fn new_const() -> ArrayVec<T, CAP> {
        Self::new()
    }

    pub fn len(&self) -> usize {
        self.len as usize
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn capacity(&self) -> usize {
        CAP
    }

    pub fn is_full(&self) -> bool {
        self.len() >= CAP
    }

    pub fn remaining_capacity(&self) -> usize {
        CAP - self.len()
    }

    pub fn as_slice(&self) -> &[T] {
        intrinsic::subslice(&self.items, 0, self.len())
    }

    pub fn as_mut_slice(&mut self) -> &mut [T] {
        intrinsic::reborrow(self.as_slice())
    }

    pub fn push(&mut self, element: T) {
        expect_room(if self.is_full() { Err(CapacityError::new(())) } else { Ok(()) });
        self.append(element);
    }

    pub fn push_unchecked(&mut self, element: T) {
        self.push(element);
    }

    pub fn try_push(&mut self, element: T) -> Result<(), CapacityError<T>> {
        if self.is_full() { Err(CapacityError { element }) } else { Ok(self.append(element)) }
    }

    pub fn insert(&mut self, index: usize, element: T) {
        expect_room(self.try_insert(index, element));
    }

    pub fn try_insert(&mut self, index: usize, element: T) -> Result<(), CapacityError<T>> {
        assert!(
            index <= self.len(),
            "ArrayVec::try_insert: index is out of bounds"
                => "ArrayVec::try_insert: index {index} is out of bounds in vector of length {}",
            self.len()
        );
        if self.is_full() {
            return Err(CapacityError { element });
        }
        for from in (index..self.len()).rev() {
            *self.slot(from + 1) = *self.slot(from);
        }
        *self.slot(index) = element;
        self.len += 1;
        Ok(())
    }

    pub fn try_extend_from_slice(&mut self, others: &[T]) -> Result<(), CapacityError<()>> {
        if others.len() > self.remaining_capacity() {
            return Err(CapacityError::new(()));
        }
        others.iter().for_each(|other| self.append(*other));
        Ok(())
    }

    pub fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        Some(*self.slot(self.len()))
    }

    pub fn swap_pop(&mut self, index: usize) -> Option<T> {
        let element = *self.as_slice().get(index)?;
        self.len -= 1;
        *self.slot(index) = *self.slot(self.len());
        Some(element)
    }

    pub fn swap_remove(&mut self, index: usize) -> T {
        if let Some(element) = self.swap_pop(index) {
            return element;
        }
        panic!(
            "ArrayVec::swap_remove: index is out of bounds"
                => "ArrayVec::swap_remove: index {index} is out of bounds in vector of length {}",
            self.len()
        )
    }

    pub fn pop_at(&mut self, index: usize) -> Option<T> {
        let element = *self.as_slice().get(index)?;
        self.close_gap(index..index + 1);
        Some(element)
    }

    pub fn remove(&mut self, index: usize) -> T {
        if let Some(element) = self.pop_at(index) {
            return element;
        }
        panic!(
            "ArrayVec::remove: index is out of bounds"
                => "ArrayVec::remove: index {index} is out of bounds in vector of length {}",
            self.len()
        )
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = intrinsic::min(len, self.len()) as u32;
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn retain<F: FnMut(&mut T) -> bool>(&mut self, keep: F) {
        for index in 0..mem_replace(&mut self.len, 0) as usize {
            if keep(self.slot(index)) {
                self.append(*self.slot(index));
            }
        }
    }

    /// The gap closes at once, which the borrow keeps anyone from seeing.
    pub fn drain<R: RangeBounds<usize>>(&mut self, range: R) -> ArrayVecItems<T, CAP> {
        let gap = positions(&range, self.len());
        let mut drained = Self::new();
        self.as_slice()[gap].iter().for_each(|element| drained.append(*element));
        self.close_gap(gap);
        IntoIterator::into_iter(drained)
    }

    pub fn take(&mut self) -> ArrayVec<T, CAP> {
        mem_replace(self, Self::new())
    }

    pub fn into_inner(self) -> Result<[T; CAP], ArrayVec<T, CAP>> {
        if self.is_full() { Ok(self.items) } else { Err(self) }
    }

    fn slot(&self, index: usize) -> &mut T {
        intrinsic::reborrow(intrinsic::element(&self.items, index))
    }

    /// There is room.
    fn append(&mut self, element: T) {
        *self.slot(self.len()) = element;
        self.len += 1;
    }

    fn close_gap(&mut self, gap: Range<usize>) {
        let width = gap.end - gap.start;
        for from in gap.end..self.len() {
            *self.slot(from - width) = *self.slot(from);
        }
        self.len -= width as u32;
    }
}

/// What `into_iter` and `drain` give. Unlike an array's, `core` does not trust its length.
#[derive(Clone)]
pub struct ArrayVecItems<T, const CAP: usize>(ArrayItems<T, CAP>);

impl<T, const CAP: usize> Iterator for ArrayVecItems<T, CAP> {
    type Item = T;

    const IS_INDEXED: bool = true;
    const IS_PURE: bool = true;

    fn next(&mut self) -> Option<T> {
        self.0.next()
    }

    fn next_back(&mut self) -> Option<T> {
        self.0.next_back()
    }

    fn len(&self) -> usize {
        self.0.len()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }

    fn at(&self, index: usize) -> T {
        self.0.at(index)
    }
}
