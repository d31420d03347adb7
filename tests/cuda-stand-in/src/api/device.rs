//! Initialisation, queries and contexts.

use super::{Out, answer, call, write_text};
use crate::Status;
use crate::driver::context::{Context, Handle};
use crate::driver::memory::CAPACITY;
use crate::driver::module::{MAX_BLOCK, MAX_CONSTANT, MAX_GRID, MAX_SHARED, MAX_THREADS};
use crate::driver::pose::{Pose, initialize, pose};
use crate::status::{Result, describe, refusal, require};
use std::ffi::c_char;

fn pose_of(ordinal: i32) -> Result<&'static Pose> {
    let pose = pose()?;
    require!(ordinal == 0, InvalidDevice, "the only ordinal is 0, not {ordinal}");
    Ok(pose)
}

#[unsafe(no_mangle)]
pub extern "C" fn cuInit(flags: u32) -> Status {
    call("cuInit", || {
        require!(flags == 0, InvalidValue, "the flags must be 0");
        initialize()
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuDriverGetVersion(version: Out<i32>) -> Status {
    // It takes the PTX of any NVRTC, so it claims a version as late as theirs.
    answer("cuDriverGetVersion", version, || Ok(13_090))
}

#[unsafe(no_mangle)]
pub extern "C" fn cuGetErrorName(code: u32, name: Out<*const c_char>) -> Status {
    let found = describe(code).map(|(name, _)| name.as_ptr());
    let status = answer("cuGetErrorName", name, || Ok(found.unwrap_or_default()));
    found.map_or(Status::InvalidValue, |_| status)
}

#[unsafe(no_mangle)]
pub extern "C" fn cuGetErrorString(code: u32, text: Out<*const c_char>) -> Status {
    let found = describe(code).map(|(_, text)| text.as_ptr());
    let status = answer("cuGetErrorString", text, || Ok(found.unwrap_or_default()));
    found.map_or(Status::InvalidValue, |_| status)
}

#[unsafe(no_mangle)]
pub extern "C" fn cuDeviceGetCount(count: Out<i32>) -> Status {
    answer("cuDeviceGetCount", count, || pose().map(|_| 1))
}

#[unsafe(no_mangle)]
pub extern "C" fn cuDeviceGet(device: Out<i32>, ordinal: i32) -> Status {
    answer("cuDeviceGet", device, || pose_of(ordinal).map(|_| ordinal))
}

/// # Safety
/// `buffer` must be null, or have room for `len` bytes.
unsafe fn answer_text(text: &str, buffer: *mut c_char, len: i32, device: i32) -> Result {
    pose_of(device)?;
    require!(!buffer.is_null() && len > 0, InvalidValue, "the buffer is null or empty");
    // SAFETY: The caller vouches for the buffer.
    unsafe { write_text(text, buffer, len as usize) };
    Ok(())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuDeviceGetName(name: *mut c_char, len: i32, device: i32) -> Status {
    const NAME: &str = "stand-in for the CUDA driver";
    // SAFETY: The caller gives a buffer of `len` bytes.
    call("cuDeviceGetName", || unsafe { answer_text(NAME, name, len, device) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuDeviceGetPCIBusId(id: *mut c_char, len: i32, device: i32) -> Status {
    // SAFETY: The caller gives a buffer of `len` bytes.
    call("cuDeviceGetPCIBusId", || unsafe { answer_text("0000:00:00.0", id, len, device) })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuDeviceGetAttribute(value: Out<i32>, attribute: u32, device: i32) -> Status {
    answer("cuDeviceGetAttribute", value, || {
        let pose = pose_of(device)?;
        Ok(match attribute {
            1 => MAX_THREADS as i32,
            2..=4 => MAX_BLOCK[attribute as usize - 2] as i32,
            5..=7 => MAX_GRID[attribute as usize - 5] as i32,
            8 | 97 => MAX_SHARED as i32, // MAX_SHARED_MEMORY_PER_BLOCK and its OPTIN
            9 => MAX_CONSTANT as i32,
            10 => 32,                       // WARP_SIZE
            16 => 1,                        // MULTIPROCESSOR_COUNT
            18 => 0,                        // INTEGRATED
            39 => 2048,                     // MAX_THREADS_PER_MULTIPROCESSOR
            41 => 1,                        // UNIFIED_ADDRESSING
            75 => 8,                        // COMPUTE_CAPABILITY_MAJOR
            76 => (!pose.sm_80).into(),     // COMPUTE_CAPABILITY_MINOR
            115 => (!pose.no_pools).into(), // MEMORY_POOLS_SUPPORTED
            _ => return Err(refusal!(InvalidValue, "the stand-in has no attribute {attribute}")),
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuDeviceTotalMem_v2(bytes: Out<usize>, device: i32) -> Status {
    answer("cuDeviceTotalMem", bytes, || pose_of(device).map(|_| CAPACITY))
}

#[unsafe(no_mangle)]
pub extern "C" fn cuCtxCreate_v2(context: Out<Handle>, flags: u32, device: i32) -> Status {
    answer("cuCtxCreate", context, || {
        pose_of(device)?;
        let schedules = (flags & 7).count_ones();
        require!(flags <= 0xFF && schedules <= 1, InvalidValue, "{flags:#x} are not valid flags");
        Context::create()
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cuCtxDestroy_v2(context: Handle) -> Status {
    call("cuCtxDestroy", || Context::destroy(context))
}

#[unsafe(no_mangle)]
pub extern "C" fn cuCtxPushCurrent_v2(context: Handle) -> Status {
    call("cuCtxPushCurrent", || Context::push(context))
}

#[unsafe(no_mangle)]
pub extern "C" fn cuCtxPopCurrent_v2(context: Out<Handle>) -> Status {
    answer("cuCtxPopCurrent", context.or(Some(&mut 0)), Context::pop)
}

/// NVRTC looks for the driver's cache through this, and crashes if `cuInit` works but there is no table.
#[unsafe(no_mangle)]
pub extern "C" fn cuGetExportTable(table: Out<*const usize>, _id: *const u8) -> Status {
    // A table starts with its size, so this one has no functions.
    static EMPTY: [usize; 1] = [0];
    answer("cuGetExportTable", table, || Ok(EMPTY.as_ptr()))
}
