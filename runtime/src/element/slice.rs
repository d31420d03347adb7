//! Many elements at once, with no conversion where the host's layout is the device's.

use super::Element;
use crate::{Error, Result, fallible, pages};
use std::{alloc, slice};

pub(super) fn as_bytes<T: Element>(values: &[T]) -> Option<&[u8]> {
    // SAFETY: a direct type has no padding, so all of its bytes are initialised.
    T::LAYOUT
        .direct
        .then(|| unsafe { slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) })
}

pub(super) fn as_bytes_mut<T: Element>(values: &mut [T]) -> Option<&mut [u8]> {
    let (start, len) = (values.as_mut_ptr().cast(), size_of_val(values));
    // SAFETY: a direct type has no padding, and any bits are a valid value of it.
    T::LAYOUT.direct.then(|| unsafe { slice::from_raw_parts_mut(start, len) })
}

#[inline]
pub(super) fn encode<T: Element>(values: &[T], bytes: &mut [u8]) {
    match as_bytes(values) {
        Some(own) => bytes.copy_from_slice(own),
        None => encode_each(values.iter().copied(), bytes),
    }
}

#[inline]
pub(super) fn encode_each<T: Element>(values: impl Iterator<Item = T>, bytes: &mut [u8]) {
    for (value, bytes) in values.zip(bytes.chunks_exact_mut(T::LAYOUT.size.max(1))) {
        T::encode(value, bytes);
    }
}

pub(super) fn decode<T: Element>(bytes: &[u8], values: &mut [T]) {
    if let Some(own) = as_bytes_mut(values) {
        return own.copy_from_slice(bytes);
    }
    for (value, bytes) in values.iter_mut().zip(bytes.chunks_exact(T::LAYOUT.size.max(1))) {
        *value = T::decode(bytes);
    }
}

pub(crate) fn encode_to_vec<T: Element>(value: T) -> Vec<u8> {
    let mut bytes = vec![0; T::LAYOUT.size];
    T::encode(value, &mut bytes);
    bytes
}

/// Values to be overwritten. Where it can, it leaves the pages untouched, so that the threads
/// which decode into them share the page faults.
pub fn blank_vec<T: Element>(len: usize) -> Result<Vec<T>> {
    let memory = alloc::Layout::array::<T>(len).map_err(|_| Error::OutOfMemory)?;
    if !T::LAYOUT.zeroable || memory.size() == 0 {
        let mut values = fallible::with_capacity(len)?;
        values.resize(len, T::decode(&vec![0; T::LAYOUT.size]));
        return Ok(values);
    }
    // SAFETY: the size is not zero.
    let start = unsafe { alloc::alloc_zeroed(memory) };
    if start.is_null() {
        return Err(Error::OutOfMemory);
    }
    // SAFETY: the global allocator gave room for exactly `len` values, and zeros are valid ones.
    let mut values = unsafe { Vec::from_raw_parts(start.cast(), len, len) };
    pages::prefer_huge(&mut values);
    Ok(values)
}
