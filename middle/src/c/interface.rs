//! What the writer is told of a device, and what its kernel asks of the code that runs it.

use twinkernel_ir::shader::{LaunchWord, MessageArea, Needs, Stop};

/// Each variable in shared memory starts at a multiple of this, and has a multiple of it.
pub const SHARED_ALIGNMENT: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Cuda,
    OpenCl,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dialect {
    pub language: Language,
    /// If not, `f64` is computed in software.
    pub has_doubles: bool,
    /// The kernel lacks the word of shared memory that tells a fault from those which it causes.
    pub spares_shared_memory: bool,
    /// PoCL takes the first thread's way for all, in code after a barrier that not every path has.
    /// For that, all barriers become jumps to a single one, which is at the end of a loop.
    pub has_one_barrier: bool,
    /// Bounds the workgroup of a grid kernel that fixes none. CUDA shares out its registers by that.
    pub most_threads: Option<u32>,
}

impl Dialect {
    /// For a device of which nothing more is known.
    pub fn of(language: Language) -> Self {
        Self {
            language,
            has_doubles: true,
            spares_shared_memory: false,
            has_one_barrier: false,
            most_threads: None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Interface {
    pub entry_point: String,
    pub parameters: Vec<Parameter>,
    /// As in [`twinkernel_ir::shader::Interface`], like the next three.
    pub stops: Vec<Stop>,
    pub messages: MessageArea,
    pub needs: Needs,
    pub items_per_thread: u32,
    /// Without the memory that a launch sizes.
    pub shared_bytes: u32,
    pub constant_bytes: u64,
    /// At most this much of each thread's variables are arrays and structs.
    pub private_bytes: u64,
}

/// A parameter of the entry point. In OpenCL, a pointer to global memory is followed by a `ulong`
/// with the bytes to skip, since a buffer there has no address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    Word(LaunchWord),
    /// A word that is 1 if this item of a map comes from a range.
    IsRange(u32),
    /// A word with the elements in the dynamic shared memory.
    SharedLen,
    /// Some bytes of the uniforms, by value.
    Uniform {
        offset: u32,
        size: u32,
    },
    /// A pointer to all the uniforms.
    Uniforms,
    /// A pointer to the messages, which the fault slot follows.
    Faults,
    /// A pointer to a view. It counts a map kernel's items, then its output, then the slices. An
    /// empty view needs one readable element all the same.
    Buffer(u32),
    /// The dynamic shared memory, in OpenCL.
    Shared,
}
