//! Marked items for another crate to use. This one has an older edition, a renamed dependency and
//! strict lints, none of which generated code may trip.

#![forbid(unsafe_code)]
#![deny(
    warnings,
    missing_docs,
    missing_debug_implementations,
    unreachable_pub,
    unused_qualifications
)]
#![deny(clippy::pedantic)]

use renamed::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering};

pub use hidden::scramble as mix;
pub use shapes::{Area, Square};

mod hidden {
    use renamed::gpu;

    #[gpu(crate = renamed)]
    const SALT: u32 = 0x9e37_79b9;

    #[gpu(crate = renamed)]
    fn step(x: u32) -> u32 {
        (x ^ SALT).rotate_left(7)
    }

    /// Uses private items.
    #[gpu(crate = renamed)]
    #[must_use]
    pub fn scramble(x: u32) -> u32 {
        step(step(x))
    }
}

/// Depends on a feature that this crate has and its user does not.
#[gpu(crate = renamed)]
#[must_use]
pub fn unit_length(count: u32) -> u32 {
    #[cfg(feature = "metric")]
    let unit = 1000;
    #[cfg(not(feature = "metric"))]
    let unit = 12;
    count * unit + u32::from(cfg!(feature = "metric"))
}

/// Types with methods, and a trait.
#[gpu(crate = renamed)]
pub mod shapes {
    /// What has an area.
    pub trait Area {
        /// The area.
        fn area(&self) -> u32;
    }

    /// Has a private field and a private method.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Square {
        side: u32,
    }

    impl Square {
        /// A square with this side.
        #[must_use]
        pub fn new(side: u32) -> Self {
            Self { side }
        }

        fn squared(self) -> u32 {
            self.side * self.side
        }
    }

    impl Area for Square {
        fn area(&self) -> u32 {
            self.squared() + super::mix(0) % 2
        }
    }

    impl Area for u8 {
        fn area(&self) -> u32 {
            u32::from(*self) + 1
        }
    }

    /// A direction.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Turn {
        /// Against the clock.
        Left,
        /// With the clock, this many times.
        Right(u8),
    }
}

/// Faults in this file when `index` is too large.
#[gpu_kernel(crate = renamed)]
#[must_use]
pub fn pick(index: usize, #[uniform] scale: f32, table: &[f32]) -> f32 {
    (table[index] * scale).exp()
}

#[gpu(crate = renamed)]
const BINS: usize = 64;

/// Counts values by their remainder.
#[gpu_kernel(crate = renamed, workgroup_size(BINS))]
pub fn tally(t: Thread, values: &[u32], bins: &[AtomicU32], #[shared] local: &[AtomicU32; BINS]) {
    if let Some(&value) = values.get(t.index()) {
        local[value as usize % BINS].fetch_add(1, Ordering::Relaxed);
    }
    t.barrier();
    let bin = t.local_index();
    bins[bin].fetch_add(local[bin].load(Ordering::Relaxed), Ordering::Relaxed);
}
