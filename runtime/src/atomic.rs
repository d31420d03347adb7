//! The atomic float that `core` lacks.

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};

/// An `f32` that threads can change at once. A kernel's `&[AtomicF32]` is given a `Buffer<f32>`.
///
/// Float addition rounds, so a sum depends on the order in which the threads arrive.
#[derive(Default)]
#[repr(transparent)]
pub struct AtomicF32(AtomicU32);

impl AtomicF32 {
    /// Makes an atomic that holds `value`.
    pub const fn new(value: f32) -> Self {
        Self(AtomicU32::new(value.to_bits()))
    }

    /// The value.
    pub const fn into_inner(self) -> f32 {
        f32::from_bits(self.0.into_inner())
    }

    /// Reads the value.
    pub fn load(&self, order: Ordering) -> f32 {
        f32::from_bits(self.0.load(order))
    }

    /// Sets the value.
    pub fn store(&self, value: f32, order: Ordering) {
        self.0.store(value.to_bits(), order);
    }

    /// Sets the value, and gives the old one.
    pub fn swap(&self, value: f32, order: Ordering) -> f32 {
        f32::from_bits(self.0.swap(value.to_bits(), order))
    }

    /// Sets the value if it has the bits of `current`, and gives the old one.
    ///
    /// # Errors
    ///
    /// The value that was there instead.
    pub fn compare_exchange(
        &self,
        current: f32,
        new: f32,
        success: Ordering,
        failure: Ordering,
    ) -> Result<f32, f32> {
        let old = self.0.compare_exchange(current.to_bits(), new.to_bits(), success, failure);
        old.map(f32::from_bits).map_err(f32::from_bits)
    }

    /// The same as [`compare_exchange`](Self::compare_exchange).
    ///
    /// # Errors
    ///
    /// The value that was there instead.
    pub fn compare_exchange_weak(
        &self,
        current: f32,
        new: f32,
        success: Ordering,
        failure: Ordering,
    ) -> Result<f32, f32> {
        self.compare_exchange(current, new, success, failure)
    }

    /// Adds to the value, and gives the old one.
    pub fn fetch_add(&self, value: f32, order: Ordering) -> f32 {
        self.update(order, |old| old + value)
    }

    /// Subtracts from the value, and gives the old one.
    pub fn fetch_sub(&self, value: f32, order: Ordering) -> f32 {
        self.update(order, |old| old - value)
    }

    /// Keeps the lesser value, as [`f32::min`] does, and gives the old one.
    pub fn fetch_min(&self, value: f32, order: Ordering) -> f32 {
        self.update(order, |old| old.min(value))
    }

    /// Keeps the greater value, as [`f32::max`] does, and gives the old one.
    pub fn fetch_max(&self, value: f32, order: Ordering) -> f32 {
        self.update(order, |old| old.max(value))
    }

    fn update(&self, order: Ordering, change: impl Fn(f32) -> f32) -> f32 {
        let mut old = self.load(Ordering::Relaxed);
        while let Err(seen) = self.compare_exchange(old, change(old), order, Ordering::Relaxed) {
            old = seen;
        }
        old
    }
}

impl From<f32> for AtomicF32 {
    fn from(value: f32) -> Self {
        Self::new(value)
    }
}

impl fmt::Debug for AtomicF32 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.load(Ordering::Relaxed).fmt(f)
    }
}
