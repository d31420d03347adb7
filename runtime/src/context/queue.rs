//! Hands a backend its dispatches, waits for it, and keeps its queue bounded.

use crate::backend::{Algorithm, Backend, Console, FaultSlot, GridDispatch, InPlaceMap, Log};
use crate::backend::{MapDispatch, Meter, Ticket, Unreported, code::KernelCode};
use crate::verify::Sampler;
use crate::{Result, lock, task::WaitMode};
use std::collections::VecDeque;
use std::future::poll_fn;
use std::sync::{Arc, Mutex};

/// Queued work is flushed in groups of this many calls, or of this many bytes.
const GROUP_CALLS: usize = 256;
const GROUP_BYTES: usize = 16 << 20;
/// Enough unfinished groups to keep a device busy while the next is made.
const GROUPS_AHEAD: usize = 3;
/// The most that a task converts between two chances for its executor to run others.
const POLL_BYTES: usize = 4 << 20;

pub(crate) struct Queue {
    backend: Arc<dyn Backend>,
    backlog: Mutex<Backlog>,
    unreported: Unreported,
    console: Arc<Console>,
    sampler: Option<Sampler>,
}

#[derive(Default)]
struct Backlog {
    calls: usize,
    bytes: usize,
    groups: VecDeque<Ticket>,
}

impl Queue {
    pub fn new(backend: Arc<dyn Backend>, meter: &Meter) -> Self {
        let verifies = meter.debugging.as_ref().is_ok_and(|debugging| debugging.verify);
        let (console, sampler) = (meter.console.clone(), verifies.then(Sampler::default));
        Self {
            backend,
            backlog: Mutex::default(),
            unreported: Unreported::default(),
            console,
            sampler,
        }
    }

    pub fn map(&self, dispatch: &MapDispatch<'_>, slot: FaultSlot) -> Result<()> {
        let slot = self.with_console(dispatch.arguments.code, slot);
        match self.sampler() {
            Some(sampler) => sampler.map(&*self.backend, dispatch, slot),
            None => self.backend.map(dispatch, slot),
        }
    }

    pub fn map_in_place(&self, map: InPlaceMap<'_>) -> Result<()> {
        match self.sampler() {
            Some(sampler) => sampler.map_in_place(&*self.backend, map),
            None => self.backend.map_in_place(map),
        }
    }

    pub fn launch(&self, dispatch: &GridDispatch<'_>, slot: FaultSlot) -> Result<()> {
        let slot = self.with_console(dispatch.arguments.code, slot);
        match self.sampler() {
            Some(sampler) => sampler.launch(&*self.backend, dispatch, slot),
            None => self.backend.launch(dispatch, slot),
        }
    }

    pub fn is_verifying(&self) -> bool {
        self.sampler.is_some()
    }

    /// Only the user's kernels are checked.
    fn sampler(&self) -> Option<&Sampler> {
        self.sampler.as_ref().filter(|_| !Algorithm::is_entered())
    }

    /// The lines that wait to be printed count towards the bound on the queue.
    fn with_console(&self, code: &KernelCode, slot: FaultSlot) -> FaultSlot {
        if !code.prints() {
            return slot;
        }
        lock(&self.backlog).bytes += Log::BYTES;
        slot.printing_to(&self.console)
    }

    pub fn backend(&self) -> &Arc<dyn Backend> {
        &self.backend
    }

    /// The fault that `synchronize` will give.
    pub fn unreported(&self) -> &Unreported {
        &self.unreported
    }

    /// How many elements go into one transfer.
    pub fn transfer_len(&self, element_size: usize, mode: WaitMode) -> usize {
        let bytes = match mode {
            WaitMode::Blocking => self.backend.transfer_bytes(),
            WaitMode::Executor => self.backend.transfer_bytes().min(POLL_BYTES),
        };
        (bytes / element_size.max(1)).max(1)
    }

    /// Counts a call that may keep `bytes` alive while it is queued, and waits if there are too many.
    pub async fn pace(&self, bytes: usize, mode: WaitMode) -> Result<()> {
        match self.count(bytes)? {
            Some(oldest) => self.reach(oldest, mode).await,
            None => Ok(()),
        }
    }

    fn count(&self, bytes: usize) -> Result<Option<Ticket>> {
        let mut backlog = lock(&self.backlog);
        backlog.calls += 1;
        backlog.bytes = backlog.bytes.saturating_add(bytes);
        if backlog.calls < GROUP_CALLS && backlog.bytes < GROUP_BYTES {
            return Ok(None);
        }
        (backlog.calls, backlog.bytes) = (0, 0);
        backlog.groups.push_back(self.backend.flush()?);
        Ok(if backlog.groups.len() > GROUPS_AHEAD { backlog.groups.pop_front() } else { None })
    }

    /// It also prints what the finished work has.
    pub async fn reach(&self, ticket: Ticket, mode: WaitMode) -> Result<()> {
        let reached = match mode {
            WaitMode::Blocking => self.backend.wait(ticket),
            WaitMode::Executor => {
                poll_fn(|context| self.backend.poll(ticket, context.waker())).await
            }
        };
        self.console.flush();
        reached
    }

    /// Waits for all that is queued now.
    pub async fn finish(&self, mode: WaitMode) -> Result<()> {
        self.reach(self.backend.flush()?, mode).await
    }
}
