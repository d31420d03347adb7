//! Buffers in host memory. They are copied on write, so a reader just keeps what it saw.
//!
//! The memory for such a copy is taken when the write is asked for, and not when it runs. So a lack
//! of it fails that call, and the buffer keeps its contents.

use super::HostMemory;
use crate::backend::{Allocation, Download, Meter, View, meter::Charge};
use crate::{Error, Result, bytes::AlignedBytes, element::Encoder, lock};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, Weak};

/// A copy of so few bytes is smaller than the task that reads it, and is not counted either.
const UNCOUNTED_BYTES: usize = 256;

/// Bytes that count against the budget for as long as a buffer or a reader holds them.
struct Storage {
    bytes: AlignedBytes,
    _charge: Option<Charge>,
}

impl Storage {
    fn zeroed(meter: &Arc<Meter>, len: usize) -> Result<Self> {
        let (bytes, charge) = meter.charge(len, || AlignedBytes::zeroed(len))?;
        Ok(Self { bytes, _charge: Some(charge) })
    }
}

pub(super) struct HostBuffer {
    contents: Mutex<Arc<Storage>>,
    /// Alive while a download shares what the buffer will hold at the end of the queue.
    readers: Mutex<Weak<()>>,
    meter: Arc<Meter>,
    len: usize,
}

impl HostBuffer {
    pub fn allocate(meter: &Arc<Meter>, len: usize) -> Result<Allocation> {
        let contents = Mutex::new(Arc::new(Storage::zeroed(meter, len)?));
        Ok(Allocation::new(Self {
            contents,
            readers: Mutex::default(),
            meter: Arc::clone(meter),
            len,
        }))
    }

    pub fn of(view: &View) -> Result<&Self> {
        view.allocation.get()
    }

    pub fn has_readers(&self) -> bool {
        lock(&self.readers).strong_count() > 0
    }

    fn add_reader(&self) -> Arc<()> {
        let mut readers = lock(&self.readers);
        let reader = readers.upgrade().unwrap_or_default();
        *readers = Arc::downgrade(&reader);
        reader
    }

    /// Takes new storage now, and gives the job that leaves the old one to its readers. That must
    /// be queued. It copies nothing if the next job replaces all that is `overwritten`, and that is
    /// the whole buffer.
    pub fn unshare(view: &View, overwritten: usize) -> Result<impl FnOnce() + Send + use<>> {
        let (buffer, view) = (Self::of(view)?, view.clone());
        let mut spare = Storage::zeroed(&buffer.meter, buffer.len)?;
        *lock(&buffer.readers) = Weak::new();
        Ok(move || {
            let Ok(buffer) = Self::of(&view) else { return };
            let mut contents = lock(&buffer.contents);
            if Arc::get_mut(&mut contents).is_none() {
                if overwritten < buffer.len {
                    spare.bytes.copy_from_slice(&contents.bytes);
                }
                *contents = Arc::new(spare);
            }
        })
    }

    /// Room for a small part, which if shared would make the next writer copy the whole buffer.
    fn room_for_part(&self, len: usize) -> Option<Storage> {
        if len > self.len / 2 {
            None
        } else if len <= UNCOUNTED_BYTES {
            Some(Storage { bytes: AlignedBytes::zeroed(len).ok()?, _charge: None })
        } else {
            Storage::zeroed(&self.meter, len).ok()
        }
    }
}

fn byte_range(view: &View) -> Range<usize> {
    view.byte_offset()..view.byte_offset() + view.byte_len()
}

/// What a view held at one moment.
pub(crate) struct Snapshot {
    contents: Arc<Storage>,
    range: Range<usize>,
    len: usize,
    element_size: usize,
}

impl Snapshot {
    pub fn of(view: &View) -> Result<Self> {
        let contents = Arc::clone(&lock(&HostBuffer::of(view)?.contents));
        Ok(Self {
            contents,
            range: byte_range(view),
            len: view.len,
            element_size: view.element_size,
        })
    }

    fn moved_to(self, mut room: Storage) -> Self {
        room.bytes.copy_from_slice(self.bytes());
        Self { contents: Arc::new(room), range: 0..self.range.len(), ..self }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.contents.bytes[self.range.clone()]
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
    contents: MutexGuard<'a, Arc<Storage>>,
    view: &'a View,
}

impl<'a> Writer<'a> {
    pub fn of(view: &'a View) -> Result<Self> {
        let buffer = HostBuffer::of(view)?;
        let mut contents = lock(&buffer.contents);
        // Downloads have been seen to, but a kernel may still be reading it.
        if Arc::get_mut(&mut contents).is_none() {
            let mut copy = Storage::zeroed(&buffer.meter, buffer.len)?;
            copy.bytes.copy_from_slice(&contents.bytes);
            *contents = Arc::new(copy);
        }
        Ok(Self { contents, view })
    }

    fn whole(&mut self) -> &mut AlignedBytes {
        &mut Arc::get_mut(&mut self.contents).expect("sharing it takes the lock").bytes
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        let range = byte_range(self.view);
        &mut self.whole()[range]
    }

    pub fn memory(&mut self) -> HostMemory<'_> {
        HostMemory::Writable { len: self.view.len as u32, bytes: self.bytes() }
    }

    /// Takes `bytes` over with no copy if the view is the whole buffer.
    pub fn replace(mut self, bytes: AlignedBytes) {
        if bytes.len() == self.contents.bytes.len() {
            *self.whole() = bytes;
        } else {
            self.bytes().copy_from_slice(&bytes);
        }
    }
}

/// A snapshot that a queued job takes.
pub(super) struct PendingSnapshot {
    taken: Arc<OnceLock<Result<Snapshot>>>,
    /// Dropped after the snapshot, so that no writer thinks itself alone too early.
    _reader: Option<Arc<()>>,
}

impl PendingSnapshot {
    /// Also gives the job.
    pub fn of(view: &View) -> Result<(Self, impl FnOnce() + Send + use<>)> {
        let (buffer, view) = (HostBuffer::of(view)?, view.clone());
        let room = buffer.room_for_part(view.byte_len());
        let pending =
            Self { taken: Arc::default(), _reader: room.is_none().then(|| buffer.add_reader()) };
        let taken = Arc::clone(&pending.taken);
        let take = move || {
            taken.get_or_init(|| match room {
                Some(room) => Ok(Snapshot::of(&view)?.moved_to(room)),
                None => Snapshot::of(&view),
            });
        };
        Ok((pending, take))
    }
}

impl Download for PendingSnapshot {
    fn read(self: Box<Self>, decode: &mut dyn FnMut(&[u8])) -> Result<()> {
        let snapshot = self.taken.get().ok_or(Error::DeviceLost)?.as_ref().map_err(Error::clone)?;
        decode(snapshot.bytes());
        Ok(())
    }
}
