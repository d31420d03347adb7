//! `CUresult`, and the report of misuse.

use std::ffi::CStr;
use std::io::Write;

macro_rules! statuses {
    ($($variant:ident = $code:literal, $name:literal, $text:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u32)]
        #[must_use]
        pub enum Status {
            $($variant = $code,)*
        }

        /// The name and the description of a code.
        pub fn describe(code: u32) -> Option<(&'static CStr, &'static CStr)> {
            match code {
                $($code => Some(($name, $text)),)*
                _ => None,
            }
        }
    };
}

statuses! {
    Success = 0, c"CUDA_SUCCESS", c"no error";
    InvalidValue = 1, c"CUDA_ERROR_INVALID_VALUE", c"invalid argument";
    OutOfMemory = 2, c"CUDA_ERROR_OUT_OF_MEMORY", c"out of memory";
    NotInitialized = 3, c"CUDA_ERROR_NOT_INITIALIZED", c"not initialised";
    NoDevice = 100, c"CUDA_ERROR_NO_DEVICE", c"no CUDA-capable device is detected";
    InvalidDevice = 101, c"CUDA_ERROR_INVALID_DEVICE", c"invalid device ordinal";
    InvalidImage = 200, c"CUDA_ERROR_INVALID_IMAGE", c"invalid kernel image";
    InvalidContext = 201, c"CUDA_ERROR_INVALID_CONTEXT", c"invalid context";
    NoBinaryForGpu = 209, c"CUDA_ERROR_NO_BINARY_FOR_GPU", c"no suitable kernel image";
    InvalidPtx = 218, c"CUDA_ERROR_INVALID_PTX", c"a PTX JIT compilation failed";
    InvalidHandle = 400, c"CUDA_ERROR_INVALID_HANDLE", c"invalid resource handle";
    IllegalState = 401, c"CUDA_ERROR_ILLEGAL_STATE", c"a resource is in the wrong state";
    NotFound = 500, c"CUDA_ERROR_NOT_FOUND", c"named symbol not found";
    NotReady = 600, c"CUDA_ERROR_NOT_READY", c"not ready";
    IllegalAddress = 700, c"CUDA_ERROR_ILLEGAL_ADDRESS", c"illegal memory access";
    ContextIsDestroyed = 709, c"CUDA_ERROR_CONTEXT_IS_DESTROYED", c"context is destroyed";
    Assert = 710, c"CUDA_ERROR_ASSERT", c"a kernel's assertion failed";
    IllegalInstruction = 715, c"CUDA_ERROR_ILLEGAL_INSTRUCTION", c"illegal instruction";
    MisalignedAddress = 716, c"CUDA_ERROR_MISALIGNED_ADDRESS", c"misaligned address";
    LaunchFailed = 719, c"CUDA_ERROR_LAUNCH_FAILED", c"unspecified launch failure";
    NotSupported = 801, c"CUDA_ERROR_NOT_SUPPORTED", c"operation not supported";
    Unknown = 999, c"CUDA_ERROR_UNKNOWN", c"unknown error";
}

pub type Result<T = ()> = std::result::Result<T, Error>;

pub struct Error {
    pub status: Status,
    /// What the caller did wrong. A correct caller can meet the errors that have none.
    pub misuse: Option<String>,
}

impl From<Status> for Error {
    fn from(status: Status) -> Self {
        Self { status, misuse: None }
    }
}

impl Error {
    pub fn report(self, action: &str) -> Status {
        if let Some(misuse) = self.misuse {
            log(format!("cuda stand-in refuses: {action}: {misuse}"));
        }
        self.status
    }
}

/// One write keeps the line whole among other threads' output.
pub fn log(line: String) {
    _ = std::io::stderr().write_all((line + "\n").as_bytes());
}

macro_rules! refusal {
    ($status:ident, $($why:tt)+) => {
        $crate::status::Error {
            status: $crate::Status::$status,
            misuse: Some(format!($($why)+)),
        }
    };
}

macro_rules! require {
    ($condition:expr, $($refusal:tt)+) => {
        if !$condition {
            return Err($crate::status::refusal!($($refusal)+));
        }
    };
}

pub(crate) use {refusal, require};
