//! How a launch ended, and how that passes to the launches that use its results.

use crate::{Error, Result};
use std::sync::{Arc, OnceLock};

/// Whether some queued work succeeded, and all that it was computed from. Known once it has run.
#[derive(Clone, Default)]
pub(crate) struct Outcome(Arc<OnceLock<Option<Box<Error>>>>);

impl Outcome {
    /// `None` while the work is queued.
    pub fn get(&self) -> Option<Result<(), &Error>> {
        self.0.get().map(|error| error.as_deref().map_or(Ok(()), Err))
    }
}

/// Where a backend reports how one map or grid ended.
///
/// **Slots must be resolved in queue order**: each takes over the failures of earlier ones. A slot
/// that is dropped unresolved counts as `DeviceLost`.
pub(crate) struct FaultSlot {
    outcome: Outcome,
    /// The work that wrote what this reads. Holding them here and not in the outcome keeps a long
    /// chain of launches from staying in memory.
    causes: Vec<Outcome>,
    first_index: usize,
}

impl FaultSlot {
    /// `first_index` is where the dispatch starts within the user's call.
    pub fn new(causes: Vec<Outcome>, first_index: usize) -> (Self, Outcome) {
        let outcome = Outcome::default();
        (Self { outcome: outcome.clone(), causes, first_index }, outcome)
    }

    /// A fault is that of the lowest item or thread, counted from the start of the dispatch.
    pub fn resolve(self, result: Result<()>) {
        let inherited = self.causes.iter().find_map(|cause| cause.get()?.err().cloned());
        let error = inherited.or_else(|| Some(result.err()?.offset_by(self.first_index)));
        self.outcome.0.get_or_init(|| error.map(Box::new));
    }
}

impl Drop for FaultSlot {
    fn drop(&mut self) {
        self.outcome.0.get_or_init(|| Some(Box::new(Error::DeviceLost)));
    }
}
