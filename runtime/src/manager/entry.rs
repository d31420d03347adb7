//! One device, with the contexts on it and its counters.

use super::DeviceMetrics;
use crate::backend::cpu::{self, CpuMode};
use crate::backend::host::{Executor, HostProvider};
use crate::backend::{Backend, Counters, Meter, Provider, reference};
use crate::device::{ComputeDevice, DeviceStatus, SharedStatus, sensors};
use crate::{ComputeContext, ContextOptions, Result, lock};
use std::sync::{Arc, LazyLock, Mutex, Weak};
use std::time::Instant;

pub(crate) struct DeviceEntry {
    pub device: ComputeDevice,
    provider: Box<dyn Provider>,
    counters: Arc<Counters>,
    /// It is held while the device opens, so a context is made wholly before or after a reset.
    contexts: Mutex<Vec<Weak<dyn Backend>>>,
    started: Mutex<Instant>,
}

static CPU: LazyLock<Arc<DeviceEntry>> =
    LazyLock::new(|| DeviceEntry::host(|| cpu::executor(CpuMode::Auto)));

static REFERENCE: LazyLock<Arc<DeviceEntry>> =
    LazyLock::new(|| DeviceEntry::host(reference::executor));

impl DeviceEntry {
    pub fn new(provider: Box<dyn Provider>) -> Arc<Self> {
        Arc::new(Self {
            device: ComputeDevice { status: SharedStatus::default(), ..provider.describe() },
            provider,
            counters: Arc::default(),
            contexts: Mutex::default(),
            started: Instant::now().into(),
        })
    }

    fn host(executor: fn() -> Arc<dyn Executor>) -> Arc<Self> {
        Self::new(Box::new(HostProvider { executor, validating: reference::executor }))
    }

    pub fn cpu() -> &'static Arc<Self> {
        &CPU
    }

    pub fn reference() -> &'static Self {
        &REFERENCE
    }

    /// The same hardware, with nothing else in common.
    pub fn apart(&self) -> Arc<Self> {
        Self::new(self.provider.apart())
    }

    pub fn open(
        &self,
        options: ContextOptions,
        fallback: Option<ComputeContext>,
    ) -> Result<ComputeContext> {
        self.device.check_options(&options)?;
        let mut contexts = lock(&self.contexts);
        let meter = Meter::new(options, self.counters.clone(), self.device.features().profiling);
        meter.debugging.clone()?;
        let backend = self.provider.open(&meter, &self.device.status)?;
        Ok(Self::enlist(&mut contexts, backend, meter, fallback))
    }

    /// A context with the default options, on a backend that cannot fail to open.
    pub fn open_with(&self, open: impl FnOnce(&Arc<Meter>) -> Arc<dyn Backend>) -> ComputeContext {
        let meter = Meter::new(ContextOptions::new(), self.counters.clone(), true);
        Self::enlist(&mut lock(&self.contexts), open(&meter), meter, None)
    }

    fn enlist(
        contexts: &mut Vec<Weak<dyn Backend>>,
        backend: Arc<dyn Backend>,
        meter: Arc<Meter>,
        fallback: Option<ComputeContext>,
    ) -> ComputeContext {
        contexts.retain(|context| context.strong_count() > 0);
        contexts.push(Arc::downgrade(&backend));
        ComputeContext::with_backend(backend, meter, fallback)
    }

    pub fn reset(&self) {
        let mut contexts = lock(&self.contexts);
        let old = std::mem::take(&mut *contexts);
        self.provider.close();
        *lock(&self.started) = Instant::now();
        self.device.status.set(DeviceStatus::Available);
        // Losing a context wakes its tasks, and one of those may ask for a new context on the spot.
        drop(contexts);
        old.iter().filter_map(Weak::upgrade).for_each(|context| context.lose());
    }

    pub fn metrics(&self) -> DeviceMetrics {
        DeviceMetrics {
            totals: self.counters.totals(),
            uptime: lock(&self.started).elapsed(),
            readings: sensors::read(&self.device),
        }
    }
}
