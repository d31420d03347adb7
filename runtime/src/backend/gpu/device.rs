//! A wgpu device, with its errors turned into ours.

use super::{progress::Progress, shader::Shader, staging::StagingPool};
use crate::{ComputeDevice, Error, Result, lock};
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, Weak, mpsc};
use wgpu::{ErrorFilter, Features, PollType, SubmissionIndex};

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    pub description: ComputeDevice,
    pub staging: Arc<StagingPool>,
    /// By the address of their WGSL's owner.
    pub shaders: Mutex<HashMap<usize, Arc<Shader>>>,
    failure: Arc<Failure>,
    poller: mpsc::Sender<SubmissionIndex>,
}

/// What ended a device, and the contexts that must hear of it.
#[derive(Default)]
struct Failure {
    error: OnceLock<Error>,
    contexts: Mutex<Vec<Weak<Progress>>>,
}

impl Failure {
    fn set(&self, error: Error) {
        let error = self.error.get_or_init(|| error);
        let contexts = std::mem::take(&mut *lock(&self.contexts));
        contexts.iter().filter_map(Weak::upgrade).for_each(|context| context.fail(error.clone()));
    }
}

impl Gpu {
    pub fn open(adapter: &wgpu::Adapter, description: ComputeDevice) -> Result<Arc<Self>> {
        let wanted = Features::IMMEDIATES
            | Features::SHADER_F64
            | Features::SHADER_INT64
            | Features::SHADER_INT64_ATOMIC_ALL_OPS
            | Features::SHADER_INT64_ATOMIC_MIN_MAX
            | Features::SUBGROUP;
        let request = adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("twinkernel"),
            required_features: wanted & adapter.features(),
            required_limits: adapter.limits(),
            ..Default::default()
        });
        let (device, queue) = pollster::block_on(request)
            .map_err(|error| Error::NoDevice(format!("{description} does not open: {error}")))?;

        let failure = Arc::<Failure>::default();
        let (on_loss, on_error, on_poll) = (failure.clone(), failure.clone(), failure.clone());
        device.set_device_lost_callback(move |_, _| on_loss.set(Error::DeviceLost));
        // Nobody knows what such an error has spoilt, so no later result is trusted. It can arise
        // under a context's lock, so the contexts are told by the next poll.
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.error.set(convert(error)))));

        let (poller, awaited) = mpsc::channel();
        let polled = device.clone();
        std::thread::Builder::new()
            .name("twinkernel-gpu".into())
            .spawn(move || awaited.iter().for_each(|index| poll(&polled, &on_poll, Some(index))))
            .map_err(|error| Error::Backend(error.to_string()))?;

        Ok(Arc::new(Self {
            limits: device.limits(),
            device,
            queue,
            description,
            staging: Arc::default(),
            shaders: Mutex::default(),
            failure,
            poller,
        }))
    }

    pub fn health(&self) -> Result<()> {
        self.failure.error.get().map_or(Ok(()), |error| Err(error.clone()))
    }

    /// Has a context's waits ended if the device fails.
    pub fn watch(&self, context: &Arc<Progress>) {
        let mut contexts = lock(&self.failure.contexts);
        contexts.retain(|context| context.strong_count() > 0);
        contexts.push(Arc::downgrade(context));
    }

    /// Runs calls to wgpu, and gives the first error among them.
    pub fn capture<T>(&self, calls: impl FnOnce(&wgpu::Device) -> T) -> Result<T> {
        let [invalid, internal, memory] =
            [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory]
                .map(|filter| self.device.push_error_scope(filter));
        let result = calls(&self.device);
        let errors = [memory, internal, invalid].map(|scope| pollster::block_on(scope.pop()));
        self.health()?;
        errors.into_iter().flatten().next().map_or(Ok(result), |error| Err(convert(error)))
    }

    pub fn create_buffer(&self, size: u64, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
        let mapped_at_creation = usage.contains(wgpu::BufferUsages::MAP_WRITE);
        let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation };
        self.capture(|device| device.create_buffer(&descriptor))
    }

    /// Runs the callbacks of finished work, after waiting for a submission if one is given.
    pub fn poll(&self, awaited: Option<SubmissionIndex>) {
        poll(&self.device, &self.failure, awaited);
    }

    /// Has another thread do the same.
    pub fn poll_in_background(&self, awaited: SubmissionIndex) {
        // The thread lives as long as the sender.
        drop(self.poller.send(awaited));
    }
}

fn poll(device: &wgpu::Device, failure: &Failure, awaited: Option<SubmissionIndex>) {
    let kind = match awaited {
        Some(_) => PollType::Wait { submission_index: awaited, timeout: None },
        None => PollType::Poll,
    };
    // wgpu panics if the driver reports a lost device here.
    if !matches!(catch_unwind(AssertUnwindSafe(|| device.poll(kind))), Ok(Ok(_))) {
        failure.set(Error::DeviceLost);
    } else if let Some(error) = failure.error.get() {
        failure.set(error.clone());
    }
}

fn convert(error: wgpu::Error) -> Error {
    match error {
        wgpu::Error::OutOfMemory { .. } => Error::OutOfMemory,
        other => Error::Backend(other.to_string()),
    }
}
