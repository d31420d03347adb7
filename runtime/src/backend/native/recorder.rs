//! Gives a context's commands to its streams, and counts them into batches.
//!
//! This is the one place that vouches for a command: it checks each range, orders the streams, and
//! has the batch hold all that the command touches.

#![expect(unsafe_code)]

use super::driver::{Command, Driver, Launch};
use super::streams::{Lane, Memory, Run, Streams};
use super::watcher::{Held, Watcher};
use super::{device::Device, staging::Staging};
use crate::backend::scheduling::{
    self, Backlog, Ledger, Progress, Receipt, Record, Reporter, Submission,
};
use crate::backend::{View, meter::Busy};
use crate::{Error, Result, lock};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

/// Bytes of fault slots that a batch has room for at first.
const FAULT_BYTES: usize = 64 << 10;
/// A smaller transfer is over before a stream of its own would pay.
const OVERLAPPED_BYTES: usize = 256 << 10;

pub type Job<D> = scheduling::Job<Recorder<D>>;

/// Some bytes of a buffer.
pub struct Region<D: Driver> {
    pub memory: Arc<Memory<D>>,
    pub start: usize,
    pub len: usize,
}

impl<D: Driver> Region<D> {
    pub fn of(view: &View) -> Result<Self> {
        Self::new(view.allocation.get::<Arc<Memory<D>>>()?, view.byte_offset(), view.byte_len())
    }

    pub fn new(memory: &Arc<Memory<D>>, start: usize, len: usize) -> Result<Self> {
        match start.checked_add(len).is_some_and(|end| end <= memory.len) {
            true => Ok(Self { memory: memory.clone(), start, len }),
            false => Err(Error::internal("a view is outside its buffer")),
        }
    }

    pub fn place(&self) -> (&D::Memory, usize) {
        (&self.memory.raw, self.start)
    }
}

pub struct Recorder<D: Driver> {
    pub device: Arc<Device<D>>,
    progress: Arc<Progress>,
    streams: Arc<Mutex<Streams<D>>>,
    watcher: Arc<Watcher<D>>,
    /// Every batch uses it from the start, and leaves it cleared.
    faults: Option<Arc<Memory<D>>>,
    /// For values that a kernel takes through a pointer.
    values: Option<Arc<Memory<D>>>,
    batch: Option<Batch<D>>,
}

struct Batch<D: Driver> {
    ledger: Ledger,
    busy: Busy,
    held: Held,
    fault_words: usize,
    laps: Vec<[Option<Arc<Run<D>>>; 2]>,
}

impl<D: Driver> Recorder<D> {
    pub fn new(
        device: &Arc<Device<D>>,
        progress: &Arc<Progress>,
        streams: &Arc<Mutex<Streams<D>>>,
        watcher: &Arc<Watcher<D>>,
    ) -> Self {
        let (streams, watcher) = (streams.clone(), watcher.clone());
        let (faults, values, batch) = Default::default();
        Self {
            device: device.clone(),
            progress: progress.clone(),
            streams,
            watcher,
            faults,
            values,
            batch,
        }
    }

    fn batch(&mut self) -> &mut Batch<D> {
        let open = || Batch {
            ledger: Ledger::open(),
            busy: self.progress.meter.busy(),
            held: Vec::new(),
            fault_words: 0,
            laps: Vec::new(),
        };
        self.batch.get_or_insert_with(open)
    }

    /// # Safety
    ///
    /// The command touches only `regions`, and host memory that the batch holds.
    unsafe fn enqueue(
        &mut self,
        lane: Lane,
        regions: &[&Region<D>],
        command: Command<'_, D>,
    ) -> Result<()> {
        self.batch().held.extend(regions.iter().map(|region| region.memory.clone() as _));
        let mut streams = lock(&self.streams);
        streams.enter(lane, regions.iter().map(|region| &*region.memory))?;
        // SAFETY: a region lies within its memory, which is now held and ordered.
        unsafe { streams.enqueue(command) }
    }

