//! How a launch ended, and how that passes to the launches that use its results.

use super::{Algorithm, Console, Log};
use crate::{Error, Result, lock};
#[cfg(feature = "__scheduling")]
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

/// Whether some queued work succeeded, and all that it was computed from. Known once it has run.
#[derive(Clone, Default)]
pub(crate) struct Outcome(Arc<Shared>);

#[derive(Default)]
struct Shared {
    error: OnceLock<Option<Box<Error>>>,
    /// Neither this work nor any that it waits for has a check.
    #[cfg(feature = "__scheduling")]
    cannot_fault: AtomicBool,
}

impl Outcome {
    /// `None` while the work is queued.
    pub fn get(&self) -> Option<Result<(), &Error>> {
        self.0.error.get().map(|error| error.as_deref().map_or(Ok(()), Err))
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
    /// Those of them that can keep its loops going, if that is known.
    steering: Option<Vec<Outcome>>,
    first_index: usize,
    report_to: Option<Unreported>,
    console: Option<Arc<Console>>,
    pub algorithm: Option<Algorithm>,
}

impl FaultSlot {
    /// `first_index` is where the dispatch starts within the user's call.
    pub fn new(causes: Vec<Outcome>, first_index: usize) -> (Self, Outcome) {
        let outcome = Outcome::default();
        (
            Self {
                outcome: outcome.clone(),
                causes,
                steering: None,
                first_index,
                report_to: None,
                console: None,
                algorithm: None,
            },
            outcome,
        )
    }

    /// For work whose caller does not wait for it.
    pub fn reporting_to(mut self, unreported: &Unreported) -> Self {
        self.report_to = Some(unreported.clone());
        self
    }

    pub fn steered_by(mut self, steering: Vec<Outcome>) -> Self {
        self.steering = Some(steering);
        self
    }

    /// The first console that it is given gets its lines.
    pub fn printing_to(mut self, console: &Arc<Console>) -> Self {
        self.console.get_or_insert_with(|| console.clone());
        self
    }

    pub fn outcome(&self) -> Outcome {
        self.outcome.clone()
    }

    pub fn first_index(&self) -> usize {
        self.first_index
    }

    /// Resolves it with `work`, unless a cause has failed: on what that left, it might never end.
    pub fn run(self, work: impl FnOnce(&Self) -> Result<()>) {
        let result = self.inherited().map_or_else(|| work(&self), Err);
        self.resolve(result);
    }

    /// Takes what the work printed, before it is resolved with `result`.
    pub fn print(&self, mut log: Log, result: &Result<()>) {
        if let Err(Error::Fault(fault)) = result {
            log.end_at_fault(fault.index());
        }
        if let Some(console) = self.console.as_ref().filter(|_| !self.has_failed_cause()) {
            console.push(log, self.first_index);
        }
    }

    pub fn has_failed_cause(&self) -> bool {
        self.inherited().is_some()
    }

    fn inherited(&self) -> Option<Error> {
        self.causes.iter().find_map(|cause| cause.get()?.err().cloned())
    }

    /// A fault is that of the lowest item or thread, counted from the start of the dispatch.
    pub fn resolve(self, result: Result<()>) {
        let error = self.inherited().or_else(|| {
            let mut own = result.err()?.offset_by(self.first_index);
            if let (Error::Fault(fault), Some(algorithm)) = (&mut own, self.algorithm) {
                fault.locate(algorithm.caller);
            }
            if let Some(unreported) = &self.report_to {
                lock(&unreported.0).get_or_insert_with(|| own.clone());
            }
            Some(own)
        });
        self.outcome.0.error.get_or_init(|| error.map(Box::new));
    }
}

/// For a device that is given work before it has finished the work in front.
#[cfg(feature = "__scheduling")]
impl FaultSlot {
    /// Whether the work must be held back, since it might never end on what a fault would leave.
    pub fn awaits_cause(&self) -> bool {
        self.steering.as_ref().unwrap_or(&self.causes).iter().any(Outcome::may_yet_fault)
    }

    /// Says that the work has no checks, so that later work need not wait for it.
    pub fn note_no_checks(&self) {
        let is_sure =
            |cause: &Outcome| !cause.may_yet_fault() && cause.get().is_none_or(|it| it.is_ok());
        self.outcome.0.cannot_fault.store(self.causes.iter().all(is_sure), Relaxed);
    }
}

#[cfg(feature = "__scheduling")]
impl Outcome {
    fn may_yet_fault(&self) -> bool {
        self.get().is_none() && !self.0.cannot_fault.load(Relaxed)
    }
}

impl Drop for FaultSlot {
    fn drop(&mut self) {
        self.outcome.0.error.get_or_init(|| Some(Box::new(Error::DeviceLost)));
    }
}
