//! The values that are the same for all items or threads.

use crate::Result;
use crate::element::{Element, encode_at, misfit};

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
