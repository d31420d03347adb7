//! The host as a device that can be opened.

use super::{Executor, HostBackend};
use crate::backend::{Backend, Meter, Provider};
use crate::{ComputeDevice, Result, device::SharedStatus};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(crate) struct HostProvider {
    pub executor: fn() -> Arc<dyn Executor>,
    /// For contexts with debug validation.
    pub validating: fn() -> Arc<dyn Executor>,
}

impl Provider for HostProvider {
    fn describe(&self) -> ComputeDevice {
        (self.executor)().device().clone()
    }

    fn open(&self, meter: &Arc<Meter>, _: &SharedStatus) -> Result<Arc<dyn Backend>> {
        let executor =
            if meter.options.debug_validation() { self.validating } else { self.executor };
        Ok(Arc::new(HostBackend::new(executor(), meter)))
    }

    fn close(&self) {}

    fn apart(&self) -> Box<dyn Provider> {
        Box::new(*self)
    }
}
