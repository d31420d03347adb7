//! Opens each device once.

use super::driver::{Driver, Found};
use super::{context::NativeContext, device::Device};
use crate::backend::{Backend, Discovery, Meter, Provider};
use crate::{ComputeDevice, DeviceStatus, Result, device::SharedStatus, lock};
use std::sync::{Arc, Mutex};

pub fn providers<D: Driver>(found: &'static Result<Vec<Found<D>>, String>) -> Discovery {
    Ok(found.as_ref()?.iter().map(Adapter::provider).collect())
}

struct Adapter<D: Driver> {
    found: &'static Found<D>,
    /// It is kept open, since it takes long to make and holds the compiled kernels.
    opened: Mutex<Option<Arc<Device<D>>>>,
}

impl<D: Driver> Adapter<D> {
    fn provider(found: &'static Found<D>) -> Box<dyn Provider> {
        Box::new(Self { found, opened: Mutex::default() })
    }
}

impl<D: Driver> Provider for Adapter<D> {
    fn describe(&self) -> ComputeDevice {
        self.found.description.clone()
    }

    fn open(&self, meter: &Arc<Meter>, listed: &SharedStatus) -> Result<Arc<dyn Backend>> {
        let mut kept = lock(&self.opened);
        // A loss may only show when the device is next used.
        if let Some(device) = kept.clone() {
            match NativeContext::new(&device, meter) {
                Err(_) if device.failure.check().is_err() => device.unlist(),
                context => return Ok(Arc::new(context?)),
            }
        }
        *kept = None;
        let opened = Device::open(self.found, listed);
        listed.set(if opened.is_ok() {
            DeviceStatus::Available
        } else {
            DeviceStatus::Unavailable
        });
        Ok(Arc::new(NativeContext::new(kept.insert(opened?), meter)?))
    }

    fn close(&self) {
        let closed = lock(&self.opened).take();
        closed.inspect(|device| device.unlist());
    }

    fn apart(&self) -> Box<dyn Provider> {
        Self::provider(self.found)
    }
}
