//! Comparisons of slices and arrays.

impl<T> PartialEq<[T]> for [T] {
    fn eq(&self, other: &[T]) -> bool {
        self.len() == other.len() && self.iter().zip(other).all(|(left, right)| *left == *right)
    }
}

impl<T, const N: usize> PartialEq<[T; N]> for [T; N] {
    fn eq(&self, other: &[T; N]) -> bool {
        <[T] as PartialEq<[T]>>::eq(self, other)
    }
}

impl<T, const N: usize> PartialEq<[T]> for [T; N] {
    fn eq(&self, other: &[T]) -> bool {
        <[T] as PartialEq<[T]>>::eq(self, other)
    }
}

impl<T, const N: usize> PartialEq<[T; N]> for [T] {
    fn eq(&self, other: &[T; N]) -> bool {
        <[T] as PartialEq<[T]>>::eq(self, other)
    }
}

impl<T, const N: usize> PartialEq<&[T]> for [T; N] {
    fn eq(&self, other: &&[T]) -> bool {
        <[T] as PartialEq<[T]>>::eq(self, other)
    }
}

impl<T, const N: usize> PartialEq<[T; N]> for &[T] {
    fn eq(&self, other: &[T; N]) -> bool {
        <[T] as PartialEq<[T]>>::eq(self, other)
    }
}

impl<T, const N: usize> PartialEq<[T; N]> for &mut [T] {
    fn eq(&self, other: &[T; N]) -> bool {
        <[T] as PartialEq<[T]>>::eq(self, other)
    }
}

impl<T> PartialOrd<[T]> for [T] {
    fn partial_cmp(&self, other: &[T]) -> Option<Ordering> {
        for (left, right) in self.iter().zip(other) {
            match PartialOrd::partial_cmp(left, right) {
                Some(Equal) => {}
                unequal => return unequal,
            }
        }
        Some(order_of(self.len(), other.len()))
    }
}

impl<T> Ord for [T] {
    fn cmp(&self, other: &[T]) -> Ordering {
        Iterator::cmp(self.iter(), other)
    }
}

impl<T, const N: usize> PartialOrd<[T; N]> for [T; N] {
    fn partial_cmp(&self, other: &[T; N]) -> Option<Ordering> {
        <[T] as PartialOrd<[T]>>::partial_cmp(self, other)
    }
}

impl<T, const N: usize> Ord for [T; N] {
    fn cmp(&self, other: &[T; N]) -> Ordering {
        <[T] as Ord>::cmp(self, other)
    }
}
