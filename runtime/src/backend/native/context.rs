//! One context's queue on a CUDA or an OpenCL device.

use super::kernel::{Kernel, Target, fitting};
use super::recorder::{Job, Recorder};
use super::streams::{Memory, Streams};
use super::{device::Device, driver::Driver, foreign, launch, transfer, watcher::Watcher};
use crate::backend::code::KernelCode;
use crate::backend::foreign::{Compiled, Refusal, Text};
use crate::backend::scheduling::{Progress, Schedule};
use crate::backend::{
    Allocation, Arguments, Backend, Download, FaultSlot, GridDispatch, MapDispatch, Meter,
    NativeDispatch, Pipeline, Ticket, View, Workgroup,
};
use crate::{ComputeDevice, Error, Result, lock};
use std::sync::{Arc, Mutex};
use std::task::{Poll, Waker};
use std::time::{Duration, Instant};

/// Large enough to hide the cost of a command, and small enough to overlap with the next.
const TRANSFER_BYTES: usize = 16 << 20;
/// A small round trip is over before a sleeping thread would have woken.
const SPIN: Duration = Duration::from_micros(200);
/// The largest element that a kernel can have.
const BLANK_BYTES: usize = 64 << 10;

pub struct NativeContext<D: Driver> {
    device: Arc<Device<D>>,
    streams: Arc<Mutex<Streams<D>>>,
    schedule: Arc<Schedule<Recorder<D>>>,
    progress: Arc<Progress>,
    watcher: Arc<Watcher<D>>,
    blank: Arc<Memory<D>>,
}

impl<D: Driver> NativeContext<D> {
    pub fn new(device: &Arc<Device<D>>, meter: &Arc<Meter>) -> Result<Self> {
        let progress = Arc::new(Progress::new(meter.clone()));
        device.failure.watch(Arc::downgrade(&progress) as _)?;
        transfer::prepare(device)?;
        let mut streams = Streams::new(device, meter.options.profiling())?;
        let blank = streams.allocate(BLANK_BYTES)?;
        let (streams, watcher) = (Arc::new(Mutex::new(streams)), Watcher::new(device, &progress));
        let schedule = Schedule::new(Recorder::new(device, &progress, &streams, &watcher));
        Ok(Self { device: device.clone(), streams, schedule, progress, watcher, blank })
    }

    fn target(&self) -> Target<'_> {
        Target {
            language: D::LANGUAGE,
            device: &self.device.description,
            limits: self.device.limits,
        }
    }

    fn run(&self, arguments: &Arguments, slot: FaultSlot, job: Job<D>) -> Result<()> {
        if arguments.cancellation.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let reporter = &arguments.pipeline.get::<Arc<Kernel<D>>>()?.reporter;
        self.schedule.push(job.reporting(slot, reporter, arguments.cancellation))
    }
}

impl<D: Driver> Backend for NativeContext<D> {
    fn device(&self) -> &ComputeDevice {
        &self.device.description
    }

    fn transfer_bytes(&self) -> usize {
        TRANSFER_BYTES
    }

    fn allocate(&self, bytes: usize) -> Result<Allocation> {
        lock(&self.streams).allocate(bytes).map(Allocation::new)
    }

    fn upload(&self, to: &View, encode: &mut dyn FnMut(&mut [u8])) -> Result<()> {
        self.schedule.push(transfer::upload(&self.device, to, encode)?)
    }

    fn download(&self, from: &View) -> Result<Box<dyn Download>> {
        let (job, download) = transfer::download(&self.device, from)?;
        self.schedule.push(job).and(Ok(download))
    }

    fn fill(&self, to: &View, element: &[u8]) -> Result<()> {
        self.schedule.push(transfer::fill(&self.device, to, element)?)
    }

    fn copy(&self, from: &View, to: &View) -> Result<()> {
        self.schedule.push(transfer::copy(from, to)?)
    }

    fn supports(&self, code: &KernelCode) -> Result<()> {
        self.target().source(code, None).map(drop)
    }

    fn prepare(&self, code: &KernelCode, workgroup: Option<Workgroup>) -> Result<Pipeline> {
        let (target, cache) = (self.target(), &self.device.kernels);
        let source = target.source(code, workgroup)?;
        let (id, known) = (source.id, lock(cache).get(&source.id).cloned());
        let compile = || Kernel::compile(&self.device.driver, &target, code, source).map(Arc::new);
        let mut kernel = known.map_or_else(compile, Ok)?;
        // Kernels from text come and go, so the device does not keep them.
        if !code.is_from_text() {
            kernel = lock(cache).entry(id).or_insert(kernel).clone();
        }
        if let Some(Workgroup { size, .. }) = workgroup {
            fitting(size, kernel.most_threads, kernel.can_shrink, &code.program().name)?;
        }
        Ok(Pipeline::new(kernel))
    }

    fn map(&self, map: &MapDispatch<'_>, slot: FaultSlot) -> Result<()> {
        self.run(&map.arguments, slot, launch::map_job(map, self.blank.clone())?)
    }

    fn launch(&self, grid: &GridDispatch<'_>, slot: FaultSlot) -> Result<()> {
        self.run(&grid.arguments, slot, launch::grid_job(grid, self.blank.clone())?)
    }

    fn flush(&self) -> Result<Ticket> {
        self.schedule.flush()
    }

    fn poll(&self, ticket: Ticket, waker: &Waker) -> Poll<Result<()>> {
        let status = self.progress.subscribe(ticket, waker);
        if status.is_pending() {
            self.watcher.hurry();
        }
        status
    }

    /// At first it does the watcher's work itself, which is quicker than being woken by that.
    fn wait(&self, ticket: Ticket) -> Result<()> {
        // Spinning would take a core from a driver that runs on the CPU.
        let spin = if self.device().is_gpu_accelerated() { SPIN } else { Duration::ZERO };
        let started = Instant::now();
        while started.elapsed() < spin && self.progress.check(ticket).is_pending() {
            self.watcher.poll();
            self.schedule.advance();
        }
        pollster::block_on(std::future::poll_fn(|context| self.poll(ticket, context.waker())))
    }

    fn lose(&self) {
        self.device.failure.set(Error::DeviceLost);
    }

    fn cause_of_loss(&self) -> Error {
        self.device.failure.check().err().unwrap_or(Error::DeviceLost)
    }

    fn prepare_native(&self, text: &Text<'_>) -> Result<Compiled, Refusal> {
        foreign::compile(&self.device, text)
    }

    fn launch_native(&self, launch: NativeDispatch<'_>, slot: FaultSlot) -> Result<()> {
        self.schedule.push(foreign::job(&self.device, launch, self.blank.clone(), slot)?)
    }
}
