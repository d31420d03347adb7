//! The fault words and the timestamps of a batch's launches, on the host.

use super::staging::Staging;
use crate::{Result, backend::scheduling::Receipt};
use std::{sync::Arc, time::Duration};

pub struct Readings {
    pub receipt: Arc<Staging>,
    pub laps: Option<Laps>,
}

pub struct Laps {
    pub staging: Arc<Staging>,
    pub tick_nanoseconds: f64,
}

impl Receipt for Readings {
    fn read(&self, read: &mut dyn FnMut(&[u8])) -> Result<()> {
        self.receipt.read(read)
    }

    fn lap_time(&self, lap: u32) -> Option<Duration> {
        let laps = self.laps.as_ref()?;
        let ticks = laps.staging.read(|bytes| {
            let stamp = |index: u32| u64::from_le_bytes(bytes.as_chunks().0[index as usize]);
            stamp(2 * lap + 1).checked_sub(stamp(2 * lap))
        });
        Some(Duration::from_nanos((ticks.ok()?? as f64 * laps.tick_nanoseconds) as u64))
    }
}
