//! The wgpu backend.
//!
//! Contexts on one adapter share a [`device::Gpu`]. Each records its own batches of commands, and
//! follows their progress in order.

mod adapters;
mod buffer;
mod context;
mod describe;
mod device;
mod failure;
mod handover;
mod launch;
mod poller;
mod progress;
mod recorder;
mod shader;
mod staging;
mod stopwatch;
mod transfer;
mod unchecked;

pub(crate) use adapters::providers;
