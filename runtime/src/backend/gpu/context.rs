//! One context's queue on a GPU.

use super::buffer::{BindGroups, GpuBuffer};
use super::launch::{Variant, split_grid, split_map};
use super::progress::Progress;
use super::recorder::{Dispatch, Recorder};
use super::{device::Gpu, shader::Shader, support::check_support};
use crate::backend::code::KernelCode;
use crate::backend::{
    Allocation, Arguments, Backend, Download, FaultSlot, GridDispatch, MapDispatch, Meter,
    Pipeline, Ticket, View, Workgroup,
};
use crate::{ComputeDevice, Error, Result, lock};
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Poll, Waker};
use std::time::{Duration, Instant};
use wgpu::PollType;

/// Large enough to hide the cost of a submission, and small enough to overlap with the next.
const TRANSFER_BYTES: usize = 16 << 20;
/// A small round trip is over before a sleeping thread would have woken.
const SPIN: Duration = Duration::from_micros(200);
/// How often a thread that waits for the device looks whether it has been reset.
const PATIENCE: Duration = Duration::from_millis(50);

pub struct GpuContext {
    pub gpu: Arc<Gpu>,
    recorder: Mutex<Recorder>,
    progress: Arc<Progress>,
    pub(super) bind_groups: Arc<BindGroups>,
}

impl GpuContext {
    pub fn new(gpu: Arc<Gpu>, meter: &Arc<Meter>) -> Result<Self> {
        let progress = Arc::new(Progress::new(meter.clone()));
        let bind_groups = Arc::<BindGroups>::default();
        let recorder = Recorder::new(gpu.clone(), progress.clone(), bind_groups.clone())?.into();
        gpu.failure.probe(&gpu.device);
        gpu.failure.watch(&progress)?;
        Ok(Self { gpu, recorder, progress, bind_groups })
    }

    pub fn recorder(&self) -> Result<MutexGuard<'_, Recorder>> {
        self.gpu.health()?;
        if let Poll::Ready(Err(error)) = self.progress.check(Ticket(0)) {
            return Err(error);
        }
        Ok(lock(&self.recorder))
    }

    fn run(
        &self,
        arguments: &Arguments,
        slot: FaultSlot,
        split: impl FnOnce(&Shader) -> Result<Vec<Dispatch>>,
    ) -> Result<()> {
        let shader = arguments.pipeline.get::<Arc<Shader>>()?;
        if arguments.cancellation.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let dispatches = split(shader)?;
        self.recorder()?.dispatch(shader, dispatches, Some(slot))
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

    fn copy_field(&self, from: &View, offset: usize, to: &View) -> Result<()> {
        self.copy_field_bytes(from, offset, to)
    }

    fn supports(&self, code: &KernelCode) -> Result<()> {
        check_support(&self.gpu, &code.program().name, &code.portable_shader().interface)
    }

    fn prepare(&self, code: &KernelCode, workgroup: Option<Workgroup>) -> Result<Pipeline> {
        let shader = Shader::of_kernel(&self.gpu, code)?;
        Variant { workgroup, ..Variant::default() }.pipeline(&self.gpu, &shader)?;
        Ok(Pipeline::new(shader))
    }

    fn map(&self, map: &MapDispatch<'_>, slot: FaultSlot) -> Result<()> {
        self.run(&map.arguments, slot, |shader| split_map(&self.gpu, shader, map))
    }

    fn launch(&self, grid: &GridDispatch<'_>, slot: FaultSlot) -> Result<()> {
        self.run(&grid.arguments, slot, |shader| split_grid(&self.gpu, shader, grid))
    }

    fn flush(&self) -> Result<Ticket> {
        self.recorder()?.submit()
    }

    fn poll(&self, ticket: Ticket, waker: &Waker) -> Poll<Result<()>> {
        let status = self.progress.subscribe(ticket, waker);
        if status.is_pending() {
            self.gpu.poller.hurry();
        }
        status
    }

    fn wait(&self, ticket: Ticket) -> Result<()> {
        // Spinning would take a core from a software driver.
        let spin = if self.device().is_gpu_accelerated() { SPIN } else { Duration::ZERO };
        let started = Instant::now();
        loop {
            if let Poll::Ready(result) = self.progress.check(ticket) {
                return result;
            }
            if started.elapsed() < spin {
                self.gpu.poll(PollType::Poll);
                continue;
            }
            if let index @ Some(_) = self.progress.running(ticket) {
                self.gpu.poll(PollType::Wait { submission_index: index, timeout: Some(PATIENCE) });
            }
            self.progress.pause_for(ticket);
        }
    }

    fn lose(&self) {
        self.gpu.failure.set(Error::DeviceLost);
    }

    fn as_gpu(&self) -> Option<&Self> {
        Some(self)
    }
}
