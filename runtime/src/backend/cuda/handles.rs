//! The driver's objects, each of which keeps its context alive and frees itself.

#![expect(unsafe_code)]

use super::api::{self, Address, Api, Handle, status};
use crate::{Error, Result};
use std::ffi::{CString, c_int, c_void};
use std::{ptr::NonNull, sync::Arc};

const LOG_BYTES: usize = 16 << 10;

/// One of our own, not the device's primary one. So a kernel that fails here leaves an application's
/// other CUDA code working, and a reset can replace it.
pub struct Context {
    pub api: &'static Api,
    raw: Handle,
}

impl Context {
    pub fn new(api: &'static Api, device: c_int) -> Result<Arc<Self>> {
        // SAFETY: the device is the driver's. A new context is current until it is popped.
        unsafe {
            let raw = api.output(|it| (api.cuCtxCreate_v2)(it, 0, device))?;
            (api.cuCtxPopCurrent_v2)(&mut Handle::default());
            Ok(Arc::new(Self { api, raw }))
        }
    }

    /// Makes a call with this context current, and then leaves the thread as it was.
    pub fn status(&self, call: impl FnOnce(&Api) -> c_int) -> c_int {
        // SAFETY: the context lives, and each push has its pop.
        match unsafe { (self.api.cuCtxPushCurrent_v2)(self.raw) } {
            0 => {
                let status = call(self.api);
                // SAFETY: as above.
                unsafe { (self.api.cuCtxPopCurrent_v2)(&mut Handle::default()) };
                status
            }
            failed => failed,
        }
    }

    pub fn call(&self, call: impl FnOnce(&Api) -> c_int) -> Result<()> {
        self.api.check(self.status(call))
    }

    pub fn output<T: Default>(&self, call: impl FnOnce(&Api, &mut T) -> c_int) -> Result<T> {
        self.api.output(|value| self.status(|api| call(api, value)))
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: all that was made in it is gone.
        unsafe { (self.api.cuCtxDestroy_v2)(self.raw) };
    }
}

/// A stream, an event or a module.
pub struct Owned {
    context: Arc<Context>,
    pub raw: Handle,
    destroy: unsafe extern "C" fn(Handle) -> c_int,
}

impl Owned {
    pub fn stream(context: &Arc<Context>) -> Result<Self> {
        // SAFETY: it only stores the handle.
        let raw = context
            .output(|api, it| unsafe { (api.cuStreamCreate)(it, api::STREAM_NON_BLOCKING) })?;
        Ok(Self { context: context.clone(), raw, destroy: context.api.cuStreamDestroy_v2 })
    }

    pub fn event(context: &Arc<Context>, is_timed: bool) -> Result<Self> {
        let flags = api::EVENT_BLOCKING_SYNC | if is_timed { 0 } else { api::EVENT_DISABLE_TIMING };
        // SAFETY: it only stores the handle.
        let raw = context.output(|api, it| unsafe { (api.cuEventCreate)(it, flags) })?;
        Ok(Self { context: context.clone(), raw, destroy: context.api.cuEventDestroy_v2 })
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: the handle is this one's own, and of the kind that `destroy` takes.
        self.context.status(|_| unsafe { (self.destroy)(self.raw) });
    }
}

pub struct Stream {
    pub handle: Owned,
    pub is_timed: bool,
}

pub struct Memory {
    pub address: Address,
    stream: Arc<Stream>,
    is_pooled: bool,
}

impl Memory {
    /// Memory of a pool is freed in the stream's order. Freeing any other waits for the device.
    pub fn new(stream: &Arc<Stream>, bytes: usize, is_pooled: bool) -> Result<Self> {
        let Owned { context, raw, .. } = &stream.handle;
        // SAFETY: they only store the address.
        let address = context.output(|api, it| unsafe {
            if is_pooled {
                (api.cuMemAllocAsync)(it, bytes, *raw)
            } else {
                (api.cuMemAlloc_v2)(it, bytes)
            }
        })?;
        Ok(Self { address, stream: stream.clone(), is_pooled })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let (Owned { context, raw, .. }, address) = (&self.stream.handle, self.address);
        // SAFETY: the memory is this one's own, and only this stream can still have work on it.
        context.status(|api| unsafe {
            if self.is_pooled {
                (api.cuMemFreeAsync)(address, *raw)
            } else {
                (api.cuMemFree_v2)(address)
            }
        });
    }
}

pub struct Pinned {
    context: Arc<Context>,
    address: usize,
}

impl Pinned {
    pub fn new(context: &Arc<Context>, bytes: usize) -> Result<(Self, NonNull<u8>)> {
        // SAFETY: it only stores the address.
        let start = context.output(|api, it| unsafe { (api.cuMemHostAlloc)(it, bytes, 0) })?;
        let start = NonNull::new(start).ok_or(Error::OutOfMemory)?;
        Ok((Self { context: context.clone(), address: start.as_ptr().expose_provenance() }, start))
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        // SAFETY: the memory is this one's own, and no command uses it.
        self.context.status(|api| unsafe { (api.cuMemFreeHost)(self.address as *mut u8) });
    }
}

pub struct Function {
    _module: Owned,
    pub raw: Handle,
    pub most_threads: u32,
    pub shared_bytes: usize,
}

impl Function {
    /// `image` is a cubin, or PTX that ends in a NUL. If the driver's compiler refuses that, the
    /// error is `Unsupported` with its log.
    pub fn load(context: &Arc<Context>, image: &[u8], name: &str) -> Result<Self> {
        let (mut log, mut raw, mut options) =
            (vec![0u8; LOG_BYTES], Handle::default(), api::JIT_ERROR_LOG);
        let mut values =
            [log.as_mut_ptr().cast::<c_void>(), std::ptr::without_provenance_mut(LOG_BYTES)];
        // SAFETY: the image is whole, and the two options give the log's address and its size.
        let loaded = context.status(|api| unsafe {
            (api.cuModuleLoadDataEx)(
                &mut raw,
                image.as_ptr(),
                2,
                options.as_mut_ptr(),
                values.as_mut_ptr(),
            )
        });
        if let status::INVALID_PTX | status::UNSUPPORTED_PTX_VERSION | status::NO_BINARY_FOR_GPU =
            loaded
        {
            return Err(Error::Unsupported(format!(
                "{}\n{}",
                api::text(&log),
                context.api.describe(loaded)
            )));
        }
        context.api.check(loaded)?;
        let module = Owned { context: context.clone(), raw, destroy: context.api.cuModuleUnload };
        let name = CString::new(name).map_err(Error::internal)?;
        // SAFETY: the module lives, and the name ends in a NUL.
        let raw = context.output(|api, it| unsafe {
            (api.cuModuleGetFunction)(it, module.raw, name.as_ptr())
        })?;
        // SAFETY: the function lives with its module.
        let attribute =
            |number| context.output(|api, it| unsafe { (api.cuFuncGetAttribute)(it, number, raw) });
        let most_threads = attribute(api::FUNCTION_THREADS_PER_BLOCK)? as u32;
        let shared_bytes = attribute(api::FUNCTION_SHARED_BYTES)? as usize;
        Ok(Self { _module: module, raw, most_threads, shared_bytes })
    }
}
