//! What ended a device, and who must hear of it.

use super::progress::Progress;
use crate::device::SharedStatus;
use crate::{DeviceStatus, Error, Result, lock};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use wgpu::{BufferUsages, ErrorFilter, PollError, PollStatus, PollType};

#[derive(Default)]
pub struct Failure {
    error: OnceLock<Error>,
    /// That of the contexts' device.
    pub status: SharedStatus,
    /// That of the manager's device, while this is what it stands for.
    pub listed: Mutex<Option<SharedStatus>>,
    contexts: Mutex<Vec<Weak<Progress>>>,
}

impl Failure {
    pub fn check(&self) -> Result<()> {
        self.error.get().map_or(Ok(()), |error| Err(error.clone()))
    }

    /// Refuses further work. It is safe under a context's lock, and the next poll ends the waits.
    pub fn note(&self, error: Error) -> Error {
        let error = self.error.get_or_init(|| error).clone();
        if let Some(listed) = &*lock(&self.listed) {
            listed.set(DeviceStatus::Lost);
        }
        self.status.set(DeviceStatus::Lost);
        error
    }

    /// Refuses further work, and ends all waits.
    pub fn set(&self, error: Error) {
        let error = self.note(error);
        let contexts = std::mem::take(&mut *lock(&self.contexts));
        contexts.iter().filter_map(Weak::upgrade).for_each(|context| context.fail(error.clone()));
    }

    /// Has a context's waits ended if the device fails.
    pub fn watch(&self, context: &Arc<Progress>) -> Result<()> {
        let mut contexts = lock(&self.contexts);
        contexts.retain(|context| context.strong_count() > 0);
        contexts.push(Arc::downgrade(context));
        self.check()
    }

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

    /// Notes a loss that wgpu has not told of. A lost device gives invalid objects with no error.
    pub fn probe(&self, device: &wgpu::Device) {
        let usage = BufferUsages::MAP_WRITE;
        let descriptor =
            wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: true };
        let is_valid = |device: &wgpu::Device| {
            device.create_buffer(&descriptor).get_mapped_range_mut(..).is_ok()
        };
        if let (false, None) = scoped(device, is_valid) {
            self.note(Error::DeviceLost);
        }
    }

    /// Runs the callbacks of finished work. Gives whether no work is left on the device.
    pub fn poll(&self, device: &wgpu::Device, kind: PollType) -> bool {
        // wgpu panics if the driver reports a lost device here.
        let polled = catch_unwind(AssertUnwindSafe(|| device.poll(kind)));
        if !matches!(polled, Ok(Ok(_) | Err(PollError::Timeout))) {
            self.set(Error::DeviceLost);
        } else if let Err(error) = self.check() {
            self.set(error);
        }
        matches!(polled, Ok(Ok(PollStatus::QueueEmpty)))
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
