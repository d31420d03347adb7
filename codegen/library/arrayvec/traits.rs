//! The traits of `ArrayVec`.

impl<T, const CAP: usize> Deref for ArrayVec<T, CAP> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.as_slice()
    }
}

impl<T, const CAP: usize> DerefMut for ArrayVec<T, CAP> {
    fn deref_mut(&mut self) -> &mut [T] {
        self.as_mut_slice()
    }
}

impl<T, const CAP: usize> AsRef<[T]> for ArrayVec<T, CAP> {
    fn as_ref(&self) -> &[T] {
        self.as_slice()
    }
}

impl<T, const CAP: usize> AsMut<[T]> for ArrayVec<T, CAP> {
    fn as_mut(&mut self) -> &mut [T] {
        self.as_mut_slice()
    }
}

impl<T, const CAP: usize> Borrow<[T]> for ArrayVec<T, CAP> {
    fn borrow(&self) -> &[T] {
        self.as_slice()
    }
}

impl<T, const CAP: usize> BorrowMut<[T]> for ArrayVec<T, CAP> {
    fn borrow_mut(&mut self) -> &mut [T] {
        self.as_mut_slice()
    }
}

impl<T, const CAP: usize> Default for ArrayVec<T, CAP> {
    fn default() -> ArrayVec<T, CAP> {
        Self::new()
    }
}

impl<T: Clone, const CAP: usize> Clone for ArrayVec<T, CAP> {
    fn clone(&self) -> ArrayVec<T, CAP> {
        let mut copy = Self::new();
        self.as_slice().iter().for_each(|element| copy.append(<T as Clone>::clone(element)));
        copy
    }
}

impl<T, const CAP: usize> From<[T; CAP]> for ArrayVec<T, CAP> {
    fn from(items: [T; CAP]) -> ArrayVec<T, CAP> {
        ArrayVec { items, len: CAP as u32 }
    }
}

impl<T, const CAP: usize> TryFrom<&[T]> for ArrayVec<T, CAP> {
    type Error = CapacityError<()>;

    fn try_from(items: &[T]) -> Result<ArrayVec<T, CAP>, CapacityError<()>> {
        if items.len() > CAP {
            Err(CapacityError::new(()))
        } else {
            Ok(items.iter().cloned().collect())
        }
    }
}

impl<T, const CAP: usize> Extend<T> for ArrayVec<T, CAP> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        let items = I::into_iter(items);
        let append = |element: T| {
            assert!(!self.is_full(), "ArrayVec: capacity exceeded in extend/from_iter");
            self.append(element);
        };
        if intrinsic::has_overrides::<I>() {
            drive_by_next(items, append)
        } else {
            items.drive(false, append)
        }
    }
}

impl<T, const CAP: usize> FromIterator<T> for ArrayVec<T, CAP> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> ArrayVec<T, CAP> {
        let mut all = Self::new();
        <Self as Extend<T>>::extend(&mut all, items);
        all
    }
}

impl<T, const CAP: usize> IntoIterator for ArrayVec<T, CAP> {
    type Item = T;
    type IntoIter = ArrayVecItems<T, CAP>;

    fn into_iter(self) -> ArrayVecItems<T, CAP> {
        ArrayVecItems(ArrayItems { items: self.items, left: 0..self.len() })
    }
}

impl<T, const CAP: usize> IntoIterator for &ArrayVec<T, CAP> {
    type Item = &T;
    type IntoIter = Elements<T, &T>;

    fn into_iter(self) -> Elements<T, &T> {
        Elements(self.as_slice())
    }
}

impl<T, const CAP: usize> IntoIterator for &mut ArrayVec<T, CAP> {
    type Item = &mut T;
    type IntoIter = Elements<T, &mut T>;

    fn into_iter(self) -> Elements<T, &mut T> {
        Elements(self.as_slice())
    }
}

impl<T, const CAP: usize> PartialEq<ArrayVec<T, CAP>> for ArrayVec<T, CAP> {
    fn eq(&self, other: &ArrayVec<T, CAP>) -> bool {
        self.as_slice() == other.as_slice()
    }
}

impl<T, const CAP: usize> PartialEq<[T]> for ArrayVec<T, CAP> {
    fn eq(&self, other: &[T]) -> bool {
        self.as_slice() == other
    }
}

impl<T, const CAP: usize> PartialOrd<ArrayVec<T, CAP>> for ArrayVec<T, CAP> {
    fn partial_cmp(&self, other: &ArrayVec<T, CAP>) -> Option<Ordering> {
        <[T] as PartialOrd<[T]>>::partial_cmp(self, other)
    }
}

impl<T, const CAP: usize> Ord for ArrayVec<T, CAP> {
    fn cmp(&self, other: &ArrayVec<T, CAP>) -> Ordering {
        <[T] as Ord>::cmp(self, other)
    }
}

impl<T, const CAP: usize> Hash for ArrayVec<T, CAP> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        <[T] as Hash>::hash(self, state);
    }
}
