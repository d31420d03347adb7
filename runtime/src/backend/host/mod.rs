//! The queue and the buffers that the CPU and reference backends share.

mod executor;
mod job;
mod memory;
mod pieces;
mod provider;
mod queue;

pub(crate) use executor::{Column, Executor, GridJob, HostMemory, MAX_COLUMNS, MapJob, Routine};
pub(crate) use pieces::HostMap;
pub(crate) use provider::HostProvider;

use super::{Allocation, Backend, Download, FaultSlot, GridDispatch, MapDispatch};
use super::{Arguments, InPlaceMap, Meter, Pipeline, Ticket, View, Workgroup};
use crate::backend::code::KernelCode;
use crate::element::encode_in_parallel;
use crate::{ComputeDevice, DeviceStatus, Error, Result, bytes::AlignedBytes, parallel};
use job::Job;
use memory::{HostBuffer, PendingSnapshot, Snapshot, Writer};
use queue::JobQueue;
use std::sync::{Arc, OnceLock};
use std::task::{Poll, Waker};

/// Elements that one thread fills at a time.
const FILL_BLOCK: usize = 128 << 10;

pub(crate) struct HostBackend {
    executor: Arc<dyn Executor>,
    meter: Arc<Meter>,
    queue: JobQueue,
    /// A write failed, so the buffers may hold anything.
    failure: Arc<OnceLock<Error>>,
}

impl HostBackend {
    pub fn new(executor: Arc<dyn Executor>, meter: &Arc<Meter>) -> Self {
        Self {
            executor,
            meter: Arc::clone(meter),
            queue: JobQueue::default(),
            failure: Arc::default(),
        }
    }

    fn job(&self, arguments: Arguments<'_>) -> Result<Job> {
        Job::new(&self.executor, &self.meter, arguments)
    }

