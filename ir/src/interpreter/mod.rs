//! Runs a valid program with every check on.
//!
//! A program is first flattened to instructions over numbered registers. Nothing recurses, so each
//! function has registers of its own, and a thread is just its registers and its position. That
//! lets one host thread run a whole workgroup, pausing each thread at a barrier.

mod atomic_order;
mod constant;
mod fault;
mod flatten;
mod grid;
mod instruction;
mod map;
mod memory;
mod place;
mod race;
mod shape;
mod subgroup;
mod thread;

pub use constant::{ConstantError, evaluate_constant};
pub use fault::{Access, AccessKind, Cause, Fault, Race};
pub use grid::{Launch, Order, launch};
pub use map::Mapper;
pub use memory::Buffer;
pub use shape::{Shape, ThreadId};

/// Takes each printed record, with the index of its item or thread.
pub type Printer<'a> = dyn Fn(usize, crate::RecordId, &[u32]) + 'a;

/// A run was cut short, since its caller no longer wanted it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

/// Steps between two looks at whether a run is cancelled.
const TIME_SLICE: u64 = 1 << 16;
