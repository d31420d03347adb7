//! Counts what each device and each context does.

use crate::{ContextOptions, Error, KernelProfile, Result, lock};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tracing::span::EnteredSpan;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Totals {
    pub kernels_run: u64,
    pub kernels_compiled: u64,
    pub bytes_uploaded: u64,
    pub bytes_downloaded: u64,
    pub bytes_allocated: u64,
    pub peak_bytes_allocated: u64,
    pub busy_time: Duration,
}

/// The counters of one device.
#[derive(Default)]
pub(crate) struct Counters(Mutex<Tally>);

#[derive(Default)]
struct Tally {
    totals: Totals,
    /// Work may overlap, so the device is busy from the first start to the last end.
    unfinished: usize,
    busy_since: Option<Instant>,
}

impl Counters {
    pub fn totals(&self) -> Totals {
        let Tally { totals, busy_since, .. } = &*lock(&self.0);
        let ongoing = busy_since.map_or(Duration::ZERO, |since| since.elapsed());
        Totals { busy_time: totals.busy_time + ongoing, ..totals.clone() }
    }
}

/// One context's options, its share of the device, and its profile.
pub(crate) struct Meter {
    pub options: ContextOptions,
    counters: Arc<Counters>,
    allocated: AtomicUsize,
    profile: Mutex<BTreeMap<String, KernelProfile>>,
}

impl Meter {
    pub fn new(options: ContextOptions, counters: Arc<Counters>) -> Arc<Self> {
        Arc::new(Self { options, counters, allocated: 0.into(), profile: Mutex::default() })
    }

    pub fn count(&self, change: impl FnOnce(&mut Totals)) {
        change(&mut lock(&self.counters.0).totals);
    }

    /// Makes an allocation if the budget has room, and counts it for as long as the charge lives.
    pub fn charge<T>(
        self: &Arc<Self>,
        bytes: usize,
        allocate: impl FnOnce() -> Result<T>,
    ) -> Result<(T, Charge)> {
        let budget = self.options.memory_budget().unwrap_or(usize::MAX);
        let add = |held: usize| held.checked_add(bytes).filter(|&sum| sum <= budget);
        self.allocated.fetch_update(SeqCst, SeqCst, add).map_err(|_| Error::OutOfMemory)?;
        let allocation = allocate().inspect_err(|_| {
            self.allocated.fetch_sub(bytes, SeqCst);
        })?;
        self.count(|totals| {
            totals.bytes_allocated += bytes as u64;
            totals.peak_bytes_allocated = totals.peak_bytes_allocated.max(totals.bytes_allocated);
        });
        Ok((allocation, Charge { meter: self.clone(), bytes }))
    }

    /// Counts the device as busy until the result is dropped.
    pub fn busy(&self) -> Busy {
        let mut tally = lock(&self.counters.0);
        tally.unfinished += 1;
        tally.busy_since.get_or_insert_with(Instant::now);
        Busy(self.counters.clone())
    }

    pub fn compiling<T>(&self, kernel: &str, compile: impl FnOnce() -> Result<T>) -> Result<T> {
        let _span =
            tracing::debug_span!("compile", context = self.options.label(), kernel).entered();
        compile().inspect(|_| self.count(|totals| totals.kernels_compiled += 1))
    }

    pub fn launching(
        &self,
        kernel: &str,
        threads: usize,
        launch: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let context = self.options.label();
        let _span = tracing::debug_span!("launch", context, kernel, threads).entered();
        let launched = launch();
        if matches!(launched, Ok(()) | Err(Error::Fault(_))) {
            self.count(|totals| totals.kernels_run += 1);
        }
        launched
    }

    pub fn transferring(&self, direction: &str, bytes: usize) -> EnteredSpan {
        tracing::debug_span!("transfer", context = self.options.label(), direction, bytes).entered()
    }

    /// Times a kernel that runs on the host.
    pub fn running<T>(&self, kernel: &str, run: impl FnOnce() -> T) -> T {
        let (_busy, started) = (self.busy(), self.options.profiling().then(Instant::now));
        let result = run();
        if let Some(started) = started {
            self.record_time(kernel, started.elapsed());
        }
        result
    }

    pub fn record_time(&self, kernel: &str, time: Duration) {
        let mut profile = lock(&self.profile);
        let blank = || KernelProfile { name: kernel.into(), ..KernelProfile::default() };
        let entry = profile.entry(kernel.into()).or_insert_with(blank);
        entry.runs += 1;
        entry.total_time += time;
    }

    /// The longest first.
    pub fn profile(&self) -> Vec<KernelProfile> {
        let mut kernels: Vec<_> = lock(&self.profile).values().cloned().collect();
        kernels.sort_by_key(|kernel| std::cmp::Reverse(kernel.total_time));
        kernels
    }
}

pub(crate) struct Charge {
    meter: Arc<Meter>,
    bytes: usize,
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.meter.allocated.fetch_sub(self.bytes, SeqCst);
        self.meter.count(|totals| totals.bytes_allocated -= self.bytes as u64);
    }
}

pub(crate) struct Busy(Arc<Counters>);

impl Drop for Busy {
    fn drop(&mut self) {
        let mut tally = lock(&self.0.0);
        tally.unfinished -= 1;
        if tally.unfinished == 0
            && let Some(since) = tally.busy_since.take()
        {
            tally.totals.busy_time += since.elapsed();
        }
    }
}
