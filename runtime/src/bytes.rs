//! Host memory for values in device layout.

use crate::{Error, Result, pages};
use std::ops::{Deref, DerefMut};

/// A cache line, so that no vector load straddles two.
const ALIGN: usize = 64;

/// Bytes that are aligned for any element.
pub(crate) struct AlignedBytes {
    storage: Vec<u8>,
    start: usize,
}

impl AlignedBytes {
    /// The pages of a large allocation are not touched, so the threads that fill it share the cost.
    pub fn zeroed(len: usize) -> Result<Self> {
        let padded = len.checked_add(ALIGN).ok_or(Error::OutOfMemory)?;
        let storage = bytemuck::try_zeroed_vec(padded).map_err(|()| Error::OutOfMemory)?;
        Ok(Self::within(storage))
    }

    pub fn copy_of(bytes: &[u8]) -> Result<Self> {
        let mut copy = Self::zeroed(bytes.len())?;
        copy.copy_from_slice(bytes);
        Ok(copy)
    }

    fn within(mut storage: Vec<u8>) -> Self {
        pages::prefer_huge(&mut storage);
        let start = storage.as_ptr().addr().wrapping_neg() % ALIGN;
        storage.truncate(storage.len() - ALIGN + start);
        Self { storage, start }
    }
}

impl Deref for AlignedBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.storage[self.start..]
    }
}

impl DerefMut for AlignedBytes {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.storage[self.start..]
    }
}

/// Compiles `body` once for each usual size of an element, so that its copies become moves.
#[inline(always)]
pub(crate) fn with_known_size<T>(size: usize, body: impl FnOnce(usize) -> T) -> T {
    match size {
        1 => body(1),
        2 => body(2),
        4 => body(4),
        8 => body(8),
        12 => body(12),
        16 => body(16),
        24 => body(24),
        32 => body(32),
        _ => body(size),
    }
}
