//! Allocations, and their addresses.

use super::lock;
use super::order::{History, Stamp, Use};
use crate::Status;
use crate::bytes::Bytes;
use crate::status::{Result, refusal, require};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

pub const CAPACITY: usize = 16 << 30;

static USED: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Plain,
    Pool,
    Pinned,
    Module,
}

pub struct Allocation {
    pub address: u64,
    pub bytes: Bytes,
    pub origin: Origin,
    /// Set by the call that frees it, though earlier work may have yet to run.
    freed: AtomicBool,
    history: Mutex<History>,
}

impl Allocation {
    pub fn new(bytes: Bytes, origin: Origin) -> Arc<Self> {
        // The addresses lie above the host's and are never reused. The gap is wide and irregular,
        // so that a stray index is unlikely to land in a neighbour.
        static NEXT: AtomicU64 = AtomicU64::new(1 << 48);
        const GAP: u64 = 0x25_79BD_F100;
        let address = match origin {
            Origin::Pinned => bytes.host_address(),
            _ => NEXT.fetch_add(bytes.len().next_multiple_of(256) as u64 + GAP, Relaxed),
        };
        Arc::new(Self { address, bytes, origin, freed: false.into(), history: Mutex::default() })
    }

    pub fn contains(&self, address: u64) -> bool {
        address.wrapping_sub(self.address) < self.bytes.len() as u64
    }

    pub fn record(&self, kind: Use, range: Range<usize>, stamp: &Stamp) -> Result {
        lock(&self.history).record(kind, range, stamp)
    }

    pub fn free(&self, stamp: &Stamp) -> Result {
        self.record(Use::Free, 0..self.bytes.len(), stamp)?;
        require!(self.release(), InvalidValue, "{:#x} is freed twice", self.address);
        Ok(())
    }

    /// Gives its share of the capacity back, and says whether it still had it.
    fn release(&self) -> bool {
        let was_live = !self.freed.swap(true, Relaxed);
        if was_live && self.origin != Origin::Pinned {
            USED.fetch_sub(self.bytes.len(), Relaxed);
        }
        was_live
    }
}

/// The allocations of one context.
#[derive(Default)]
pub struct Heap {
    live: Mutex<BTreeMap<u64, Arc<Allocation>>>,
    /// The lengths of freed allocations, to tell a late use from a stray pointer.
    gone: Mutex<BTreeMap<u64, usize>>,
}

impl Heap {
    pub fn allocate(&self, len: usize, origin: Origin) -> Result<Arc<Allocation>> {
        require!(len > 0, InvalidValue, "an allocation has no bytes");
        let bytes = (len <= CAPACITY).then(|| Bytes::new(len)).flatten();
        let bytes = bytes.ok_or(Status::OutOfMemory)?;
        if origin != Origin::Pinned {
            let charge = |used| Some(used + len).filter(|&total| total <= CAPACITY);
            USED.fetch_update(Relaxed, Relaxed, charge).map_err(|_| Status::OutOfMemory)?;
        }
        let allocation = Allocation::new(bytes, origin);
        lock(&self.live).insert(allocation.address, allocation.clone());
        Ok(allocation)
    }

    /// What a kernel that runs now finds at `address`.
    pub fn containing(&self, address: u64) -> Option<Arc<Allocation>> {
        let live = lock(&self.live);
        let (_, allocation) = live.range(..=address).next_back()?;
        allocation.contains(address).then(|| allocation.clone())
    }

    pub fn once_contained(&self, address: u64) -> bool {
        let gone = lock(&self.gone);
        gone.range(..=address).next_back().is_some_and(|(start, &len)| address - start < len as u64)
    }

    /// The allocation that holds a range which a call names, and the range's offset in it.
    pub fn span(&self, address: u64, len: usize, pinned: bool) -> Result<(Arc<Allocation>, usize)> {
        let kind = if pinned { "pinned" } else { "global" };
        let allocation = self
            .containing(address)
            .filter(|found| {
                !found.freed.load(Relaxed) && (found.origin == Origin::Pinned) == pinned
            })
            .ok_or_else(|| {
                refusal!(InvalidValue, "{address:#x} is not in live {kind} memory of this context")
            })?;
        let offset = (address - allocation.address) as usize;
        let room = allocation.bytes.len() - offset;
        require!(len <= room, InvalidValue, "{len} bytes at {address:#x}, which has only {room}");
        Ok((allocation, offset))
    }

    pub fn starting_at(&self, address: u64, pinned: bool) -> Result<Arc<Allocation>> {
        let (allocation, offset) = self.span(address, 0, pinned)?;
        require!(offset == 0, InvalidValue, "{address:#x} is not the start of an allocation");
        Ok(allocation)
    }

    pub fn unmap(&self, allocation: &Allocation) {
        lock(&self.gone).insert(allocation.address, allocation.bytes.len());
        lock(&self.live).remove(&allocation.address);
    }

    /// Frees everything, and counts the pool allocations that the caller had not freed.
    pub fn clear(&self) -> usize {
        let live = std::mem::take(&mut *lock(&self.live));
        live.values().filter(|left| left.release() && left.origin == Origin::Pool).count()
    }
}
