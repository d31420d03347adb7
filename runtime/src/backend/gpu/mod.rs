//! The wgpu backend.
//!
//! Contexts on one adapter share a [`device::Gpu`]. Each records its own batches of commands, and
//! follows their progress in order.

mod adapters;
mod buffer;
#[cfg(feature = "wgpu-31")]
mod claim;
mod context;
mod describe;
mod device;
mod failure;
mod foreign;
mod handover;
pub(crate) mod hook;
#[cfg(feature = "wgpu-31")]
mod interop;
mod launch;
mod poller;
mod quirks;
mod readings;
mod recorder;
mod scratch;
mod serial;
mod shader;
mod shader_cache;
mod staging;
mod stopwatch;
mod support;
mod transfer;
mod unchecked;

pub(crate) use adapters::providers;
#[cfg(feature = "wgpu-31")]
pub(crate) use {buffer::GpuBuffer, buffer::STORAGE, context::GpuContext, device::FEATURES};