    pub fn upload(&mut self, from: &Arc<Staging<D>>, to: &Region<D>) -> Result<()> {
        let (len, lane) = (to.len.min(from.len), transfer_lane(Lane::Upload, to.len));
        self.batch().held.push(from.clone());
        // SAFETY: both have `len` bytes, and nothing writes staging memory that is shared.
        unsafe {
            self.enqueue(lane, &[to], Command::Upload { from: from.address(), to: to.place(), len })
        }
    }

    /// Nothing else may have read or written `to`.
    pub fn download(&mut self, from: &Region<D>, to: &Arc<Staging<D>>) -> Result<()> {
        let (len, lane) = (to.len.min(from.len), transfer_lane(Lane::Download, from.len));
        self.batch().held.push(to.clone());
        // SAFETY: both have `len` bytes, and the staging memory is read only after the batch.
        unsafe {
            self.enqueue(
                lane,
                &[from],
                Command::Download { from: from.place(), to: to.address(), len },
            )
        }
    }

    pub fn copy(&mut self, from: &Region<D>, to: &Region<D>) -> Result<()> {
        let command =
            Command::Copy { from: from.place(), to: to.place(), len: from.len.min(to.len) };
        // SAFETY: it stays within both.
        unsafe { self.enqueue(Lane::Compute, &[from, to], command) }
    }

    pub fn clear(&mut self, to: &Region<D>) -> Result<()> {
        // SAFETY: it stays within the region.
        unsafe {
            self.enqueue(Lane::Compute, &[to], Command::Clear { to: to.place(), len: to.len })
        }
    }

    /// A copy on the device, which lasts until the next call.
    pub fn place_values(&mut self, bytes: &[u8]) -> Result<Region<D>> {
        let mut staging = Staging::new(&self.device.driver, &self.device.staging, bytes.len())?;
        staging.bytes_mut().copy_from_slice(bytes);
        let region =
            Region::new(grown(&mut self.values, &self.streams, bytes.len())?, 0, bytes.len())?;
        self.upload(&Arc::new(staging), &region).and(Ok(region))
    }

    /// Where the next launch has its messages and its fault slot.
    pub fn reserve_report(&mut self, reporter: &Reporter) -> Result<Region<D>> {
        let (len, room) =
            (reporter.words() * 4, self.faults.as_ref().map_or(0, |faults| faults.len));
        if self
            .batch
            .as_ref()
            .is_some_and(|batch| batch.fault_words > 0 && batch.fault_words * 4 + len > room)
        {
            self.submit()?;
        }
        let start = self.batch().fault_words * 4;
        Region::new(grown(&mut self.faults, &self.streams, len.max(FAULT_BYTES))?, start, len)
    }

    /// Records the dispatches of one kernel, which `owner` keeps loaded. With a `reporter`, it
    /// counts as a launch.
    ///
    /// # Safety
    ///
    /// Each dispatch has the arguments that its kernel declares, and touches only `regions`.
    pub unsafe fn launch<'a>(
        &mut self,
        owner: Arc<dyn Send + Sync>,
        reporter: Option<&Arc<Reporter>>,
        regions: &[&Region<D>],
        dispatches: impl Iterator<Item = Launch<'a, D>>,
    ) -> Result<()> {
        let is_timed = reporter.is_some() && self.progress.meter.options.profiling();
        let mark = |streams: &Mutex<Streams<D>>| {
            let mut streams = lock(streams);
            streams.enter(Lane::Compute, regions.iter().map(|region| &*region.memory))?;
            streams.end_run()
        };
        self.batch().held.push(owner);
        let start = is_timed.then(|| mark(&self.streams)).transpose()?;
        for (earlier, dispatch) in dispatches.enumerate() {
            // SAFETY: the caller's promise.
            let queued = unsafe { self.enqueue(Lane::Compute, regions, Command::Launch(dispatch)) };
            // A part of a launch cannot be taken back.
            queued
                .map_err(|error| if earlier == 0 { error } else { self.progress.give_up(error) })?;
        }
        let lap = start.map(|start| Ok::<_, Error>([start, mark(&self.streams)?])).transpose()?;
        if let Some(reporter) = reporter {
            let Batch { ledger, fault_words, laps, .. } = self.batch();
            let (words, number) =
                (*fault_words..*fault_words + reporter.words(), laps.len() as u32);
            *fault_words = words.end;
            let lap = lap.map(|lap| laps.push(lap)).map(|()| number);
            ledger.launches.push(scheduling::Launch {
                slot: None,
                reporter: reporter.clone(),
                words,
                lap,
            });
        }
        Ok(())
    }

    fn read_faults(&mut self) -> Result<Option<Arc<Staging<D>>>> {
        let len = self.batch().fault_words * 4;
        let Some(faults) = self.faults.as_ref().filter(|_| len > 0) else { return Ok(None) };
        let region = Region::new(faults, 0, len)?;
        let words = Arc::new(Staging::new(&self.device.driver, &self.device.staging, len)?);
        self.download(&region, &words)?;
        self.clear(&region).and(Ok(Some(words)))
    }
}

