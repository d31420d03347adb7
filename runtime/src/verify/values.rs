//! Elements in device layout: holding and comparing them.

use super::Tolerance;
use super::show::{Named, SHOWN};
use crate::Result;
use crate::bytes::AlignedBytes;
use crate::element::{BytesMut, Element, Encoder};
use std::ops::Range;
use twinkernel_ir::Leaf;
use twinkernel_ir::interpreter::Buffer;

pub(crate) struct Values {
    bytes: AlignedBytes,
    pub len: usize,
    element_size: usize,
}

impl Values {
    pub fn zeroed(len: usize, element_size: usize) -> Result<Self> {
        Ok(Self {
            bytes: AlignedBytes::zeroed(len.saturating_mul(element_size))?,
            len,
            element_size,
        })
    }

    pub fn of(values: &dyn Encoder) -> Result<Self> {
        let mut encoded = Self::zeroed(values.count(), values.element_size())?;
        values.encode(0..encoded.len, &mut encoded.bytes);
        Ok(encoded)
    }

    /// These parts of `values`, one after the other.
    pub fn of_parts(values: &dyn Encoder, parts: &[Range<usize>]) -> Result<Self> {
        let mut encoded = Self::zeroed(parts.iter().map(Range::len).sum(), values.element_size())?;
        for (position, item) in parts.iter().cloned().flatten().enumerate() {
            values.encode(item..item + 1, encoded.get_mut(position));
        }
        Ok(encoded)
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { bytes: AlignedBytes::copy_of(&self.bytes)?, ..*self })
    }

    /// A copy of the elements at `indices`.
    pub fn select(&self, indices: &[usize]) -> Result<Self> {
        let mut selected = Self::zeroed(indices.len(), self.element_size)?;
        for (to, from) in indices.iter().enumerate() {
            selected.get_mut(to).copy_from_slice(self.get(*from));
        }
        Ok(selected)
    }

    pub fn get(&self, index: usize) -> &[u8] {
        &self.bytes[index * self.element_size..][..self.element_size]
    }

    pub fn get_mut(&mut self, index: usize) -> &mut [u8] {
        &mut self.bytes[index * self.element_size..][..self.element_size]
    }

    pub fn decoder(&mut self) -> BytesMut<'_> {
        BytesMut { bytes: &mut self.bytes, element_size: self.element_size }
    }

    pub fn as_table(&self) -> Buffer<'_> {
        Buffer::Table { bytes: &self.bytes, len: self.len as u32 }
    }

    pub fn as_writable(&mut self) -> Buffer<'_> {
        Buffer::Writable { bytes: &mut self.bytes, len: self.len as u32 }
    }

    /// Leaves only what a Rust value can hold, which an enum's other variants are not part of.
    pub fn normalize<T: Element>(&mut self) {
        for index in 0..self.len {
            T::encode(T::decode(self.get(index)), self.get_mut(index));
        }
    }

    /// The same with no Rust type at hand.
    pub(super) fn in_use(&self, element: Named) -> Result<Self> {
        let mut kept = Self::zeroed(self.len, self.element_size)?;
        (0..self.len).for_each(|index| element.copy_in_use(self.get(index), kept.get_mut(index)));
        Ok(kept)
    }

    pub(super) fn show(&self, element: Named) -> String {
        element.show_all(self.len, &self.bytes)
    }
}

impl Encoder for &Values {
    fn count(&self) -> usize {
        self.len
    }

    fn element_size(&self) -> usize {
        self.element_size
    }

    fn encode(&self, items: Range<usize>, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.bytes[items.start * self.element_size..][..bytes.len()]);
    }
}

/// Compares values of one type.
pub(super) struct Comparer<'a> {
    ty: Named<'a>,
    leaves: Vec<Leaf>,
    tolerance: Tolerance,
}

impl<'a> Comparer<'a> {
    pub fn new(ty: Named<'a>, tolerance: Tolerance) -> Self {
        Self { ty, leaves: ty.ty.leaves(), tolerance }
    }

    /// The first scalar that is too far off.
    pub fn difference(&self, expected: &[u8], actual: &[u8]) -> Option<Leaf> {
        let is_off = |leaf: &Leaf| !self.tolerance.accepts(leaf.read(expected), leaf.read(actual));
        if expected == actual { None } else { self.leaves.iter().copied().find(is_off) }
    }

    pub fn agree(&self, expected: &Values, actual: &Values) -> bool {
        (0..expected.len)
            .all(|index| self.difference(expected.get(index), actual.get(index)).is_none())
    }

    /// The path to a difference, such as `.rows[20]`, and both values of what it names.
    pub fn describe(&self, leaf: Leaf, values: [&[u8]; 2]) -> (String, [String; 2]) {
        let is_short = self.leaves.len() <= SHOWN;
        let (path, part, start) =
            if is_short { (String::new(), self.ty, 0) } else { self.ty.find(leaf.offset) };
        (path, values.map(|bytes| part.show(&bytes[start..])))
    }
}
