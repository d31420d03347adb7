//! One context's queue on a GPU.

use super::buffer::{BindGroups, GpuBuffer};
use super::foreign::ForeignShader;
use super::launch::{Variant, grid_job, map_job};
use super::{device::Gpu, failure::PollType, recorder::Job, recorder::Recorder};
use super::{shader::Shader, shader_cache::ShaderCache};
use crate::backend::code::KernelCode;
use crate::backend::scheduling::{Progress, Schedule};
use crate::backend::{
    Allocation, Arguments, Backend, Download, FaultSlot, GridDispatch, MapDispatch, Meter,
    Pipeline, Resource, ShaderDispatch, Ticket, View, Workgroup,
};
use crate::{ComputeDevice, Error, Result};
use std::sync::Arc;
use std::task::{Poll, Waker};
use std::time::{Duration, Instant};

/// Large enough to hide the cost of a submission, and small enough to overlap with the next.
const TRANSFER_BYTES: usize = 16 << 20;
/// A small round trip is over before a sleeping thread would have woken.
const SPIN: Duration = Duration::from_micros(200);
/// How often a thread that waits for the device looks whether it has been reset.
const PATIENCE: Duration = Duration::from_millis(50);

pub struct GpuContext {
    pub(super) shaders: Arc<ShaderCache>,
    pub(super) gpu: Arc<Gpu>,
    schedule: Arc<Schedule<Recorder>>,
    progress: Arc<Progress>,
    pub(super) bind_groups: Arc<BindGroups>,
}

impl GpuContext {
    pub(super) fn new(shaders: Arc<ShaderCache>, meter: &Arc<Meter>) -> Result<Self> {
        let gpu = shaders.gpu.clone();
        let progress = Arc::new(Progress::new(meter.clone()));
        let bind_groups = Arc::<BindGroups>::default();
        let recorder = Recorder::new(gpu.clone(), progress.clone(), bind_groups.clone())?;
        gpu.failure.probe(&gpu.device);
        gpu.failure.watch(Arc::downgrade(&progress) as _)?;
        Ok(Self { shaders, gpu, schedule: Schedule::new(recorder), progress, bind_groups })
    }

    pub(super) fn enqueue(&self, job: Job) -> Result<()> {
        self.schedule.push(job)
    }

    /// Does the poller's work on this thread, which is quicker than being woken by it.
    fn drive_until(&self, status: impl Fn() -> Poll<Result<()>>) -> Result<()> {
        // Spinning would take a core from a software driver.
        let spin = if self.device().is_gpu_accelerated() { SPIN } else { Duration::ZERO };
        let started = Instant::now();
        loop {
            if let Poll::Ready(result) = status() {
                return result;
            }
            let finished = self.progress.finished();
            self.schedule.advance();
            if started.elapsed() < spin {
                self.gpu.poll(PollType::Poll);
            } else if status().is_pending() {
                if let submission_index @ Some(_) = self.progress.oldest_running() {
                    self.gpu.poll(PollType::Wait { submission_index, timeout: Some(PATIENCE) });
                }
                self.progress.pause_until_past(finished);
            }
        }
    }

    fn run(
        &self,
        arguments: &Arguments,
        slot: FaultSlot,
        job: impl FnOnce(&Arc<Shader>) -> Result<Job>,
    ) -> Result<()> {
        let shader = arguments.pipeline.get::<Arc<Shader>>()?;
        if arguments.cancellation.is_cancelled() {
            return Err(Error::Cancelled);
        }
        self.enqueue(job(shader)?.reporting(slot, &shader.reporter, arguments.cancellation))
    }
}

impl Backend for GpuContext {
    fn device(&self) -> &ComputeDevice {
        &self.gpu.description
    }

    fn transfer_bytes(&self) -> usize {
        TRANSFER_BYTES
    }

    fn allocate(&self, bytes: usize) -> Result<Allocation> {
        GpuBuffer::new(&self.gpu, &self.bind_groups, bytes).map(Allocation::new)
    }

    fn upload(&self, to: &View, encode: &mut dyn FnMut(&mut [u8])) -> Result<()> {
        self.upload_bytes(to, encode)
    }

    fn download(&self, from: &View) -> Result<Box<dyn Download>> {
        self.download_bytes(from)
    }

    fn fill(&self, to: &View, element: &[u8]) -> Result<()> {
        self.fill_bytes(to, element)
    }

    fn copy(&self, from: &View, to: &View) -> Result<()> {
        self.copy_bytes(from, to)
    }

    fn supports(&self, code: &KernelCode) -> Result<()> {
        self.shaders.check_support(code)
    }

    fn prepare(&self, code: &KernelCode, workgroup: Option<Workgroup>) -> Result<Pipeline> {
        let shader = self.shaders.of_kernel(code, workgroup)?;
        Variant { workgroup, ..Variant::default() }.pipeline(&self.gpu, &shader)?;
        Ok(Pipeline::new(shader))
    }

    fn map(&self, map: &MapDispatch<'_>, slot: FaultSlot) -> Result<()> {
        self.run(&map.arguments, slot, |shader| map_job(&self.gpu, shader, map))
    }

    fn launch(&self, grid: &GridDispatch<'_>, slot: FaultSlot) -> Result<()> {
        self.run(&grid.arguments, slot, |shader| grid_job(&self.gpu, shader, grid))
    }

    fn flush(&self) -> Result<Ticket> {
        self.schedule.flush()
    }

    fn poll(&self, ticket: Ticket, waker: &Waker) -> Poll<Result<()>> {
        let status = self.progress.subscribe(ticket, waker);
        if status.is_pending() {
            self.gpu.poller.hurry();
        }
        status
    }

    fn wait(&self, ticket: Ticket) -> Result<()> {
        self.drive_until(|| self.progress.check(ticket))
    }

    fn lose(&self) {
        self.gpu.failure.set(Error::DeviceLost);
    }

    fn prepare_shader(
        &self,
        name: &str,
        module: naga::Module,
        resources: Vec<Resource>,
    ) -> Result<Pipeline> {
        ForeignShader::compile(&self.gpu, name, module, resources).map(Pipeline::new)
    }

    fn launch_shader(&self, launch: ShaderDispatch<'_>, slot: FaultSlot) -> Result<()> {
        self.enqueue(launch.pipeline.get::<ForeignShader>()?.job(&self.gpu, launch, slot)?)
    }

    #[cfg(feature = "wgpu-31")]
    fn wgpu_device(&self) -> Result<(&wgpu::Device, &wgpu::Queue)> {
        Ok((&self.gpu.device, &self.gpu.queue))
    }

    #[cfg(feature = "wgpu-31")]
    fn wrap_wgpu_buffer(&self, buffer: &wgpu::Buffer) -> Result<Allocation> {
        self.wrap(buffer)
    }

    #[cfg(feature = "wgpu-31")]
    fn hand_over(&self) -> Result<()> {
        let ticket = self.flush()?;
        match self.device().is_gpu_accelerated() {
            true => self.drive_until(|| self.progress.check_handed_over(ticket)),
            // The application's submission would wait for ours anyway.
            false => self.wait(ticket),
        }
    }
}
