//! A context's three streams, which act as one queue.
//!
//! Large uploads and downloads have a stream each, so that they overlap with each other and with
//! kernels. The commands that go to one stream in a row are a *run*, which an event ends. A command
//! waits for the run that last used each of its buffers, if that was on another stream.

use super::device::{Device, loss};
use super::driver::{Command, Driver};
use crate::{Result, lock};
use std::sync::{Arc, Mutex, OnceLock};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    Compute,
    Upload,
    Download,
}

pub struct Run<D: Driver> {
    lane: Lane,
    pub end: OnceLock<D::Event>,
}

/// A backend's buffer.
pub struct Memory<D: Driver> {
    pub raw: D::Memory,
    pub len: usize,
    last_use: Mutex<Option<Arc<Run<D>>>>,
}

pub struct Streams<D: Driver> {
    device: Arc<Device<D>>,
    compute: Arc<D::Stream>,
    /// Made on first use.
    transfers: [Option<D::Stream>; 2],
    current: Option<Arc<Run<D>>>,
    ended: Vec<Arc<Run<D>>>,
}

impl<D: Driver> Streams<D> {
    pub fn new(device: &Arc<Device<D>>, is_timed: bool) -> Result<Self> {
        let compute = Arc::new(device.vet(device.driver.stream(is_timed))?);
        let (transfers, current, ended) = Default::default();
        Ok(Self { device: device.clone(), compute, transfers, current, ended })
    }

    /// Zeroed memory. Nothing that is still to be queued can have used it, so it takes no turn.
    #[expect(unsafe_code)]
    pub fn allocate(&mut self, len: usize) -> Result<Arc<Memory<D>>> {
        let raw = self.device.vet(self.device.driver.allocate(&self.compute, len.max(1)))?;
        let memory = Arc::new(Memory { raw, len, last_use: Mutex::default() });
        self.enter(Lane::Compute, [&*memory])?;
        // SAFETY: it is the whole of a new memory, which a driver frees in this stream's order.
        unsafe { self.enqueue(Command::Clear { to: (&memory.raw, 0), len: len.max(1) })? };
        Ok(memory)
    }

    /// Has the next commands go to `lane`, after all that has used these memories.
    #[expect(unsafe_code)]
    pub fn enter<'a>(
        &mut self,
        lane: Lane,
        memories: impl IntoIterator<Item = &'a Memory<D>>,
    ) -> Result<()> {
        if self.current.as_ref().is_some_and(|run| run.lane != lane) {
            self.end_run()?;
        }
        if let Some(absent @ None) =
            (lane as usize).checked_sub(1).map(|at| &mut self.transfers[at])
        {
            *absent = Some(self.device.vet(self.device.driver.stream(false))?);
        }
        let open = || Arc::new(Run { lane, end: OnceLock::new() });
        let current = self.current.get_or_insert_with(open).clone();
        for memory in memories {
            let mut last_use = lock(&memory.last_use);
            if let Some(event) =
                last_use.as_ref().filter(|run| run.lane != lane).and_then(|run| run.end.get())
            {
                // SAFETY: it touches no memory.
                unsafe { self.enqueue(Command::Await(event))? };
            }
            *last_use = Some(current.clone());
        }
        Ok(())
    }

    /// # Safety
    ///
    /// As for [`Driver::enqueue`]. What `enter` was given is ordered among the streams.
    #[expect(unsafe_code)]
    pub unsafe fn enqueue(&self, command: Command<'_, D>) -> Result<()> {
        let lane = self.current.as_ref().map_or(Lane::Compute, |run| run.lane);
        // SAFETY: the caller's promise.
        self.device.vet(unsafe { self.device.driver.enqueue(self.stream(lane), command) })
    }

    fn stream(&self, lane: Lane) -> &D::Stream {
        let own = (lane as usize).checked_sub(1).and_then(|at| self.transfers[at].as_ref());
        own.unwrap_or(&self.compute)
    }

    /// Gives the run, if there was one. If it fails, the device is lost.
    pub fn end_run(&mut self) -> Result<Option<Arc<Run<D>>>> {
        let Some(run) = self.current.take() else { return Ok(None) };
        let event = self.device.driver.mark(self.stream(run.lane));
        let event = event.map_err(|error| self.device.failure.note(loss(error)))?;
        run.end.get_or_init(|| event);
        self.ended.push(run.clone());
        Ok(Some(run))
    }

    /// All runs since the last call.
    pub fn take_runs(&mut self) -> Result<Vec<Arc<Run<D>>>> {
        self.end_run()?;
        Ok(std::mem::take(&mut self.ended))
    }
}
