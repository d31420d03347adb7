//! What a backend that runs on the host's cores supplies.
//!
//! Every slice of bytes here is in device layout and is aligned for its elements. The uniforms are
//! aligned to 8. An empty slice may have any address.

use crate::backend::{Cancellation, Grid, Log, View};
use crate::{ComputeDevice, Result, backend::code::KernelCode};
use std::sync::Mutex;

/// A map kernel has no more items.
pub(crate) const MAX_COLUMNS: usize = 12;

/// Runs kernels, and returns when they are done.
///
/// An error is `Fault` for the lowest item or thread that faulted, or `Cancelled`.
pub(crate) trait Executor: Send + Sync {
    fn device(&self) -> &ComputeDevice;

    /// Whether the algorithms should be plain Rust, and not kernels.
    fn prefers_routines(&self) -> bool {
        false
    }

    /// Runs one piece of a map **on the calling thread**. The caller cuts a map into pieces that
    /// fit the cache and spreads them over the cores, so this must cost little to enter. A
    /// fault's index counts from the start of the piece, and the output may then be anything.
    fn map(&self, job: MapJob<'_>) -> Result<()>;

    /// Runs a whole grid, on as many of rayon's threads as it likes.
    fn launch(&self, job: GridJob<'_>) -> Result<()>;
}

pub(crate) struct MapJob<'a> {
    pub code: &'a KernelCode,
    /// Laid out as one `Type::Struct` of all the program's uniforms.
    pub uniforms: &'a [u8],
    /// One for each of the program's memories. All are [`HostMemory::Table`].
    pub tables: &'a [HostMemory<'a>],
    /// The number of items, at least 1.
    pub len: usize,
    /// One for each item parameter. A range arrives as bytes.
    pub columns: &'a [Column<'a>],
    pub output: &'a mut [u8],
    /// The map is cancelled, or an earlier piece has failed. It is for loops that may never end.
    pub is_unwanted: &'a (dyn Fn() -> bool + Sync),
    /// For a kernel that prints. Its indices count from `first_item` items before the piece.
    pub log: Option<&'a Mutex<Log>>,
    pub first_item: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Column<'a> {
    Bytes(&'a [u8]),
    /// The old contents of the output.
    InPlace,
}

pub(crate) struct GridJob<'a> {
    pub code: &'a KernelCode,
    /// Laid out as one `Type::Struct` of all the program's uniforms.
    pub uniforms: &'a [u8],
    /// One for each of the program's memories that is not `Shared`, in order.
    pub memories: &'a mut [HostMemory<'a>],
    pub grid: Grid,
    /// To be checked between workgroups, and in loops that may never end.
    pub cancellation: &'a Cancellation,
    /// For a kernel that prints.
    pub log: Option<&'a Mutex<Log>>,
}

/// A slice parameter. `len` counts elements, which may be zero-sized.
pub(crate) enum HostMemory<'a> {
    Table { bytes: &'a [u8], len: u32 },
    Writable { bytes: &'a mut [u8], len: u32 },
}

/// Plain Rust over the bytes of some views, in the place of a kernel.
pub(crate) struct Routine {
    pub name: &'static str,
    pub read: Vec<View>,
    /// The first has an element for each item.
    pub written: Vec<View>,
    pub work: Box<RoutineWork>,
}

type RoutineWork = dyn FnOnce(&dyn Executor, &[&[u8]], &mut [&mut [u8]]) -> Result<()> + Send;
