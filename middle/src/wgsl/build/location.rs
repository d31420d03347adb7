//! Where a value is: behind a pointer, or at some byte of an array of words.

use super::Value;
use twinkernel_ir::{ConstantId, MemoryId};

/// An array outside the thread.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Array {
    Item(u32),
    Output,
    Memory(MemoryId),
}

/// Where a value is. Its type is known to the caller.
#[derive(Clone, Copy)]
pub enum Location {
    Pointer(Value),
    Packed(Words, Address),
    /// In something of no size.
    Nowhere,
}

#[derive(Clone, Copy)]
pub enum Words {
    /// A pointer to words that no other thread writes a part of.
    Plain(Value),
    /// A pointer to atomic words, whose other bytes other threads may be writing.
    Atomic(Value),
    /// A pointer to words of workgroup memory, each of which is read between barriers.
    UniformLoads(Value),
    /// The thread's own words in the scratch buffer.
    Scratch,
    Uniforms,
    Constant(ConstantId),
}

/// A byte position: the sum of three parts, so that most shifts are known at build time.
#[derive(Clone, Copy, Default)]
pub struct Address {
    pub words: Option<Value>,
    pub bytes: Option<Value>,
    pub offset: u32,
}

impl Address {
    pub fn plus(self, bytes: u32) -> Self {
        Self { offset: self.offset.wrapping_add(bytes), ..self }
    }

    /// Whether it is known to be at the start of a word.
    pub fn is_on_word(self) -> bool {
        self.bytes.is_none() && self.offset.is_multiple_of(4)
    }

    pub(super) fn is_static(self) -> bool {
        self.words.is_none() && self.bytes.is_none()
    }
}
