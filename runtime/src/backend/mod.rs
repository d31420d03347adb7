//! The one interface between the runtime and a device, in bytes.
//!
//! A backend is an ordered queue. **No method but [`Backend::wait`] and [`Backend::prepare`] ever
//! waits for the device**, so tasks can call the others on an executor's thread. Any thread may
//! call any method, and work runs in the order of the calls.
//!
//! | The runtime | The backend |
//! |---|---|
//! | checks lengths, contexts, local sizes and [`DeviceLimits`](crate::DeviceLimits) | checks its own features and binding counts, in `supports` |
//! | never passes an empty transfer, map or grid | copes with empty slices, and with zero-sized elements in dispatches |
//! | cuts transfers and batches into pieces of [`Backend::transfer_bytes`], and encodes and decodes them on several threads | keeps its staging memory for reuse |
//! | bounds the queue, by flushing every few hundred calls or few transfers and waiting for an earlier ticket | frees what finished work held, at the latest when its ticket is reported |
//! | chooses the local size, and caches what `prepare` gives | splits work at its limits of size and time, and starts it with no further call |
//! | passes faults on from buffer to buffer | copes with views at any element, and leaves the bytes around a view alone |
//!
//! Buffers hold the device layout of [`twinkernel_ir::Type`] on every backend.

pub(crate) mod code;
pub(crate) mod cpu;
mod dispatch;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;
pub(crate) mod host;
mod memory;
mod meter;
mod metered;
mod outcome;
pub(crate) mod reference;

pub(crate) use dispatch::{
    Arguments, Cancellation, Grid, GridDispatch, MOST_MAP_ITEMS, MapDispatch, Pipeline, Source,
    Workgroup,
};
pub(crate) use memory::{Allocation, Download, View};
pub(crate) use meter::{Counters, Meter, Totals};
pub(crate) use metered::Metered;
pub(crate) use outcome::{FaultSlot, Outcome, Unreported};

use crate::{ComputeDevice, Error, Result, device::SharedStatus};
use code::KernelCode;
use std::sync::Arc;
use std::task::{Poll, Waker};

/// A point in a backend's queue. Later points are greater or equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ticket(pub u64);

/// A device that contexts can be opened on.
pub(crate) trait Provider: Send + Sync {
    fn describe(&self) -> ComputeDevice;

    /// It keeps `listed` up to date with what it learns of the device, until `close`.
    fn open(&self, meter: &Arc<Meter>, listed: &SharedStatus) -> Result<Arc<dyn Backend>>;

    /// Makes later contexts share nothing with earlier ones.
    fn close(&self);

    /// The same device, sharing nothing with this.
    fn apart(&self) -> Box<dyn Provider>;
}

/// One context's queue on a device. Once the device is lost, everything gives `DeviceLost`.
///
/// Queued work keeps what it uses alive, and dropping the backend must not wait for it.
pub(crate) trait Backend: Send + Sync {
    fn device(&self) -> &ComputeDevice;

    /// The most bytes in one upload or download, unless a single element is larger.
    fn transfer_bytes(&self) -> usize;

    /// Zeroed memory of any size from 0 to the limit, or `OutOfMemory`.
    fn allocate(&self, bytes: usize) -> Result<Allocation>;

    /// Calls `encode` once, before it returns, with staging memory of `to.byte_len()` bytes at
    /// any alignment, and queues its copy. `encode` only writes, and may take milliseconds, so
    /// hold no lock around it.
    fn upload(&self, to: &View, encode: &mut dyn FnMut(&mut [u8])) -> Result<()>;

    /// Queues a copy to staging memory, which can be read once a later ticket is reached.
    fn download(&self, from: &View) -> Result<Box<dyn Download>>;

    /// Sets every element of `to`.
    fn fill(&self, to: &View, element: &[u8]) -> Result<()>;

    /// The views have the same size and different allocations.
    fn copy(&self, from: &View, to: &View) -> Result<()>;

    /// Copies the field at byte `offset` of each element of `from` to the elements of `to`, which
    /// is as long and in another allocation. Both fit one transfer. A host backend is never asked.
    fn copy_field(&self, _from: &View, _offset: usize, _to: &View) -> Result<()> {
        Err(Error::Unsupported(format!("{} cannot copy fields", self.device())))
    }

    /// `Unsupported`, with a reason in the user's terms, if this device can never run the kernel.
    /// It compiles nothing.
    fn supports(&self, code: &KernelCode) -> Result<()>;

    /// Compiles a supported kernel, and may block meanwhile. Only a grid kernel has a workgroup.
    fn prepare(&self, code: &KernelCode, workgroup: Option<Workgroup>) -> Result<Pipeline>;

    /// Queues a map. After an error nothing was queued, and the slot is just dropped.
    fn map(&self, dispatch: &MapDispatch<'_>, slot: FaultSlot) -> Result<()>;

    /// Queues a grid, as [`map`](Self::map) does.
    fn launch(&self, dispatch: &GridDispatch<'_>, slot: FaultSlot) -> Result<()>;

    /// Starts all that is queued. When the ticket is reached, that work is done, its slots are
    /// resolved and its downloads can be read.
    fn flush(&self) -> Result<Ticket>;

    /// Whether a ticket is reached. If not, `waker` is woken when it is, with no further call
    /// needed. A ticket can be asked about any number of times, by several threads.
    fn poll(&self, ticket: Ticket, waker: &Waker) -> Poll<Result<()>>;

    /// Blocks until a ticket is reached, if possible with no hand-off to another thread.
    fn wait(&self, ticket: Ticket) -> Result<()>;

    /// Marks the device as lost, ends all waits, and drops the work that has not started.
    fn lose(&self);

    /// The backend itself, if it can work on the caller's memory with no transfer.
    fn as_host(&self) -> Option<&host::HostBackend> {
        None
    }

    /// The backend itself, if it runs shaders.
    #[cfg(feature = "gpu")]
    fn as_gpu(&self) -> Option<&gpu::GpuContext> {
        None
    }
}
