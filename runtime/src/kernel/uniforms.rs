//! The values that are the same for all items or threads.

use crate::Result;
use crate::element::{Element, encode_at, misfit};
use twinkernel_ir::Type;
use twinkernel_middle::compose::UNIFORM_ALIGN;

/// Uniforms laid out as one struct.
#[derive(Clone, Default)]
pub struct Uniforms {
    bytes: Vec<u8>,
    end: usize,
    align: usize,
    slots: Vec<Slot>,
}

#[derive(Clone, Copy)]
struct Slot {
    name: &'static str,
    offset: usize,
    fits: bool,
}

impl Uniforms {
    /// Adds the next uniform.
    #[must_use]
    pub fn with<T: Element>(mut self, name: &'static str, value: T) -> Self {
        let index = self.reserve(name, T::LAYOUT.size, T::LAYOUT.align);
        self.set(index, value);
        self
    }

    /// Adds a template's uniform of this type.
    #[must_use]
    pub(crate) fn with_value(mut self, ty: &Type, bytes: &[u8]) -> Self {
        let index = self.reserve("a value", ty.size() as usize, ty.align() as usize);
        self.bytes[self.slots[index].offset..][..bytes.len()].copy_from_slice(bytes);
        self
    }

    /// Adds whether a template has an initial value, and then that.
    #[must_use]
    pub(crate) fn with_initial(self, ty: &Type, initial: Option<&[u8]>) -> Self {
        self.with("has_initial", initial.is_some()).with_value(ty, initial.unwrap_or_default())
    }

    /// Adds those of the next part of a composed kernel.
    pub(super) fn append(&mut self, part: &Self) {
        let moved = |slot: &Slot| Slot { offset: slot.offset + self.bytes.len(), ..*slot };
        self.slots.extend(part.slots.iter().map(moved));
        self.append_bytes(&part.bytes);
    }

    pub(super) fn append_bytes(&mut self, part: &[u8]) {
        self.bytes.extend(part);
        self.end = self.bytes.len().next_multiple_of(UNIFORM_ALIGN);
        self.bytes.resize(self.end, 0);
    }

    fn reserve(&mut self, name: &'static str, size: usize, align: usize) -> usize {
        let offset = self.end.next_multiple_of(align);
        (self.end, self.align) = (offset + size, self.align.max(align));
        self.bytes.resize(self.end.next_multiple_of(self.align), 0);
        self.slots.push(Slot { name, offset, fits: true });
        self.slots.len() - 1
    }

    pub(super) fn set<T: Element>(&mut self, index: usize, value: T) {
        self.slots[index].fits = T::fits(value);
        encode_at(&mut self.bytes, self.slots[index].offset, value);
    }

    pub(super) fn byte_len(&self) -> usize {
        self.bytes.len()
    }

    /// An error if a value was truncated.
    pub(crate) fn bytes(&self) -> Result<&[u8]> {
        match self.slots.iter().find(|slot| !slot.fits) {
            Some(slot) => Err(misfit(&format!("`{}`", slot.name))),
            None => Ok(&self.bytes),
        }
    }
}
