//! Arrays. Most of their methods are those of slices.

fn array_from_fn<T, const N: usize, F: FnMut(usize) -> T>(make: F) -> [T; N] {
    let mut array: [T; N] = intrinsic::undefined();
    intrinsic::counted(0, N, false, |index| *intrinsic::element(&array, index) = make(index));
    array
}

fn array_repeat<T, const N: usize>(value: T) -> [T; N] {
    array_from_fn(|_| <T as Clone>::clone(&value))
}

impl<T, const N: usize> [T; N] {
    pub fn each_ref(&self) -> [&T; N] {
        array_from_fn(|index| intrinsic::element(self, index))
    }

    pub fn each_mut(&mut self) -> [&mut T; N] {
        intrinsic::reborrow(self.each_ref())
    }

    pub fn map<F: FnMut(T) -> U, U>(self, convert: F) -> [U; N] {
        array_from_fn(|index| convert(*intrinsic::element(&self, index)))
    }

    pub fn as_slice(&self) -> &[T] {
        self
    }

    pub fn as_mut_slice(&mut self) -> &mut [T] {
        self
    }
}

impl<T: Clone, const N: usize> Clone for [T; N] {
    fn clone(&self) -> [T; N] {
        array_from_fn(|index| <T as Clone>::clone(intrinsic::element(self, index)))
    }
}

impl<T, const N: usize> Default for [T; N] {
    fn default() -> [T; N] {
        array_from_fn(|_| Default::default())
    }
}

#[derive(Clone, Copy)]
pub struct TryFromSliceError;

impl<T, const N: usize> TryFrom<&[T]> for &[T; N] {
    type Error = TryFromSliceError;

    fn try_from(items: &[T]) -> Result<&[T; N], TryFromSliceError> {
        if items.len() == N { Ok(items.chunk_at(0)) } else { Err(TryFromSliceError) }
    }
}

impl<T, const N: usize> TryFrom<&mut [T]> for &mut [T; N] {
    type Error = TryFromSliceError;

    fn try_from(items: &mut [T]) -> Result<&mut [T; N], TryFromSliceError> {
        if items.len() == N { Ok(items.chunk_at(0)) } else { Err(TryFromSliceError) }
    }
}

impl<T, const N: usize> TryFrom<&[T]> for [T; N] {
    type Error = TryFromSliceError;

    fn try_from(items: &[T]) -> Result<[T; N], TryFromSliceError> {
        if items.len() == N { Ok(*items.chunk_at(0)) } else { Err(TryFromSliceError) }
    }
}

impl<T, const N: usize> TryFrom<&mut [T]> for [T; N] {
    type Error = TryFromSliceError;

    fn try_from(items: &mut [T]) -> Result<[T; N], TryFromSliceError> {
        <[T; N] as TryFrom<&[T]>>::try_from(items)
    }
}

impl<T> From<(T, T)> for [T; 2] {
    fn from((first, second): (T, T)) -> [T; 2] {
        [first, second]
    }
}

impl<T> From<(T, T, T)> for [T; 3] {
    fn from((first, second, third): (T, T, T)) -> [T; 3] {
        [first, second, third]
    }
}

impl<T> From<[T; 2]> for (T, T) {
    fn from([first, second]: [T; 2]) -> (T, T) {
        (first, second)
    }
}

impl<T> From<[T; 3]> for (T, T, T) {
    fn from([first, second, third]: [T; 3]) -> (T, T, T) {
        (first, second, third)
    }
}

impl<T> From<(T, T, T, T)> for [T; 4] {
    fn from((first, second, third, fourth): (T, T, T, T)) -> [T; 4] {
        [first, second, third, fourth]
    }
}

impl<T> From<[T; 4]> for (T, T, T, T) {
    fn from([first, second, third, fourth]: [T; 4]) -> (T, T, T, T) {
        (first, second, third, fourth)
    }
}
