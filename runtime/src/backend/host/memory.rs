//! Buffers in host memory. They are copied on write, so a reader just keeps what it saw.

use super::HostMemory;
use crate::backend::{Allocation, Download, View};
use crate::{Error, Result, bytes::AlignedBytes, element::Encoder, lock};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

type Contents = Mutex<Arc<AlignedBytes>>;

pub(super) fn allocate(bytes: usize) -> Result<Allocation> {
    Ok(Allocation::new(Contents::new(Arc::new(AlignedBytes::zeroed(bytes)?))))
}

fn byte_range(view: &View) -> Range<usize> {
    view.byte_offset()..view.byte_offset() + view.byte_len()
}

/// What a view held at one moment.
pub(crate) struct Snapshot {
    contents: Arc<AlignedBytes>,
    range: Range<usize>,
    len: usize,
    element_size: usize,
}

impl Snapshot {
    pub fn of(view: &View) -> Result<Self> {
        let contents = Arc::clone(&lock(view.allocation.get::<Contents>()?));
        Ok(Self {
            contents,
            range: byte_range(view),
            len: view.len,
            element_size: view.element_size,
        })
    }

    /// Copies a small part now, where keeping it would make the next writer copy the whole buffer.
    pub(super) fn detached(self) -> Self {
        if self.range.len() > self.contents.len() / 2 {
            return self;
        }
        let contents = Arc::new(AlignedBytes::copy_of(self.bytes()));
        Self { contents, range: 0..self.range.len(), ..self }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.contents[self.range.clone()]
    }

    pub fn table(&self) -> HostMemory<'_> {
        HostMemory::Table { bytes: self.bytes(), len: self.len as u32 }
    }
}

impl Encoder for Snapshot {
    fn count(&self) -> usize {
        self.len
    }

    fn element_size(&self) -> usize {
        self.element_size
    }

    fn direct(&self) -> Option<&[u8]> {
        Some(self.bytes())
    }

    fn encode(&self, items: Range<usize>, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.bytes()[items.start * self.element_size..][..bytes.len()]);
    }
}

/// The sole right to change a view.
pub(super) struct Writer<'a> {
    contents: MutexGuard<'a, Arc<AlignedBytes>>,
    view: &'a View,
}

impl<'a> Writer<'a> {
    pub fn of(view: &'a View) -> Result<Self> {
        Ok(Self { contents: lock(view.allocation.get::<Contents>()?), view })
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        &mut Arc::make_mut(&mut self.contents)[byte_range(self.view)]
    }

    pub fn memory(&mut self) -> HostMemory<'_> {
        HostMemory::Writable { len: self.view.len as u32, bytes: self.bytes() }
    }

    /// Takes `bytes` over with no copy if the view is the whole buffer.
    pub fn replace(mut self, bytes: AlignedBytes) {
        if bytes.len() == self.contents.len() {
            *self.contents = Arc::new(bytes);
        } else {
            self.bytes().copy_from_slice(&bytes);
        }
    }
}

/// A snapshot that a queued job takes.
#[derive(Clone, Default)]
pub(super) struct PendingSnapshot(pub Arc<OnceLock<Result<Snapshot>>>);

impl Download for PendingSnapshot {
    fn read(self: Box<Self>, decode: &mut dyn FnMut(&[u8])) -> Result<()> {
        let snapshot = self.0.get().ok_or(Error::DeviceLost)?.as_ref().map_err(Error::clone)?;
        decode(snapshot.bytes());
        Ok(())
    }
}
