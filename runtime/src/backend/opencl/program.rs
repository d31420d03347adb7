//! Builds OpenCL C, and sets the arguments of its kernels.

#![expect(unsafe_code)]

use crate::{Error, Result, lock};
use opencl3::error_codes::{self, ClError};
use opencl3::{context::Context, device::Device, program::Program};
use std::sync::{Mutex, MutexGuard};

/// A device, and what its compiler is told.
pub struct Compiler {
    pub device: Device,
    /// The option that subgroup operations need, if it has them.
    pub subgroup_option: Option<&'static str>,
    pub rounds_correctly: bool,
    pub has_doubles: bool,
}

impl Compiler {
    /// If the code does not compile, the error is `Unsupported` with the log.
    pub fn build(&self, context: &Context, code: &str, options: &str) -> Result<Program> {
        let mut program = Program::create_from_source(context, code).map_err(error)?;
        // Some compilers print how many warnings they have.
        match program.build(&[self.device.id()], &format!("-w {options}")) {
            Ok(()) => Ok(program),
            Err(ClError(
                error_codes::CL_BUILD_PROGRAM_FAILURE | error_codes::CL_INVALID_BUILD_OPTIONS,
            )) => Err(Error::Unsupported(program.get_build_log(self.device.id()).map_err(error)?)),
            Err(other) => Err(error(other)),
        }
    }
}

pub struct Kernel {
    /// Its arguments are its state, from when they are set until it is queued.
    raw: Mutex<opencl3::kernel::Kernel>,
    pub most_threads: u32,
}

impl Kernel {
    pub fn new(program: &Program, name: &str, device: Device) -> Result<Self> {
        let raw = opencl3::kernel::Kernel::create(program, name).map_err(error)?;
        let most_threads = raw.get_work_group_size(device.id()).map_err(error)?;
        Ok(Self { raw: raw.into(), most_threads: most_threads.min(u32::MAX as usize) as u32 })
    }

    pub fn lock(&self) -> MutexGuard<'_, opencl3::kernel::Kernel> {
        lock(&self.raw)
    }
}

/// # Safety
///
/// The parameter takes a value, or these are the bytes of a live `cl_mem`.
pub unsafe fn set_bytes(kernel: &opencl3::kernel::Kernel, index: u32, bytes: &[u8]) -> Result<()> {
    // SAFETY: the caller's promise. The driver copies the bytes.
    let set = unsafe {
        opencl3::kernel::set_kernel_arg(kernel.get(), index, bytes.len(), bytes.as_ptr().cast())
    };
    set.map_err(|code| error(code.into()))
}

pub fn error(error: ClError) -> Error {
    use error_codes::*;
    let described = format!("OpenCL gives {error}");
    match error.0 {
        CL_MEM_OBJECT_ALLOCATION_FAILURE | CL_OUT_OF_HOST_MEMORY | CL_INVALID_BUFFER_SIZE => {
            Error::OutOfMemory
        }
        CL_INVALID_WORK_GROUP_SIZE | CL_INVALID_WORK_ITEM_SIZE | CL_INVALID_GLOBAL_WORK_SIZE => {
            Error::Unsupported(described)
        }
        _ => Error::Backend(described),
    }
}
