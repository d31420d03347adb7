//! The backend for CUDA and for OpenCL, each of which supplies only a [`Driver`].
//!
//! Contexts on one device share its kernels and its staging memory. Each has streams of its own,
//! and a thread that sees its batches to their end.

mod adapter;
mod context;
mod device;
mod driver;
mod foreign;
mod kernel;
mod launch;
mod recorder;
mod staging;
mod streams;
mod transfer;
mod watcher;

pub(super) use adapter::providers;
pub(super) use driver::{Argument, Command, Driver, DriverLimits, Found, Launch, Reflected};
