//! Device memory and parts of it.

use super::meter::Charge;
use crate::{Error, Result};
use std::sync::{Arc, OnceLock};
use std::{any::Any, ops::Range};

/// A backend's own buffer type, freed with the last clone.
#[derive(Clone)]
pub(crate) struct Allocation(Arc<(OnceLock<Charge>, Box<dyn Any + Send + Sync>)>);

impl Allocation {
    pub fn new(buffer: impl Any + Send + Sync) -> Self {
        Self(Arc::new((OnceLock::new(), Box::new(buffer))))
    }

    pub(super) fn with_charge(self, charge: Charge) -> Self {
        self.0.0.get_or_init(|| charge);
        self
    }

    pub fn get<T: Any>(&self) -> Result<&T> {
        self.0.1.downcast_ref().ok_or_else(|| Error::internal("a buffer of another backend"))
    }
}

/// Consecutive elements within an allocation. Its edges may fall inside a word.
#[derive(Clone)]
pub(crate) struct View {
    pub allocation: Allocation,
    pub element_size: usize,
    /// Elements before the view.
    pub start: usize,
    /// Elements in the view.
    pub len: usize,
}

impl View {
    pub fn byte_offset(&self) -> usize {
        self.start * self.element_size
    }

    pub fn byte_len(&self) -> usize {
        self.len * self.element_size
    }

    /// A part of this view. `elements` must lie within it.
    pub fn slice(&self, elements: Range<usize>) -> Self {
        assert!(elements.start <= elements.end && elements.end <= self.len);
        Self { start: self.start + elements.start, len: elements.len(), ..self.clone() }
    }
}

/// A view's bytes on their way to the host. It may be dropped unread at any time.
pub(crate) trait Download: Send {
    /// Calls `decode` once with exactly the view's bytes, at any alignment, and gives the staging
    /// memory back. The runtime first waits for a ticket that follows the download.
    fn read(self: Box<Self>, decode: &mut dyn FnMut(&[u8])) -> Result<()>;
}
