//! The wgpu backend.
//!
//! Contexts on one adapter share a [`device::Gpu`]. Each records its own batches of commands, and
//! follows their progress in order.

mod adapters;
mod buffer;
#[cfg(feature = "wgpu-31")]
mod claim;
mod context;
mod cost;
mod describe;
mod device;
mod exit;
mod failure;
mod foreign;
mod handover;
pub(crate) mod hook;
#[cfg(feature = "wgpu-31")]
mod interop;
mod job;
mod laps;
mod launch;
mod messages;
mod poller;
mod progress;
mod quirks;
mod recorder;
mod schedule;
mod scratch;
mod serial;
mod shader;
mod shader_cache;
mod slicer;
mod staging;
mod stopwatch;
mod support;
mod tally;
mod transfer;
mod unchecked;
mod wake;

pub(crate) use adapters::providers;
#[cfg(feature = "wgpu-31")]
pub(crate) use {buffer::GpuBuffer, buffer::STORAGE, context::GpuContext, device::FEATURES};
