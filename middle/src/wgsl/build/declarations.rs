//! What the module remembers of the things that it has declared.

use naga::{GlobalVariable, Handle};

pub type Global = Handle<GlobalVariable>;

/// An array outside the thread.
#[derive(Clone, Copy)]
pub struct Declared {
    pub(super) global: Global,
    pub(super) packing: Packing,
    /// The bytes in each element of the variable.
    pub(super) slot_size: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Packing {
    /// An array of the element's own type.
    Native,
    Words,
    AtomicWords,
}

/// A constant aggregate.
pub struct Stored {
    /// The device layout, padded to whole words.
    pub(super) bytes: Vec<u8>,
    pub(super) home: Option<Home>,
}

#[derive(Clone, Copy)]
pub(super) enum Home {
    Text(Global),
    Buffer { first_word: u32 },
}

/// What only the entry point is told.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Builtin {
    LocalId,
    LocalIndex,
    GroupId,
    SubgroupSize,
    SubgroupLane,
}

/// A function of the module.
#[derive(Clone)]
pub struct Callee {
    pub(super) handle: Handle<naga::Function>,
    /// Its last arguments.
    pub(super) builtins: Vec<Builtin>,
}
