//! The timestamps of a batch's launches, on the host.

use super::staging::Staging;
use std::{sync::Arc, time::Duration};

pub struct Laps {
    pub staging: Arc<Staging>,
    pub tick_nanoseconds: f64,
}

impl Laps {
    /// `None` if the device's clock wrapped or was reset meanwhile.
    pub fn time(&self, lap: u32) -> Option<Duration> {
        let ticks = self.staging.read(|bytes| {
            let stamp = |index: u32| u64::from_le_bytes(bytes.as_chunks().0[index as usize]);
            stamp(2 * lap + 1).checked_sub(stamp(2 * lap))
        });
        Some(Duration::from_nanos((ticks.ok()?? as f64 * self.tick_nanoseconds) as u64))
    }
}
