//! How many bits `usize` has where the plain function runs.

use std::cell::Cell;

thread_local! {
    static BITS: Cell<u32> = const { Cell::new(usize::BITS) };
}

/// A macro runs on the machine that builds, so it has to be told the target's.
pub fn set_host_width(bits: u32) {
    BITS.set(bits);
}

pub(crate) fn host_width() -> u32 {
    BITS.get()
}
