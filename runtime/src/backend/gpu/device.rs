//! A wgpu device, with its errors turned into ours.

use super::failure::PollType;
use super::{poller::Poller, staging::StagingPool};
use crate::backend::scheduling::{CostModel, Failure, exit};
use crate::device::SharedStatus;
use crate::{ComputeDevice, Error, Result, lock};
use std::sync::{Arc, Mutex};
use wgpu::Features;

/// What kernels can use, if the adapter has it.
pub const FEATURES: Features = Features::IMMEDIATES
    .union(Features::SHADER_F16)
    .union(Features::SHADER_F64)
    .union(Features::SHADER_FLOAT32_ATOMIC)
    .union(Features::SHADER_I16)
    .union(Features::SHADER_INT64)
    .union(Features::SHADER_INT64_ATOMIC_ALL_OPS)
    .union(Features::SHADER_INT64_ATOMIC_MIN_MAX)
    .union(Features::MEMORY_DECORATION_COHERENT)
    .union(Features::MEMORY_DECORATION_VOLATILE)
    .union(Features::SUBGROUP)
    .union(Features::SUBGROUP_BARRIER)
    .union(Features::TIMESTAMP_QUERY);

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    pub description: ComputeDevice,
    /// Our own shaders keep wgpu's guards too.
    pub validates: bool,
    pub staging: Arc<StagingPool>,
    /// Made when a kernel first needs it.
    pub scratch: Mutex<Option<wgpu::Buffer>>,
    pub failure: Arc<Failure>,
    pub poller: Poller,
    /// It ends each pass.
    pub serial: wgpu::ComputePipeline,
    pub transfer_costs: TransferCosts,
}

#[derive(Default)]
pub struct TransferCosts {
    pub upload: Arc<CostModel>,
    pub download: Arc<CostModel>,
    pub copy: Arc<CostModel>,
    pub clear: Arc<CostModel>,
    pub splice: Arc<CostModel>,
}

impl Gpu {
    /// `listed` is told if the device is lost, until [`unlist`](Self::unlist).
    pub fn open(
        adapter: &wgpu::Adapter,
        description: ComputeDevice,
        validates: bool,
        listed: &SharedStatus,
    ) -> Result<Arc<Self>> {
        let wanted = super::hook::installed().map_or(FEATURES, |hook| hook.features(FEATURES));
        let request = adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("twinkernel"),
            required_features: wanted & adapter.features(),
            required_limits: adapter.limits(),
            ..Default::default()
        });
        let (device, queue) = pollster::block_on(request)
            .map_err(|error| Error::NoDevice(format!("{description} does not open: {error}")))?;
        let gpu = Self::adopt(device, queue, description, validates)?;
        *lock(&gpu.failure.listed) = Some(listed.clone());

        let (on_loss, on_error) = (gpu.failure.clone(), gpu.failure.clone());
        gpu.device.set_device_lost_callback(move |_, _| on_loss.set(Error::DeviceLost));
        // Nobody knows what such an error has spoilt, so no later result is trusted.
        gpu.device.on_uncaptured_error(Arc::new(move |error| {
            tracing::error!(%error, "giving up a device after an error outside any call");
            on_error.note(Error::DeviceLost);
        }));
        Ok(gpu)
    }

    /// It leaves the device's error and loss handlers to whoever owns it.
    pub fn adopt(
        device: wgpu::Device,
        queue: wgpu::Queue,
        description: ComputeDevice,
        validates: bool,
    ) -> Result<Arc<Self>> {
        let failure = Arc::<Failure>::default();
        // lavapipe blocks a submission until the one before it has run.
        let takes_turns = !description.is_gpu_accelerated();
        let serial = failure.capture(&device, compile_serial)?;
        if takes_turns {
            failure.capture(&device, |device| start_compiler(device, &queue))?;
            let timeout = Some(exit::PATIENCE);
            failure.poll(&device, PollType::Wait { submission_index: None, timeout });
        }
        exit::install_handler();
        Ok(Arc::new(Self {
            limits: device.limits(),
            description: ComputeDevice { status: failure.status.clone(), ..description },
            validates,
            staging: Arc::new(StagingPool::new(device.clone(), failure.clone())),
            scratch: Mutex::default(),
            serial,
            transfer_costs: TransferCosts::default(),
            poller: Poller::start(device.clone(), queue.clone(), failure.clone(), takes_turns)?,
            failure,
            device,
            queue,
        }))
    }

    pub fn health(&self) -> Result<()> {
        self.failure.check()
    }

    /// From now on, what happens to this device says nothing about the one that a manager lists.
    pub fn unlist(&self) {
        lock(&self.failure.listed).take();
    }

    /// Runs calls to wgpu, and gives the first error among them.
    pub fn capture<T>(&self, calls: impl FnOnce(&wgpu::Device) -> T) -> Result<T> {
        self.failure.capture(&self.device, calls)
    }

    /// Like `capture`, for calls that compile the kernel `name`. A refusal is `Unsupported`.
    pub fn compile<T>(&self, name: &str, calls: impl FnOnce(&wgpu::Device) -> T) -> Result<T> {
        self.health()?;
        let _delay = exit::Delay::new();
        let reason = match self.capture(calls) {
            Err(Error::Backend(reason)) => reason,
            // wgpu gives up a Vulkan device at any error that making a pipeline returns.
            Err(Error::DeviceLost) if self.failure.probe(&self.device) => {
                "its driver gave an error, after which the device is lost".into()
            }
            result => return result,
        };
        let device = &self.description;
        Err(Error::Unsupported(format!("`{name}` does not compile on {device}: {reason}")))
    }

    pub fn create_buffer(&self, size: u64, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
        self.failure.create_buffer(&self.device, size, usage)
    }

    /// Runs the callbacks of finished work.
    pub fn poll(&self, kind: PollType) {
        self.failure.poll(&self.device, kind);
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.poller.stop();
    }
}

fn compile_serial(device: &wgpu::Device) -> wgpu::ComputePipeline {
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some("serial"),
        layout: None,
        module: &device.create_shader_module(wgpu::include_wgsl!("serial.wgsl")),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}

/// lavapipe compiles a shader at its first dispatch, and only then does LLVM make most of its statics.
fn start_compiler(device: &wgpu::Device, queue: &wgpu::Queue) {
    let source = wgpu::ShaderSource::Wgsl("@compute @workgroup_size(1) fn main() {}".into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some("nothing"),
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    queue.submit([encoder.finish()]);
}
