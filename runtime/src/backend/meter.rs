//! Counts what each device and each context does.

use super::Console;
use super::profile::{Algorithm, Profile};
use crate::debugging::Debugging;
use crate::{ContextOptions, Error, KernelProfile, Result, lock};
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

/// One context's options, its share of the device, its profile and its printed lines.
pub(crate) struct Meter {
    pub options: ContextOptions,
    /// An error here fails all work, since some contexts are made by calls that cannot fail.
    pub debugging: Result<Debugging>,
    pub console: Arc<Console>,
    counters: Arc<Counters>,
    allocated: AtomicUsize,
    profile: Mutex<Profile>,
}

impl Meter {
    /// Adds to the options what the environment asks for.
    pub fn new(options: ContextOptions, counters: Arc<Counters>, can_profile: bool) -> Arc<Self> {
        let debugging = Debugging::from_environment();
        let Debugging { nan, profile, .. } = debugging.clone().unwrap_or_default();
        let (nan_check, profiling) =
            (nan || options.nan_check(), (profile && can_profile) || options.profiling());
        let options = options.with_nan_check(nan_check).with_profiling(profiling);
        let (console, allocated, profile) = Default::default();
        Arc::new(Self { options, debugging, console, counters, allocated, profile })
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

    pub fn compiling<T, E>(
        &self,
        kernel: &str,
        compile: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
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
    pub fn running<T>(
        &self,
        kernel: &str,
        algorithm: Option<Algorithm>,
        run: impl FnOnce() -> T,
    ) -> T {
        let (_busy, started) = (self.busy(), self.options.profiling().then(Instant::now));
        let result = run();
        if let Some(started) = started {
            self.record_time(kernel, algorithm, started.elapsed());
        }
        result
    }

    pub fn record_time(&self, kernel: &str, algorithm: Option<Algorithm>, time: Duration) {
        lock(&self.profile).record(kernel, algorithm, time);
    }

    /// The longest first.
    pub fn profile(&self) -> Vec<KernelProfile> {
        lock(&self.profile).kernels()
    }

    pub fn profile_table(&self) -> Option<String> {
        lock(&self.profile).table()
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
