//! What a device has done, and how it is now.

use crate::backend::Totals;
use crate::device::sensors::Readings;
use std::time::Duration;

/// A snapshot from [`DeviceManager::device_metrics`](crate::DeviceManager::device_metrics).
///
/// The counters cover the manager's contexts on the device, and go on across resets. The readings
/// cover all processes, and are `None` where nothing tells: those of a GPU need the feature `nvml`
/// and an NVIDIA card.
#[derive(Clone, Debug, PartialEq)]
pub struct DeviceMetrics {
    pub(super) totals: Totals,
    pub(super) uptime: Duration,
    pub(super) readings: Readings,
}

impl DeviceMetrics {
    /// The maps and launches that were queued. A large batch counts once for each of its pieces.
    pub fn kernels_run(&self) -> u64 {
        self.totals.kernels_run
    }

    /// How often a context did not have a kernel in its cache.
    pub fn kernels_compiled(&self) -> u64 {
        self.totals.kernels_compiled
    }

    /// Bytes sent to the device. The CPU moves none for a batch that it runs in place.
    pub fn bytes_uploaded(&self) -> u64 {
        self.totals.bytes_uploaded
    }

    /// Bytes fetched from the device.
    pub fn bytes_downloaded(&self) -> u64 {
        self.totals.bytes_downloaded
    }

    /// Bytes held now: buffers, tables, and the memory that contexts keep for batches.
    pub fn bytes_allocated(&self) -> u64 {
        self.totals.bytes_allocated
    }

    /// The most that [`bytes_allocated`](Self::bytes_allocated) has been.
    pub fn peak_bytes_allocated(&self) -> u64 {
        self.totals.peak_bytes_allocated
    }

    /// For how long the device had work of ours that was started and not finished.
    pub fn busy_time(&self) -> Duration {
        self.totals.busy_time
    }

    /// The time since the device was discovered or last reset.
    pub fn uptime(&self) -> Duration {
        self.uptime
    }

    /// The load, from 0 to 1. That of the CPU is the mean since the previous reading, so it is
    /// unknown for the first 200 ms.
    pub fn utilization(&self) -> Option<f32> {
        self.readings.utilization
    }

    /// The bytes of memory that the device has.
    pub fn total_memory(&self) -> Option<u64> {
        self.readings.total_memory
    }

    /// The bytes of memory that all processes use.
    pub fn used_memory(&self) -> Option<u64> {
        self.readings.used_memory
    }

    /// The temperature in degrees Celsius.
    pub fn temperature(&self) -> Option<f32> {
        self.readings.temperature
    }

    /// The power draw in watts.
    pub fn power(&self) -> Option<f32> {
        self.readings.power
    }
}
