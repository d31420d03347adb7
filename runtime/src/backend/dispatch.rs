//! One run of a kernel, as a backend is given it.
//!
//! An allocation that a dispatch writes appears in it once. Others may appear several times.

use super::{Console, View};
use crate::element::{Decoder, Encoder};
use crate::{Error, Result, backend::code::KernelCode};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{any::Any, ops::Range};

/// The most items that a backend takes in one dispatch.
pub(crate) const MOST_MAP_ITEMS: usize = 1 << 30;

/// A backend's own compiled kernel.
#[derive(Clone)]
pub(crate) struct Pipeline(Arc<dyn Any + Send + Sync>);

impl Pipeline {
    pub fn new(compiled: impl Any + Send + Sync) -> Self {
        Self(Arc::new(compiled))
    }

    pub fn get<T: Any>(&self) -> Result<&T> {
        self.0.downcast_ref().ok_or_else(|| Error::internal("a kernel of another backend"))
    }
}

/// What maps and grids have in common.
#[derive(Clone, Copy)]
pub(crate) struct Arguments<'a> {
    pub code: &'a KernelCode,
    /// What `prepare` gave for this code and workgroup.
    pub pipeline: &'a Pipeline,
    /// The program's uniforms, laid out as one `Type::Struct` of them all.
    pub uniforms: &'a [u8],
    /// One view for each of the program's memories that is not `Shared`, in order. Each is within
    /// `slice_bytes` and has at most `u32::MAX` elements.
    pub memories: &'a [View],
    /// If it is set, nobody wants the results, and the backend may skip or cut the work short.
    pub cancellation: &'a Cancellation,
}

pub(crate) struct MapDispatch<'a> {
    pub arguments: Arguments<'a>,
    /// One for each item parameter.
    pub sources: &'a [Source],
    /// Its `len`, from 1 to [`MOST_MAP_ITEMS`], is the number of items. After a fault its contents may be anything.
    pub output: &'a View,
}

#[derive(Clone)]
pub(crate) enum Source {
    /// As long as the output.
    Buffer(View),
    /// Item `i` is the low bits of `start + i`, wrapping, as the parameter's integer type.
    Range { start: u64 },
    /// The old value of the output, which has the parameter's type.
    InPlace,
}

/// A map over the caller's own memory.
pub(crate) struct InPlaceMap<'a> {
    pub arguments: Arguments<'a>,
    /// One for each item parameter.
    pub columns: &'a [Box<dyn Encoder + 'a>],
    /// Those of the columns, which go to the same items of `outputs`.
    pub items: Range<usize>,
    pub outputs: &'a mut dyn Decoder,
    pub console: &'a Console,
}

/// A launch of a shader that this crate did not generate.
#[cfg(feature = "gpu")]
pub(crate) struct ShaderDispatch<'a> {
    pub name: &'a str,
    /// What `prepare_shader` gave.
    pub pipeline: &'a Pipeline,
    pub grid: Grid,
    pub blocks: &'a [Vec<u8>],
    /// A name and a view for each [`Resource::Buffer`], in order.
    pub buffers: Vec<(&'a str, View)>,
}

/// A shader's binding of group 0, which needs at least `size` bytes.
#[cfg(feature = "gpu")]
#[derive(Clone, Copy)]
pub(crate) enum Resource {
    /// Values, which travel with the batch.
    Block {
        block: usize,
        size: usize,
        is_uniform: bool,
    },
    Buffer {
        size: usize,
        is_written: bool,
    },
}

/// A launch of a user's CUDA, PTX or OpenCL.
#[cfg(feature = "__native")]
pub(crate) struct NativeDispatch<'a> {
    pub name: &'a str,
    /// What `prepare_native` gave.
    pub pipeline: &'a Pipeline,
    /// Its dynamic shared memory counts bytes.
    pub grid: Grid,
    /// If not, the grid's workgroup is only a proposal.
    pub has_local_size: bool,
    /// One for each parameter.
    pub arguments: Vec<Given>,
}

#[cfg(feature = "__native")]
pub(crate) enum Given {
    Value(Vec<u8>),
    /// With the parameter's name.
    Buffer(String, View),
    /// The dynamic shared memory.
    Shared,
}

pub(crate) struct GridDispatch<'a> {
    pub arguments: Arguments<'a>,
    pub grid: Grid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    /// The requested threads along each axis: none is 0, and the product fits a `u32`. The
    /// backend pads to whole workgroups if the program has a barrier or a subgroup operation.
    pub size: [u32; 3],
    pub workgroup: Workgroup,
}

impl Grid {
    pub fn threads(&self) -> usize {
        self.size.iter().product::<u32>() as usize
    }

    pub fn group_count(&self) -> [u32; 3] {
        std::array::from_fn(|axis| self.size[axis].div_ceil(self.workgroup.size[axis]))
    }
}

/// The shape of a workgroup, within the device's limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Workgroup {
    pub size: [u32; 3],
    /// Elements in the `Shared { len: None }` memory. It may be 0, and is if there is none.
    pub dynamic_shared_len: u32,
}

/// Tells running work that its task is gone. The default is never cancelled.
#[derive(Clone, Default)]
pub(crate) struct Cancellation {
    flag: Option<Arc<AtomicBool>>,
    deadline: Option<Instant>,
}

impl Cancellation {
    pub fn cancellable() -> Self {
        Self { flag: Some(Arc::default()), deadline: None }
    }

    /// It cancels itself.
    pub fn after(time: Duration) -> Self {
        Self { flag: None, deadline: Some(Instant::now() + time) }
    }

    pub fn cancel(&self) {
        if let Some(flag) = &self.flag {
            flag.store(true, Relaxed);
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.flag.as_ref().is_some_and(|flag| flag.load(Relaxed))
            || self.deadline.is_some_and(|deadline| Instant::now() > deadline)
    }
}
