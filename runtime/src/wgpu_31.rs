//! Shares a device and buffers with an application's own wgpu 31 code.
//!
//! A context gathers its work into batches. Call [`submit`] or [`borrow`] before you submit commands
//! that must come after that work. Whatever you submitted earlier runs first.

use crate::backend::gpu::{self, GpuBuffer, GpuContext};
use crate::backend::{Meter, View};
use crate::buffer::{History, RawBuffer};
use crate::{AsBuffer, Buffer, ComputeContext, ContextOptions, Error, Plain, Result};
use std::sync::Arc;

pub use wgpu;

/// What kernels can use. Request those that the adapter has, together with its limits.
pub const FEATURES: wgpu::Features = gpu::FEATURES;

/// The usages that a buffer needs to be [wrapped](wrap).
pub const USAGES: wgpu::BufferUsages = gpu::STORAGE;

/// A context on the application's device and its queue.
///
/// The device's error and loss handlers stay yours. A thread of the context polls the device while
/// work runs, so your own callbacks may run there.
///
/// # Errors
///
/// If the device is lost, or lacks the timestamps that profiling needs.
pub fn adopt(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    options: ContextOptions,
) -> Result<ComputeContext> {
    let can_profile = device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
    let meter = Meter::new(options, Arc::default(), can_profile);
    meter.debugging.clone()?;
    let backend = Arc::new(GpuContext::adopt(device.clone(), queue.clone(), &meter)?);
    Ok(ComputeContext::with_backend(backend, meter, None))
}

/// The device and the queue behind a context.
///
/// # Errors
///
/// If the context is not on a GPU.
pub fn device(context: &ComputeContext) -> Result<(&wgpu::Device, &wgpu::Queue)> {
    context.backend().wgpu_device()
}

/// Gives the context's queued work to the queue, so that what you submit next comes after it.
///
/// It waits while work goes to the device in slices, which is when it is long or new. On a software
/// driver it waits for all of it, as a submission would anyway.
///
/// # Errors
///
/// If the context is not on a GPU, or the device is lost.
pub fn submit(context: &ComputeContext) -> Result<()> {
    device(context)?;
    context.backend().hand_over()
}

/// The whole of an application's buffer, as elements in the [documented layout](Plain).
///
/// # Errors
///
/// If it lacks any of [`USAGES`], is of another device, does not hold whole elements and whole
/// 4-byte words, or already is a [`Buffer`].
pub fn wrap<T: Plain>(context: &ComputeContext, buffer: &wgpu::Buffer) -> Result<Buffer<T>> {
    let (bytes, element_size) = (buffer.size() as usize, T::LAYOUT.size);
    if !buffer.usage().contains(USAGES) {
        let missing = USAGES - buffer.usage();
        return Err(Error::InvalidArgument(format!("the buffer lacks the usages {missing:?}")));
    }
    if element_size == 0 || !bytes.is_multiple_of(element_size) || !bytes.is_multiple_of(4) {
        return Err(Error::InvalidArgument(format!(
            "the buffer has {bytes} bytes, which is not a multiple of both 4 and the \
             {element_size} of a `{}`",
            std::any::type_name::<T>()
        )));
    }
    let allocation = context.backend().wrap_wgpu_buffer(buffer)?;
    let view = View { allocation, element_size, start: 0, len: bytes / element_size };
    Ok(Buffer::from_raw(RawBuffer { context: context.clone(), view, history: History::default() }))
}

/// The wgpu buffer behind one of ours, after a [`submit`]. Its size is padded to whole words, and
/// it can also be a vertex, index or indirect buffer.
///
/// wgpu knows nothing of faults. Await [`synchronize`](ComputeContext::synchronize) to be sure
/// that the work which is still running has none.
///
/// # Errors
///
/// As for [`submit`], and with any fault that has already spoilt the contents.
pub fn borrow<T: Plain>(buffer: &Buffer<T>) -> Result<&wgpu::Buffer> {
    let raw = buffer.region().buffer;
    submit(&raw.context)?;
    raw.history.check()?;
    Ok(raw.view.allocation.get::<GpuBuffer>()?.lend())
}
