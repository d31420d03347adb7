//! The queue and the buffers that the CPU and reference backends share.

mod executor;

pub(crate) use executor::{Column, Executor, GridJob, HostMemory, MapJob};

pub(crate) struct HostBackend;
