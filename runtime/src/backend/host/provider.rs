//! The host as a device that can be opened.

use super::{Executor, HostBackend};
use crate::backend::{Backend, Meter, Provider, reference};
use crate::{ComputeDevice, Result, device::SharedStatus};
use std::sync::Arc;

pub(crate) struct HostProvider(pub fn() -> Arc<dyn Executor>);

impl Provider for HostProvider {
    fn describe(&self) -> ComputeDevice {
        self.0().device().clone()
    }

    fn open(&self, meter: &Arc<Meter>, _: &SharedStatus) -> Result<Arc<dyn Backend>> {
        let executor = if meter.options.debug_validation() { reference::executor } else { self.0 };
        Ok(Arc::new(HostBackend::new(executor(), meter)))
    }

    fn close(&self) {}

    fn apart(&self) -> Box<dyn Provider> {
        Box::new(Self(self.0))
    }
}
