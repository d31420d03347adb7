//! What CUDA and OpenCL have in common.

use crate::backend::foreign::{Declared, Refusal, Text};
use crate::{ComputeDevice, Result};
use std::{ptr::NonNull, sync::Arc, time::Duration};
use twinkernel_middle::c::{Interface, Language};

/// A device that discovery has found.
pub struct Found<D: Driver> {
    pub handle: D::Handle,
    pub description: ComputeDevice,
    pub limits: DriverLimits,
}

/// The limits that [`DeviceLimits`](crate::DeviceLimits) does not tell.
pub struct DriverLimits {
    /// Workgroups along each axis of one dispatch.
    pub groups: [u32; 3],
    pub parameter_bytes: usize,
    pub constant_bytes: u64,
    pub thread_private_bytes: u64,
    pub group_private_bytes: u64,
    /// A user's kernel takes a buffer only from a multiple of this many bytes.
    pub buffer_alignment: usize,
    /// Its compiler goes wrong on a kernel with more.
    pub has_one_barrier: bool,
}

/// An open device. Any thread may call any method, and only `wait` and the compilers block.
pub trait Driver: Send + Sync + Sized + 'static {
    const LANGUAGE: Language;

    type Handle: Send + Sync;
    /// Runs its commands in order.
    type Stream: Send + Sync;
    /// Ends a run of a stream's commands.
    type Event: Send + Sync;
    type Memory: Send + Sync;
    /// Host memory that the device copies by itself.
    type Pinned: Send + Sync;
    type Kernel: Send + Sync;

    fn open(handle: &'static Self::Handle) -> Result<Self>;

    fn stream(&self, is_timed: bool) -> Result<Self::Stream>;

    /// At least 1 byte with any contents, for the commands that come after now on `stream`. It is
    /// dropped once no other stream has a command that uses it.
    fn allocate(&self, stream: &Arc<Self::Stream>, bytes: usize) -> Result<Self::Memory>;

    /// The address is that of so many bytes, for as long as the result lives.
    fn pin(&self, bytes: usize) -> Result<(Self::Pinned, NonNull<u8>)>;

    /// Compiles what the C writer made.
    fn compile(&self, source: &str, interface: &Interface) -> Result<Self::Kernel>;

    fn compile_foreign(&self, text: &Text<'_>) -> Result<Reflected<Self>, Refusal>;

    /// In one workgroup of this kernel, which may be fewer than the device allows.
    fn most_threads(kernel: &Self::Kernel) -> u32;

    /// After `OutOfMemory` or `Unsupported` the device still works.
    ///
    /// # Safety
    ///
    /// Each range lies within its memory, and nothing else touches one that is written, or frees
    /// any, until the command has run. A kernel's arguments are those that it declares.
    #[expect(unsafe_code)]
    unsafe fn enqueue(&self, stream: &Self::Stream, command: Command<'_, Self>) -> Result<()>;

    /// Starts the stream's commands, and gives an event for those since the last one.
    fn mark(&self, stream: &Self::Stream) -> Result<Self::Event>;

    /// An error means that a command has failed, or that the device has.
    fn has_ended(&self, event: &Self::Event) -> Result<bool>;

    fn wait(&self, event: &Self::Event) -> Result<()>;

    /// Between two neighbouring events of a timed stream, which have ended.
    fn elapsed(&self, start: &Self::Event, end: &Self::Event) -> Option<Duration>;
}

/// A user's kernel, with what its text declares.
pub struct Reflected<D: Driver> {
    pub kernel: D::Kernel,
    pub parameters: Vec<Declared>,
    pub workgroup_size: Option<[u32; 3]>,
    pub shared_bytes: usize,
}

/// Places are a memory and a byte in it. No `len` is 0.
pub enum Command<'a, D: Driver> {
    Upload {
        from: NonNull<u8>,
        to: (&'a D::Memory, usize),
        len: usize,
    },
    Download {
        from: (&'a D::Memory, usize),
        to: NonNull<u8>,
        len: usize,
    },
    Copy {
        from: (&'a D::Memory, usize),
        to: (&'a D::Memory, usize),
        len: usize,
    },
    Clear {
        to: (&'a D::Memory, usize),
        len: usize,
    },
    /// Has later commands wait for an event of another stream.
    Await(&'a D::Event),
    Launch(Launch<'a, D>),
}

pub struct Launch<'a, D: Driver> {
    pub kernel: &'a D::Kernel,
    pub groups: [u32; 3],
    pub group_size: [u32; 3],
    /// The threads to run, if the driver may choose any workgroup that divides them.
    #[cfg_attr(not(feature = "opencl"), expect(dead_code))]
    pub exact_threads: Option<[u32; 3]>,
    pub shared_bytes: u32,
    pub arguments: Vec<Argument<'a, D>>,
}

pub enum Argument<'a, D: Driver> {
    Word(u32),
    Bytes(&'a [u8]),
    /// A pointer as the C writer declares one.
    Place(&'a D::Memory, usize),
    /// A pointer of a user's kernel, to so many bytes.
    Range {
        memory: &'a D::Memory,
        start: usize,
        #[cfg_attr(not(feature = "opencl"), expect(dead_code))]
        len: usize,
    },
    /// A pointer to the dynamic shared memory, in OpenCL.
    Shared,
}
