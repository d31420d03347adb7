//! Calls to wgpu whose errors may mean the end of the device.

use crate::backend::scheduling::Failure;
use crate::{Error, Result};
use std::panic::{AssertUnwindSafe, catch_unwind};
use wgpu::{BufferUsages, ErrorFilter, PollError, PollStatus};

/// How long to wait, and for the submission of which index.
pub type PollType = wgpu::wgt::PollType<u64>;

impl Failure {
    /// Runs calls to wgpu, and gives the first error among them.
    pub fn capture<T>(
        &self,
        device: &wgpu::Device,
        calls: impl FnOnce(&wgpu::Device) -> T,
    ) -> Result<T> {
        let (result, error) = scoped(device, calls);
        if error.is_some() {
            self.probe(device);
        }
        self.check()?;
        match error {
            None => Ok(result),
            Some(wgpu::Error::OutOfMemory { .. }) => Err(Error::OutOfMemory),
            Some(other) => Err(Error::Backend(other.to_string())),
        }
    }

    /// One that the host writes is mapped already.
    pub fn create_buffer(
        &self,
        device: &wgpu::Device,
        size: u64,
        usage: BufferUsages,
    ) -> Result<wgpu::Buffer> {
        let mapped_at_creation = usage.contains(BufferUsages::MAP_WRITE);
        let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation };
        self.capture(device, |device| device.create_buffer(&descriptor))
    }

    /// Notes a loss that wgpu has not told of, and gives whether wgpu has given the device up.
    pub fn probe(&self, device: &wgpu::Device) -> bool {
        let usage = BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC;
        let descriptor =
            wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: true };
        // A lost device gives invalid objects with no error.
        let is_valid = |device: &wgpu::Device| {
            device.create_buffer(&descriptor).get_mapped_range_mut(..).is_ok()
        };
        let is_lost = matches!(scoped(device, is_valid), (false, None));
        if is_lost {
            self.note(Error::DeviceLost);
        }
        is_lost
    }

    /// Runs the callbacks of finished work. Gives whether no work is left on the device.
    pub fn poll(&self, device: &wgpu::Device, kind: PollType) -> bool {
        // `wgpu::Device::poll` panics on a lost device. An application's own callback may too.
        let poll = || Some(device.as_core()?.poll(kind).map_err(|error| error.to_poll_error()));
        let polled = catch_unwind(AssertUnwindSafe(poll)).ok().flatten();
        if !matches!(polled, Some(Ok(_) | Err(Some(PollError::Timeout)))) {
            self.set(Error::DeviceLost);
        } else if let Err(error) = self.check() {
            self.set(error);
        }
        matches!(polled, Some(Ok(PollStatus::QueueEmpty)))
    }
}

/// Keeps the errors of some calls from the device's handler, which by default panics.
pub fn scoped<T>(
    device: &wgpu::Device,
    calls: impl FnOnce(&wgpu::Device) -> T,
) -> (T, Option<wgpu::Error>) {
    let [invalid, internal, memory] =
        [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory]
            .map(|filter| device.push_error_scope(filter));
    let result = calls(device);
    let errors = [memory, internal, invalid].map(|scope| crate::task::block(scope.pop()));
    (result, errors.into_iter().flatten().next())
}
