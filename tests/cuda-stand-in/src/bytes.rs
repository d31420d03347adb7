//! Raw memory, which streams' threads and the caller share.
//!
//! Accesses race only where the caller's own work does, and the driver refuses that.

#![allow(unsafe_code)]

use std::alloc::Layout;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

/// What memory holds before anything writes it.
pub const POISON: u64 = 0xCDCD_CDCD_CDCD_CDCD;

const ALIGNMENT: usize = 256;
/// Longer memory is mapped, so that it costs only the pages that are used.
const LONGEST_EAGER: usize = 32 << 20;
/// A multiple of every page size.
const CHUNK: usize = 1 << 16;

pub struct Bytes {
    start: *mut u8,
    len: usize,
}

// SAFETY: It owns its memory, which belongs to no thread.
unsafe impl Send for Bytes {}
// SAFETY: It lends only atomics, and its bulk operations are ordered by the streams.
unsafe impl Sync for Bytes {}

macro_rules! with_word {
    ($bytes:ident, $offset:ident, $size:ident, |$word:ident| $body:expr) => {
        match $size {
            1 => with_word!(AtomicU8: $bytes, $offset, $word, $body),
            2 => with_word!(AtomicU16: $bytes, $offset, $word, $body),
            4 => with_word!(AtomicU32: $bytes, $offset, $word, $body),
            _ => with_word!(AtomicU64: $bytes, $offset, $word, $body),
        }
    };
    ($atomic:ident: $bytes:ident, $offset:ident, $word:ident, $body:expr) => {{
        assert!($offset % size_of::<$atomic>() == 0);
        let pointer = $bytes.at($offset, size_of::<$atomic>());
        // SAFETY: The word is in bounds and aligned, and lives as long as the borrow of its owner.
        let $word = unsafe { $atomic::from_ptr(pointer.cast()) };
        $body
    }};
}

#[allow(clippy::useless_conversion, reason = "one body serves every width")]
impl Bytes {
    /// Poisoned memory, or `None` if the host has too little.
    pub fn new(len: usize) -> Option<Self> {
        if len <= LONGEST_EAGER {
            // SAFETY: The layout is not empty.
            let start = unsafe { std::alloc::alloc(Self::layout(len)) };
            return (!start.is_null()).then(|| Self { start, len }).inspect(Self::poison);
        }
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: A new anonymous mapping disturbs nothing.
        let start = unsafe { libc::mmap(std::ptr::null_mut(), len, access, flags, -1, 0) };
        let bytes = (start != libc::MAP_FAILED).then(|| Self { start: start.cast(), len })?;
        bytes.fill(0, CHUNK, POISON as u8);
        bytes.fill(len - CHUNK, CHUNK, POISON as u8);
        Some(bytes)
    }

    pub fn holding(contents: &[u8]) -> Option<Self> {
        let bytes = Self::new(contents.len())?;
        // SAFETY: The memory is new, and as long as `contents`.
        unsafe { bytes.start.copy_from_nonoverlapping(contents.as_ptr(), contents.len()) };
        Some(bytes)
    }

    fn layout(len: usize) -> Layout {
        Layout::from_size_align(len.max(1), ALIGNMENT).expect("the length is small")
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn host_address(&self) -> u64 {
        self.start.expose_provenance() as u64
    }

    #[inline]
    fn at(&self, offset: usize, len: usize) -> *mut u8 {
        assert!(len <= self.len && offset <= self.len - len);
        self.start.wrapping_add(offset)
    }

    #[inline]
    pub fn load(&self, offset: usize, size: usize) -> u64 {
        with_word!(self, offset, size, |word| word.load(Relaxed).into())
    }

    #[inline]
    pub fn store(&self, offset: usize, size: usize, value: u64) {
        with_word!(self, offset, size, |word| word.store(value as _, Relaxed))
    }

    /// Changes a word atomically, and gives its old value.
    pub fn update(&self, offset: usize, size: usize, change: impl Fn(u64) -> u64) -> u64 {
        with_word!(self, offset, size, |word| {
            let old = word.fetch_update(SeqCst, SeqCst, |old| Some(change(old.into()) as _));
            old.unwrap_or_else(|old| old).into()
        })
    }

    pub fn copy_from(&self, offset: usize, source: &Self, source_offset: usize, len: usize) {
        // SAFETY: `at` checks both ranges.
        unsafe { self.at(offset, len).copy_from(source.at(source_offset, len), len) }
    }

    pub fn poison(&self) {
        self.fill(0, self.len, POISON as u8);
    }

    fn fill(&self, offset: usize, len: usize, byte: u8) {
        // SAFETY: `at` checks the range.
        unsafe { self.at(offset, len).write_bytes(byte, len) }
    }

    /// Repeats `word`. The range must be aligned to it, unless its bytes are all the same.
    pub fn set(&self, offset: usize, len: usize, word: u32) {
        let end = offset + len;
        if word != word.rotate_left(8) {
            (offset..end).step_by(4).for_each(|at| self.store(at, 4, word.into()));
        } else if word == 0 && len > LONGEST_EAGER {
            let (first, last) = (offset.next_multiple_of(CHUNK), end - end % CHUNK);
            let pages = self.at(first, last - first).cast();
            // SAFETY: These are whole pages of this private mapping, which then read as zeros.
            assert_eq!(unsafe { libc::madvise(pages, last - first, libc::MADV_DONTNEED) }, 0);
            self.fill(offset, first - offset, 0);
            self.fill(last, end - last, 0);
        } else {
            self.fill(offset, len, word as u8);
        }
    }
}

impl Drop for Bytes {
    fn drop(&mut self) {
        if self.len <= LONGEST_EAGER {
            // SAFETY: `new` allocated it with this layout.
            unsafe { std::alloc::dealloc(self.start, Self::layout(self.len)) }
        } else {
            // SAFETY: `new` mapped it with this length.
            unsafe { libc::munmap(self.start.cast(), self.len) };
        }
    }
}
