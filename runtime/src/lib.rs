//! Ordinary Rust functions as GPU kernels, with a fast CPU twin.

mod backend;
mod code;
mod device;
mod error;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use device::{ComputeDevice, DeviceFeatures, DeviceKind, DeviceLimits};
pub use error::{Error, Fault, Result};
