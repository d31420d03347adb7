//! What a loop that may never end asks now and then.

use std::cell::Cell;

/// Asking takes as long as some tens of short rounds.
pub const ROUNDS_PER_POLL: u32 = 4096;

pub struct Watch<'a> {
    /// The first item on the lanes, in a map that has checks.
    vector: Cell<Option<u32>>,
    should_stop: &'a dyn Fn(Option<u32>) -> bool,
}

impl<'a> Watch<'a> {
    pub(super) fn new(should_stop: &'a dyn Fn(Option<u32>) -> bool) -> Self {
        Self { vector: Cell::new(None), should_stop }
    }

    #[inline]
    pub fn start_vector(&self, first_item: u32) {
        self.vector.set(Some(first_item));
    }

    #[cold]
    #[inline(never)]
    pub fn should_stop(&self) -> bool {
        (self.should_stop)(self.vector.get())
    }
}
