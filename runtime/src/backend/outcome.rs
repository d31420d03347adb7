//! How a launch ended, and how that passes to the launches that use its results.

use crate::{Error, Result, lock};
use std::sync::{Arc, Mutex, OnceLock};

/// Whether some queued work succeeded, and all that it was computed from. Known once it has run.
#[derive(Clone, Default)]
pub(crate) struct Outcome(Arc<OnceLock<Option<Box<Error>>>>);

impl Outcome {
    /// `None` while the work is queued.
    pub fn get(&self) -> Option<Result<(), &Error>> {
        self.0.get().map(|error| error.as_deref().map_or(Ok(()), Err))
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// The first failure that nobody has been told of.
#[derive(Clone, Default)]
pub(crate) struct Unreported(Arc<Mutex<Option<Error>>>);

impl Unreported {
    pub fn take(&self) -> Option<Error> {
        lock(&self.0).take()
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
    report_to: Option<Unreported>,
}

impl FaultSlot {
    /// `first_index` is where the dispatch starts within the user's call.
    pub fn new(causes: Vec<Outcome>, first_index: usize) -> (Self, Outcome) {
        let outcome = Outcome::default();
        (Self { outcome: outcome.clone(), causes, first_index, report_to: None }, outcome)
    }

    /// For work whose caller does not wait for it.
    pub fn reporting_to(mut self, unreported: &Unreported) -> Self {
        self.report_to = Some(unreported.clone());
        self
    }

    /// Resolves it with `work`, unless a cause has failed: on what that left, it might never end.
    pub fn run(self, work: impl FnOnce() -> Result<()>) {
        let result = self.inherited().map_or_else(work, Err);
        self.resolve(result);
    }

    fn inherited(&self) -> Option<Error> {
        self.causes.iter().find_map(|cause| cause.get()?.err().cloned())
    }

    /// A fault is that of the lowest item or thread, counted from the start of the dispatch.
    pub fn resolve(self, result: Result<()>) {
        let error = self.inherited().or_else(|| {
            let own = result.err()?.offset_by(self.first_index);
            if let Some(unreported) = &self.report_to {
                lock(&unreported.0).get_or_insert_with(|| own.clone());
            }
            Some(own)
        });
        self.outcome.0.get_or_init(|| error.map(Box::new));
    }
}

impl Drop for FaultSlot {
    fn drop(&mut self) {
        self.outcome.0.get_or_init(|| Some(Box::new(Error::DeviceLost)));
    }
}