    fn health(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Gives a buffer that is about to be written storage of its own, if a download shares it. Only
    /// when memory is short does it wait, for queued work to free what it holds.
    fn unshare(&self, view: &View, overwritten: usize) -> Result<()> {
        if !HostBuffer::of(view)?.has_readers() {
            return Ok(());
        }
        let job = HostBuffer::unshare(view, overwritten).or_else(|_| {
            self.queue.wait(self.queue.end());
            HostBuffer::unshare(view, overwritten)
        })?;
        self.queue.push(job)
    }

    /// Queues the overwriting of a view, which can only fail by a bug here.
    fn queue_write(
        &self,
        to: &View,
        write: impl FnOnce(Writer<'_>) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        self.unshare(to, to.byte_len())?;
        let (to, failure) = (to.clone(), self.failure.clone());
        self.queue.push(move || {
            if let Err(error) = parallel::catch_panic(|| write(Writer::of(&to)?)) {
                failure.get_or_init(|| error);
            }
        })
    }
}

impl Backend for HostBackend {
    fn device(&self) -> &ComputeDevice {
        self.executor.device()
    }

    /// Downloads are not staged, and an upload to a whole buffer becomes that buffer.
    fn transfer_bytes(&self) -> usize {
        usize::MAX
    }

    fn allocate(&self, bytes: usize) -> Result<Allocation> {
        HostBuffer::allocate(&self.meter, bytes)
    }

    fn upload(&self, to: &View, encode: &mut dyn FnMut(&mut [u8])) -> Result<()> {
        if !HostBuffer::of(to)?.has_readers() && self.queue.is_idle() {
            encode(Writer::of(to)?.bytes());
            return Ok(());
        }
        let mut staged = AlignedBytes::zeroed(to.byte_len())?;
        encode(&mut staged);
        self.queue_write(to, |writer| {
            writer.replace(staged);
            Ok(())
        })
    }

    fn download(&self, from: &View) -> Result<Box<dyn Download>> {
        let (pending, take) = PendingSnapshot::of(from)?;
        self.queue.push(take)?;
        Ok(Box::new(pending))
    }

    fn fill(&self, to: &View, element: &[u8]) -> Result<()> {
        let element = element.to_vec();
        self.queue_write(to, move |mut writer| {
            parallel::try_for_each(writer.bytes().chunks_mut(FILL_BLOCK * element.len()), |block| {
                repeat_into(&element, block);
                Ok(())
            })
        })
    }

    fn copy(&self, from: &View, to: &View) -> Result<()> {
        let from = from.clone();
        self.queue_write(to, move |mut writer| {
            encode_in_parallel(&Snapshot::of(&from)?, 0..from.len, writer.bytes())
        })
    }

    fn supports(&self, _: &KernelCode) -> Result<()> {
        Ok(())
    }

    fn prepare(&self, code: &KernelCode, _: Option<Workgroup>) -> Result<Pipeline> {
        Ok(Pipeline::new(code.clone()))
    }

    fn map(&self, dispatch: &MapDispatch<'_>, slot: FaultSlot) -> Result<()> {
        let job = self.job(dispatch.arguments)?;
        self.unshare(dispatch.output, 0)?;
        let (sources, output) = (dispatch.sources.to_vec(), dispatch.output.clone());
        self.queue.push(move || job.run_for(slot, |job| job.map(&sources, &output)))
    }

    fn launch(&self, dispatch: &GridDispatch<'_>, slot: FaultSlot) -> Result<()> {
        let (job, grid) = (self.job(dispatch.arguments)?, dispatch.grid);
        job.written().try_for_each(|view| self.unshare(view, 0))?;
        self.queue.push(move || job.run_for(slot, |job| job.launch(grid)))
    }

    fn flush(&self) -> Result<Ticket> {
        Ok(self.queue.end())
    }

    fn poll(&self, ticket: Ticket, waker: &Waker) -> Poll<Result<()>> {
        self.queue.poll(ticket, waker).map(|()| self.health())
    }

    fn wait(&self, ticket: Ticket) -> Result<()> {
        self.queue.wait(ticket);
        self.health()
    }

    fn lose(&self) {
        self.device().status.set(DeviceStatus::Lost);
        self.queue.close();
    }

    fn shares_memory(&self) -> bool {
        true
    }

    fn map_in_place(&self, map: InPlaceMap<'_>) -> Result<()> {
        let InPlaceMap { arguments, columns, items, outputs, console } = map;
        let columns: Vec<_> = columns.iter().map(|column| Some(&**column)).collect();
        let (result, log) =
            self.job(arguments)?.run(None, |job| job.map_columns(&columns, items, outputs));
        log.into_iter().for_each(|log| console.push(log, 0));
        result
    }

    fn prefers_routines(&self) -> bool {
        self.executor.prefers_routines()
    }

    fn run_routine(&self, routine: Routine, slot: FaultSlot) -> Result<()> {
        let Routine { name, read, written, work } = routine;
        written.iter().try_for_each(|view| self.unshare(view, 0))?;
        let executor = Arc::clone(&self.executor);
        let run = move || {
            let read = read.iter().map(Snapshot::of).collect::<Result<Vec<_>>>()?;
            let mut written = written.iter().map(Writer::of).collect::<Result<Vec<_>>>()?;
            let read: Vec<_> = read.iter().map(Snapshot::bytes).collect();
            work(&*executor, &read, &mut written.iter_mut().map(Writer::bytes).collect::<Vec<_>>())
        };
        let meter = Arc::clone(&self.meter);
        self.queue.push(move || {
            slot.run(|slot| meter.running(name, slot.algorithm, || parallel::catch_panic(run)))
        })
    }
}

/// Doubles the filled part, so that small elements take few copies.
fn repeat_into(element: &[u8], bytes: &mut [u8]) {
    bytes[..element.len()].copy_from_slice(element);
    let mut filled = element.len();
    while filled < bytes.len() {
        let more = filled.min(bytes.len() - filled);
        bytes.copy_within(..more, filled);
        filled += more;
    }
}
