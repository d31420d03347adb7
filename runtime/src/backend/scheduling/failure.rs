//! What ended a device, and who must hear of it.

use crate::device::SharedStatus;
use crate::{DeviceStatus, Error, Result, lock};
use std::sync::{Mutex, OnceLock, Weak};

/// A context, whose waits must end when its device does.
pub trait Dependent: Send + Sync {
    fn fail(&self, error: Error);
}

#[derive(Default)]
pub struct Failure {
    error: OnceLock<Error>,
    /// That of the contexts' device.
    pub status: SharedStatus,
    /// That of the manager's device, while this is what it stands for.
    pub listed: Mutex<Option<SharedStatus>>,
    contexts: Mutex<Vec<Weak<dyn Dependent>>>,
}

impl Failure {
    pub fn check(&self) -> Result<()> {
        self.error.get().map_or(Ok(()), |error| Err(error.clone()))
    }

    /// Refuses further work. It is safe under a context's lock, and the next poll ends the waits.
    pub fn note(&self, error: Error) -> Error {
        let error = self.error.get_or_init(|| error).clone();
        if let Some(listed) = &*lock(&self.listed) {
            listed.set(DeviceStatus::Lost);
        }
        self.status.set(DeviceStatus::Lost);
        error
    }

    /// Refuses further work, and ends all waits.
    pub fn set(&self, error: Error) {
        let error = self.note(error);
        let contexts = std::mem::take(&mut *lock(&self.contexts));
        contexts.iter().filter_map(Weak::upgrade).for_each(|context| context.fail(error.clone()));
    }

    /// Has a context's waits ended if the device fails.
    pub fn watch(&self, context: Weak<dyn Dependent>) -> Result<()> {
        let mut contexts = lock(&self.contexts);
        contexts.retain(|context| context.strong_count() > 0);
        contexts.push(context);
        self.check()
    }
}
