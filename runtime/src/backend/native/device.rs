//! An open device, which its contexts share.

use super::driver::{Driver, DriverLimits, Found};
use super::{kernel::Kernel, staging::StagingPool};
use crate::backend::code::CodeId;
use crate::backend::scheduling::{CostModel, Failure};
use crate::{ComputeDevice, Error, Result, device::SharedStatus, lock};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

pub struct Device<D: Driver> {
    pub description: ComputeDevice,
    pub limits: &'static DriverLimits,
    pub failure: Failure,
    /// Those whose code lasts as long as the process.
    pub kernels: Mutex<HashMap<CodeId, Arc<Kernel<D>>>>,
    /// The kernel that fills buffers and copies fields, and its times.
    pub repeat: OnceLock<D::Kernel>,
    pub repeat_costs: Arc<CostModel>,
    pub staging: Arc<StagingPool<D>>,
    pub driver: D,
}

impl<D: Driver> Device<D> {
    pub fn open(found: &'static Found<D>, listed: &SharedStatus) -> Result<Arc<Self>> {
        let failure = Failure::default();
        *lock(&failure.listed) = Some(listed.clone());
        Ok(Arc::new(Self {
            description: ComputeDevice {
                status: failure.status.clone(),
                ..found.description.clone()
            },
            limits: &found.limits,
            failure,
            kernels: Mutex::default(),
            repeat: OnceLock::new(),
            repeat_costs: Arc::default(),
            staging: Arc::default(),
            driver: D::open(&found.handle)?,
        }))
    }

    /// The manager's device no longer stands for this.
    pub fn unlist(&self) {
        lock(&self.failure.listed).take();
    }

    /// Gives up the device, unless the driver's error leaves it working. It is safe under any lock.
    pub fn vet<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| match error {
            Error::OutOfMemory | Error::Unsupported(_) => error,
            fatal => self.failure.note(fatal),
        })
    }
}

/// What ends a device. Any other error would say that it is still of use.
pub fn loss(error: Error) -> Error {
    match error {
        Error::DeviceLost | Error::Backend(_) => error,
        other => Error::Backend(other.to_string()),
    }
}
