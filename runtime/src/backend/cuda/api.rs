//! The part of `cuda.h` that is used.

#![expect(unsafe_code)]

use super::library::library;
use crate::{Error, Result};
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::ptr::null;
use std::sync::LazyLock;

/// A context, a stream, an event, a module or a function.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Handle(*mut c_void);

// SAFETY: the driver takes each handle from any thread.
unsafe impl Send for Handle {}
// SAFETY: and from several at once.
unsafe impl Sync for Handle {}

impl Default for Handle {
    fn default() -> Self {
        Self(std::ptr::null_mut())
    }
}

/// An address on the device.
pub type Address = u64;

library! {
    Api {
        cuInit(c_uint);
        cuDriverGetVersion(*mut c_int);
        cuGetErrorString(c_int, *mut *const c_char);
        cuDeviceGetCount(*mut c_int);
        cuDeviceGet(*mut c_int, c_int);
        cuDeviceGetName(*mut c_char, c_int, c_int);
        cuDeviceGetPCIBusId(*mut c_char, c_int, c_int);
        cuDeviceGetAttribute(*mut c_int, c_int, c_int);
        cuDeviceTotalMem_v2(*mut usize, c_int);
        cuCtxCreate_v2(*mut Handle, c_uint, c_int);
        cuCtxDestroy_v2(Handle);
        cuCtxPushCurrent_v2(Handle);
        cuCtxPopCurrent_v2(*mut Handle);
        cuMemAlloc_v2(*mut Address, usize);
        cuMemFree_v2(Address);
        cuMemAllocAsync(*mut Address, usize, Handle);
        cuMemFreeAsync(Address, Handle);
        cuMemHostAlloc(*mut *mut u8, usize, c_uint);
        cuMemFreeHost(*mut u8);
        cuMemcpyHtoDAsync_v2(Address, *const u8, usize, Handle);
        cuMemcpyDtoHAsync_v2(*mut u8, Address, usize, Handle);
        cuMemcpyDtoDAsync_v2(Address, Address, usize, Handle);
        cuMemsetD8Async(Address, u8, usize, Handle);
        cuModuleLoadDataEx(*mut Handle, *const u8, c_uint, *mut c_int, *mut *mut c_void);
        cuModuleGetFunction(*mut Handle, Handle, *const c_char);
        cuModuleUnload(Handle);
        cuFuncGetAttribute(*mut c_int, c_int, Handle);
        cuLaunchKernel(
            Handle, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, Handle, *mut *const u8, *mut *mut c_void
        );
        cuStreamCreate(*mut Handle, c_uint);
        cuStreamDestroy_v2(Handle);
        cuStreamWaitEvent(Handle, Handle, c_uint);
        cuEventCreate(*mut Handle, c_uint);
        cuEventRecord(Handle, Handle);
        cuEventQuery(Handle);
        cuEventSynchronize(Handle);
        cuEventElapsedTime(*mut f32, Handle, Handle);
        cuEventDestroy_v2(Handle);
    }
}

pub mod status {
    pub const OUT_OF_MEMORY: i32 = 2;
    pub const NO_BINARY_FOR_GPU: i32 = 209;
    pub const INVALID_PTX: i32 = 218;
    pub const UNSUPPORTED_PTX_VERSION: i32 = 222;
    pub const NOT_READY: i32 = 600;
    pub const LAUNCH_OUT_OF_RESOURCES: i32 = 701;
}

/// Of a device.
pub mod attribute {
    pub const THREADS_PER_BLOCK: i32 = 1;
    pub const BLOCK_SIZE: [i32; 3] = [2, 3, 4];
    pub const GRID_SIZE: [i32; 3] = [5, 6, 7];
    pub const SHARED_BYTES_PER_BLOCK: i32 = 8;
    pub const WARP_SIZE: i32 = 10;
    pub const IS_INTEGRATED: i32 = 18;
    pub const COMPUTE_CAPABILITY: [i32; 2] = [75, 76];
    pub const HAS_MEMORY_POOLS: i32 = 115;
}

pub const FUNCTION_THREADS_PER_BLOCK: i32 = 0;
pub const FUNCTION_SHARED_BYTES: i32 = 1;
pub const JIT_ERROR_LOG: [i32; 2] = [5, 6];
/// It does not wait for the default stream.
pub const STREAM_NON_BLOCKING: u32 = 1;
/// A thread that waits for it sleeps.
pub const EVENT_BLOCKING_SYNC: u32 = 1;
pub const EVENT_DISABLE_TIMING: u32 = 2;

impl Api {
    pub fn get() -> Result<&'static Self, String> {
        const FILE: &str = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };
        static API: LazyLock<Result<Api, String>> = LazyLock::new(|| Api::load(FILE));
        API.as_ref().map_err(String::clone)
    }

    pub fn check(&self, status: c_int) -> Result<()> {
        match status {
            0 => Ok(()),
            status::OUT_OF_MEMORY => Err(Error::OutOfMemory),
            status::LAUNCH_OUT_OF_RESOURCES => Err(Error::Unsupported(self.describe(status))),
            _ => Err(Error::Backend(self.describe(status))),
        }
    }

    pub fn describe(&self, status: c_int) -> String {
        let mut text = null();
        // SAFETY: it gives a static string, or null for a status that it does not know.
        let text = unsafe {
            (self.cuGetErrorString)(status, &mut text);
            (!text.is_null()).then(|| CStr::from_ptr(text).to_string_lossy())
        };
        format!("{} (CUDA error {status})", text.unwrap_or_default())
    }

    /// What a function stores through its first parameter.
    pub fn output<T: Default>(&self, call: impl FnOnce(&mut T) -> c_int) -> Result<T> {
        let mut value = T::default();
        self.check(call(&mut value)).and(Ok(value))
    }
}

/// The text before the first NUL.
pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|byte| *byte == 0).next().unwrap_or_default()).into()
}
