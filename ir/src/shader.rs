//! What a generated shader asks of the code that runs it.

use crate::{Axis, SiteId};
use serde::{Deserialize, Serialize};

/// Threads in a workgroup of a map kernel.
pub const MAP_GROUP_SIZE: u32 = 256;

/// It lists only what the shader uses.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Interface {
    pub is_map: bool,
    pub bindings: Vec<Binding>,
    /// The members of the launch block, each a `u32`.
    pub launch: Vec<LaunchWord>,
    /// The launch block ends with all the uniforms, as an array that the shader indexes.
    pub indexes_uniforms: bool,
    /// The overrides, by id.
    pub settings: Vec<Setting>,
    /// The words of a fault slot. Each ends as the complement of the lowest index that stopped
    /// for this reason, or as 0.
    pub stops: Vec<Stop>,
    /// What lies in front of the fault slot.
    pub messages: MessageArea,
    /// What [`Binding::Constants`] holds.
    pub constants: Vec<u8>,
    /// How many items a thread of a map kernel takes, to own whole words or to overlap loads.
    pub items_per_thread: u32,
    /// The bytes in each variable of workgroup memory, but for the one that a launch sizes.
    pub shared_sizes: Vec<u32>,
    /// What each thread of a dispatch needs of [`Binding::Scratch`].
    pub scratch_bytes: u32,
    /// How deeply a driver may have to nest the control flow.
    pub nesting: u32,
    /// How long it is once a driver has inlined every call.
    pub statements: u32,
    pub needs: Needs,
    /// The buffers whose contents can keep a loop going, by the index of [`Binding::Buffer`].
    pub steering: Vec<u32>,
    /// It holds 64-bit values in pairs of words, which a device that has such types can do better.
    pub has_pairs: bool,
}

/// The words in front of a fault slot, which take printed records and the numbers of a panic. A
/// shader whose slot starts at word 0 has none, and writes no messages.
///
/// The area starts with the *log*, if there is one. Its records lie one after the other, each as
/// its id plus one, the index of its item or thread, and its words.
///
/// The *notes* follow. Many threads may fault at once, and only the lowest one's numbers are wanted.
/// So a thread that finds itself the lowest so far takes a *ticket*, which is higher than all before
/// it. It writes each half of a word below that ticket, by an atomic maximum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MessageArea {
    pub has_log: bool,
    /// The most words in the values of a check.
    pub value_words: u32,
    /// Room for the records of a panic's message.
    pub record_words: u32,
}

impl MessageArea {
    /// In the log: how many words were asked for, and the two halves of the count of lost messages.
    pub const LOG_USED: u32 = 0;
    pub const LOG_LOST: u32 = 1;
    pub const LOG_RECORDS: u32 = 3;
    /// Words for the records of one call.
    pub const LOG_CAPACITY: u32 = 1 << 18;

    /// In the notes: the complement of the lowest index, and how many tickets were taken.
    pub const LOWEST: u32 = 0;
    pub const TICKETS: u32 = 1;
    /// Where the halves start: of the stop's code, of the values, and then of the records.
    pub const HALVES: u32 = 2;
    pub const TICKET_SHIFT: u32 = 16;

    pub fn has_notes(self) -> bool {
        self.value_words + self.record_words > 0
    }

    pub fn log_words(self) -> u32 {
        if self.has_log { Self::LOG_RECORDS + Self::LOG_CAPACITY } else { 0 }
    }

    pub fn notes_words(self) -> u32 {
        let halves = 2 * (1 + self.value_words + self.record_words);
        if self.has_notes() { Self::HALVES + halves } else { 0 }
    }

    pub fn words(self) -> u32 {
        self.log_words() + self.notes_words()
    }
}

/// A storage buffer of group 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Binding {
    Launch,
    Faults,
    Constants,
    /// Room for the large variables of all threads of a dispatch, with any contents.
    Scratch,
    /// `index` counts a map kernel's items, then its output, then any kernel's slices.
    Buffer {
        index: u32,
        element_size: u32,
        writable: bool,
    },
}

impl Binding {
    pub fn number(self) -> u32 {
        match self {
            Self::Launch => 0,
            Self::Faults => 1,
            Self::Constants => 2,
            Self::Buffer { index, .. } => 3 + index,
            // The highest that WebGPU's default limits allow.
            Self::Scratch => 999,
        }
    }

    pub fn is_writable(self) -> bool {
        matches!(self, Self::Faults | Self::Scratch | Self::Buffer { writable: true, .. })
    }
}

/// A value that is given with each dispatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum LaunchWord {
    /// A zero that the driver cannot see.
    Zero,
    /// The first word of the fault slot.
    FaultSlot,
    /// A word of the uniforms, which are laid out as one struct.
    Uniform(u32),
    /// Elements in a buffer's view. For a map's output, that is the items of this dispatch.
    Len(u32),
    /// Elements between the start of a buffer's binding and its view.
    Offset(u32),
    /// Threads in each row of a map's dispatch.
    RowThreads,
    /// Items in the earlier dispatches of a map.
    FirstItem,
    /// The low half of a range's first value in this dispatch, for an item.
    RangeLow(u32),
    RangeHigh(u32),
    GlobalSize(Axis),
    GroupCount(Axis),
    /// Where this dispatch starts in a grid that is split.
    FirstGroup(Axis),
    /// The workgroups of this dispatch alone.
    DispatchGroups(Axis),
}

/// A value that is fixed in each pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Setting {
    GroupSize(Axis),
    /// Elements in the dynamic shared memory.
    SharedLen,
    /// The length of the array behind it: enough slots for those elements, and at least one.
    SharedSlots {
        element_size: u32,
        slot_size: u32,
    },
    /// Some [`LaunchWord::Offset`] is not zero.
    HasOffsets,
    /// An item comes from a range.
    IsRange(u32),
    /// An item is the old value of the output.
    IsInPlace(u32),
    /// A thread with several items takes neighbours, whose loads and stores the driver makes one.
    TakesNeighbours,
    /// The driver may end a long loop early.
    CutsLoops,
    /// The driver may confuse the indices of private arrays with the variables that they came from.
    CopiesIndices,
    /// The driver may optimise as if no float were NaN or infinite.
    AssumesFinite,
}

/// Why a thread gave no result. Each kind can be the cause of those after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Stop {
    /// The driver cut a loop short. It has no site if the kernel's own code has no loop.
    Cut(Option<SiteId>),
    Check(SiteId),
    /// A loop was given up, because it might have waited for ever on a thread that has faulted.
    Endless(SiteId),
    /// Any check. The shader reads this word itself, to give up the items after a fault.
    AnyCheck,
}

/// The optional features that a shader uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Needs {
    pub float64: bool,
    pub int64: bool,
    pub atomic64: bool,
    pub subgroups: bool,
}

impl Interface {
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("every part of an interface has a known length")
    }

    /// Reads what [`to_bytes`](Self::to_bytes) of the same version wrote.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }
}
