//! A stand-in for the CUDA driver, for tests. Linked as `libcuda.so.1`, it interprets PTX on the
//! host, with a thread for each stream.
//!
//! It reports compute capability 8.1, which NVRTC does not know, so that a caller gives it PTX.
//! `TWINKERNEL_STAND_IN_PTX` names a folder in which it saves each PTX module, and
//! `TWINKERNEL_STAND_IN_POSE` takes any of these, with commas:
//!
//! | Pose | Effect |
//! |---|---|
//! | `sm_80` | It reports 8.0, loads only cubins, finds any function and launches none |
//! | `no-pools` | It has no stream-ordered allocation |
//! | `no-device` | `cuInit` fails |
//!
//! Misuse gets an error, and a line on stderr that starts with `cuda stand-in refuses:`. That is
//! what NVIDIA's documentation forbids, and also:
//!
//! - a copy from or to pageable memory, and the default stream;
//! - a write and another access to the same bytes, or a free, that neither an event nor a
//!   completion that the host saw puts in order. Where a kernel shows this as it runs, the context
//!   fails with `CUDA_ERROR_ILLEGAL_STATE`;
//! - destroying a working context before its pool allocations, which would outlive it.
//!
//! A kernel's fault fails its context, and gives a line that starts with `cuda stand-in:`.

#![cfg(target_os = "linux")]

mod api;
mod bytes;
mod driver;
mod execute;
mod ptx;
mod status;

pub use api::*;
pub use status::Status;
