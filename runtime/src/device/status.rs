//! Whether a device works.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::SeqCst};

/// Whether a device works.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DeviceStatus {
    /// Nothing is known to be wrong with it.
    Available,
    /// It stopped working, or was reset under this context. A new context opens it again.
    Lost,
    /// Its driver refused to open it. A reset clears this.
    Unavailable,
}

impl fmt::Display for DeviceStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Available => "available",
            Self::Lost => "lost",
            Self::Unavailable => "unavailable",
        })
    }
}

/// A status that its clones share. It plays no part in comparisons, since it changes.
#[derive(Clone, Default)]
pub(crate) struct SharedStatus(Arc<AtomicU8>);

impl SharedStatus {
    pub fn get(&self) -> DeviceStatus {
        use DeviceStatus::*;
        [Available, Lost, Unavailable][usize::from(self.0.load(SeqCst))]
    }

    pub fn set(&self, status: DeviceStatus) {
        self.0.store(status as u8, SeqCst);
    }
}

impl PartialEq for SharedStatus {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for SharedStatus {}

impl fmt::Debug for SharedStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}
