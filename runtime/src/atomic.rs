//! The atomic floats that `core` lacks.

use std::fmt;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

macro_rules! atomic_float {
    ($(#[$doc:meta])* $atomic:ident($bits:ident) of $float:ty) => {
        $(#[$doc])*
        ///
        /// Float addition rounds, so a sum depends on the order in which the threads arrive.
        #[derive(Default)]
        #[repr(transparent)]
        pub struct $atomic($bits);

        impl $atomic {
            /// Makes an atomic that holds `value`.
            pub const fn new(value: $float) -> Self {
                Self($bits::new(value.to_bits()))
            }

            /// The value.
            pub const fn into_inner(self) -> $float {
                <$float>::from_bits(self.0.into_inner())
            }

            /// Reads the value.
            pub fn load(&self, order: Ordering) -> $float {
                <$float>::from_bits(self.0.load(order))
            }

            /// Sets the value.
            pub fn store(&self, value: $float, order: Ordering) {
                self.0.store(value.to_bits(), order);
            }

            /// Sets the value, and gives the old one.
            pub fn swap(&self, value: $float, order: Ordering) -> $float {
                <$float>::from_bits(self.0.swap(value.to_bits(), order))
            }

            /// Sets the value if it has the bits of `current`, and gives the old one.
            ///
            /// # Errors
            ///
            /// The value that was there instead.
            pub fn compare_exchange(
                &self,
                current: $float,
                new: $float,
                success: Ordering,
                failure: Ordering,
            ) -> Result<$float, $float> {
                let old = self.0.compare_exchange(current.to_bits(), new.to_bits(), success, failure);
                old.map(<$float>::from_bits).map_err(<$float>::from_bits)
            }

            /// The same as [`compare_exchange`](Self::compare_exchange).
            ///
            /// # Errors
            ///
            /// The value that was there instead.
            pub fn compare_exchange_weak(
                &self,
                current: $float,
                new: $float,
                success: Ordering,
                failure: Ordering,
            ) -> Result<$float, $float> {
                self.compare_exchange(current, new, success, failure)
            }

            /// Adds to the value, and gives the old one.
            pub fn fetch_add(&self, value: $float, order: Ordering) -> $float {
                self.update(order, |old| old + value)
            }

            /// Subtracts from the value, and gives the old one.
            pub fn fetch_sub(&self, value: $float, order: Ordering) -> $float {
                self.update(order, |old| old - value)
            }

            /// Keeps the lesser value, as `min` does, and gives the old one.
            pub fn fetch_min(&self, value: $float, order: Ordering) -> $float {
                self.update(order, |old| old.min(value))
            }

            /// Keeps the greater value, as `max` does, and gives the old one.
            pub fn fetch_max(&self, value: $float, order: Ordering) -> $float {
                self.update(order, |old| old.max(value))
            }

            fn update(&self, order: Ordering, change: impl Fn($float) -> $float) -> $float {
                let mut old = self.load(Ordering::Relaxed);
                while let Err(seen) = self.compare_exchange(old, change(old), order, Ordering::Relaxed) {
                    old = seen;
                }
                old
            }
        }

        impl From<$float> for $atomic {
            fn from(value: $float) -> Self {
                Self::new(value)
            }
        }

        impl fmt::Debug for $atomic {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.load(Ordering::Relaxed).fmt(f)
            }
        }
    };
}

atomic_float! {
    /// An `f32` that threads can change at once. A kernel's `&[AtomicF32]` is given a `Buffer<f32>`.
    AtomicF32(AtomicU32) of f32
}

atomic_float! {
    /// An `f64` that threads can change at once. A kernel's `&[AtomicF64]` is given a `Buffer<f64>`,
    /// and needs a device with `f64` and 64-bit atomics.
    AtomicF64(AtomicU64) of f64
}
