//! Measures the heap. Outside a measurement it only costs each allocation one load.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

static IS_MEASURING: AtomicBool = AtomicBool::new(false);
static GROWTH: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

/// Also gives the most bytes by which the heap grew meanwhile, on all threads.
pub fn peak_during<T>(work: impl FnOnce() -> T) -> (T, usize) {
    GROWTH.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    IS_MEASURING.store(true, Relaxed);
    let result = work();
    IS_MEASURING.store(false, Relaxed);
    (result, PEAK.load(Relaxed).unsigned_abs())
}

fn count(before: usize, after: usize) {
    if IS_MEASURING.load(Relaxed) {
        let change = after as isize - before as isize;
        PEAK.fetch_max(GROWTH.fetch_add(change, Relaxed) + change, Relaxed);
    }
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        // SAFETY: as above.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(layout.size(), size);
        // SAFETY: as above.
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(layout.size(), 0);
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}
