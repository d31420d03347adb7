//! Waits for a backend, and keeps its queue bounded.

use crate::backend::{Backend, Ticket, Unreported};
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
}

#[derive(Default)]
struct Backlog {
    calls: usize,
    bytes: usize,
    groups: VecDeque<Ticket>,
}

impl Queue {
    pub fn new(backend: Arc<dyn Backend>) -> Self {
        Self { backend, backlog: Mutex::default(), unreported: Unreported::default() }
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

    pub async fn reach(&self, ticket: Ticket, mode: WaitMode) -> Result<()> {
        match mode {
            WaitMode::Blocking => self.backend.wait(ticket),
            WaitMode::Executor => {
                poll_fn(|context| self.backend.poll(ticket, context.waker())).await
            }
        }
    }

    /// Waits for all that is queued now.
    pub async fn finish(&self, mode: WaitMode) -> Result<()> {
        self.reach(self.backend.flush()?, mode).await
    }
}