fn transfer_lane(own: Lane, len: usize) -> Lane {
    if len < OVERLAPPED_BYTES { Lane::Compute } else { own }
}

fn grown<'a, D: Driver>(
    memory: &'a mut Option<Arc<Memory<D>>>,
    streams: &Mutex<Streams<D>>,
    len: usize,
) -> Result<&'a Arc<Memory<D>>> {
    let kept = memory.clone().filter(|memory| memory.len >= len);
    Ok(memory.insert(kept.map_or_else(|| lock(streams).allocate(len.next_power_of_two()), Ok)?))
}

impl<D: Driver> Record for Recorder<D> {
    fn progress(&self) -> &Arc<Progress> {
        &self.progress
    }

    fn health(&self) -> Result<()> {
        self.device.failure.check()
    }

    fn ledger(&self) -> Option<&Ledger> {
        self.batch.as_ref().map(|batch| &batch.ledger)
    }

    fn open_ledger(&mut self) -> &mut Ledger {
        &mut self.batch().ledger
    }

    fn submit(&mut self) -> Result<()> {
        let words = self.batch.is_some().then(|| self.read_faults());
        let (Some(words), Some(Batch { ledger, busy, held, laps, .. })) =
            (words, self.batch.take())
        else {
            return Ok(());
        };
        let words = words.map_err(|error| self.progress.give_up(error));
        let runs = lock(&self.streams).take_runs();
        let runs = match runs {
            Ok(runs) => runs,
            Err(error) => {
                // Nothing will tell when the device is done with it.
                std::mem::forget(held);
                return Err(self.progress.give_up(error));
            }
        };
        let readings =
            Readings { device: self.device.clone(), words: words.clone().ok().flatten(), laps };
        let (opened, number) =
            (ledger.opened, self.progress.add(Submission::new(ledger, readings, 1)));
        self.progress.note_start(number, number, busy);
        self.watcher.follow(number, opened, runs, held);
        words.map(drop)
    }

    fn watch(&self, backlog: Weak<dyn Backlog>) {
        self.watcher.watch(backlog);
    }

    fn hurry(&self) {
        self.watcher.hurry();
    }
}

impl<D: Driver> Drop for Recorder<D> {
    /// The streams already have the open batch's commands.
    fn drop(&mut self) {
        drop(self.submit());
    }
}

struct Readings<D: Driver> {
    device: Arc<Device<D>>,
    words: Option<Arc<Staging<D>>>,
    laps: Vec<[Option<Arc<Run<D>>>; 2]>,
}

impl<D: Driver> Receipt for Readings<D> {
    fn read(&self, read: &mut dyn FnMut(&[u8])) -> Result<()> {
        // SAFETY: a receipt is read once its batch has run.
        read(self.words.as_ref().map_or(&[], |words| unsafe { words.bytes() }));
        Ok(())
    }

    fn lap_time(&self, lap: u32) -> Option<Duration> {
        let [start, end] = self.laps[lap as usize].each_ref().map(|run| run.as_ref()?.end.get());
        self.device.driver.elapsed(start?, end?)
    }
}
