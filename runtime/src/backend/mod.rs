//! The one interface between the runtime and a device, in bytes.
//!
//! A backend is an ordered queue. **No method waits for the device unless it says so**, so
//! tasks can call the others on an executor's thread. Any thread may
//! call any method, and work runs in the order of the calls. The one exception is a write on the host
//! that finds no memory for its copy on write, and waits for the queue before it gives up.
//!
//! | The runtime | The backend |
//! |---|---|
//! | checks lengths, contexts, local sizes and [`DeviceLimits`](crate::DeviceLimits) | checks its own features and binding counts, in `supports` |
//! | never passes an empty transfer, map or grid | copes with empty slices, and with zero-sized elements in dispatches |
//! | cuts transfers and batches into pieces of [`Backend::transfer_bytes`], and encodes and decodes them on several threads | keeps its staging memory for reuse |
//! | bounds the queue, by flushing every few hundred calls or few transfers and waiting for an earlier ticket | frees what finished work held, at the latest when its ticket is reported |
//! | chooses the local size, and caches what `prepare` gives | splits work at its limits of size and time, and starts it with no further call |
//! | prints, on the thread that waits | hands what a kernel printed to its slot, as a [`Log`] |
//! | passes faults on from buffer to buffer | copes with views at any element, and leaves the bytes around a view alone |
//!
//! Methods with a default are abilities that only some devices have. A new kind of device overrides
//! those that it has, and the runtime needs no change.
//!
//! Buffers hold the device layout of [`twinkernel_ir::Type`] on every backend.

pub(crate) mod code;
pub(crate) mod cpu;
#[cfg(feature = "cuda")]
pub(crate) mod cuda;
mod dispatch;
pub(crate) mod embedded;
#[cfg(feature = "__native")]
pub(crate) mod foreign;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;
pub(crate) mod host;
mod memory;
mod messages;
mod meter;
mod metered;
#[cfg(feature = "__native")]
pub(crate) mod native;
#[cfg(feature = "opencl")]
pub(crate) mod opencl;
mod outcome;
mod pace;
mod profile;
pub(crate) mod reference;
#[cfg(feature = "__scheduling")]
mod scheduling;

pub(crate) use dispatch::{
    Arguments, Cancellation, Grid, GridDispatch, InPlaceMap, MOST_MAP_ITEMS, MapDispatch, Pipeline,
    Source, Workgroup,
};
#[cfg(feature = "__native")]
pub(crate) use dispatch::{Given, NativeDispatch};
#[cfg(feature = "gpu")]
pub(crate) use dispatch::{Resource, ShaderDispatch};
pub(crate) use memory::{Allocation, Download, View};
pub(crate) use messages::{Console, Log, Wording};
pub(crate) use meter::{Counters, Meter, Totals};
pub(crate) use metered::Metered;
pub(crate) use outcome::{FaultSlot, Outcome, Unreported};
pub(crate) use pace::Pace;
pub(crate) use profile::Algorithm;

use crate::{ComputeDevice, Error, Result, device::SharedStatus};
use code::KernelCode;
use std::sync::Arc;
use std::task::{Poll, Waker};

/// A point in a backend's queue. Later points are greater or equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ticket(pub u64);

/// The devices of one API, of which there is at least one, or else what is missing.
pub(crate) type Discovery = Result<Vec<Box<dyn Provider>>, String>;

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

    /// What all work ends in once the device is lost.
    fn cause_of_loss(&self) -> Error {
        Error::DeviceLost
    }

    /// Whether it computes on the host's own memory, so that data gains nothing by staying in it.
    fn shares_memory(&self) -> bool {
        false
    }

    /// Runs a map now, outside the queue, and waits for it. Only if it shares memory.
    fn map_in_place(&self, _map: InPlaceMap<'_>) -> Result<()> {
        Err(lacking(self.device(), "map in place"))
    }

    /// Whether the algorithms should be routines here, and not kernels.
    fn prefers_routines(&self) -> bool {
        false
    }

    /// Queues a routine, as [`map`](Self::map) does. Only if it prefers them.
    fn run_routine(&self, _routine: host::Routine, _slot: FaultSlot) -> Result<()> {
        Err(lacking(self.device(), "run routines"))
    }

    /// Compiles a user's shader, and may block meanwhile. `module` has one entry point, whose
    /// `resources` are numbered from 0.
    #[cfg(feature = "gpu")]
    fn prepare_shader(
        &self,
        name: &str,
        _module: naga::Module,
        _resources: Vec<Resource>,
    ) -> Result<Pipeline> {
        Err(Error::Unsupported(format!(
            "`{name}` is a shader, which {} cannot run: use `ComputeContext::gpu()`, or write the \
             kernel in Rust",
            self.device()
        )))
    }

    /// Queues a shader, as [`map`](Self::map) does.
    #[cfg(feature = "gpu")]
    fn launch_shader(&self, _dispatch: ShaderDispatch<'_>, _slot: FaultSlot) -> Result<()> {
        Err(lacking(self.device(), "launch shaders"))
    }

    /// Compiles a user's CUDA, PTX or OpenCL, and may block meanwhile.
    #[cfg(feature = "__native")]
    fn prepare_native(
        &self,
        text: &foreign::Text<'_>,
    ) -> Result<foreign::Compiled, foreign::Refusal> {
        Err(text.misplaced(self.device()).into())
    }

    /// Queues such a kernel, as [`map`](Self::map) does. Nothing checks its accesses.
    #[cfg(feature = "__native")]
    fn launch_native(&self, _dispatch: NativeDispatch<'_>, _slot: FaultSlot) -> Result<()> {
        Err(lacking(self.device(), "launch native kernels"))
    }

    /// The handles that an application shares.
    #[cfg(feature = "wgpu-31")]
    fn wgpu_device(&self) -> Result<(&wgpu::Device, &wgpu::Queue)> {
        Err(Error::Unsupported(format!("{} is not a wgpu device", self.device())))
    }

    /// Takes an application's buffer, and may wait for queued work that still holds it.
    #[cfg(feature = "wgpu-31")]
    fn wrap_wgpu_buffer(&self, _buffer: &wgpu::Buffer) -> Result<Allocation> {
        self.wgpu_device().and(Err(lacking(self.device(), "wrap buffers")))
    }

    /// Waits until what an application submits next comes after all that is queued now.
    #[cfg(feature = "wgpu-31")]
    fn hand_over(&self) -> Result<()> {
        self.wait(self.flush()?)
    }
}

/// The runtime asked for an ability that the backend never offered.
fn lacking(device: &ComputeDevice, ability: &str) -> Error {
    Error::internal(format!("{device} was asked to {ability}"))
}
