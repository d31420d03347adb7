//! Lists the devices, and opens, measures and resets them.

mod api;
mod entry;
mod metrics;
mod request;
mod select;

pub use metrics::DeviceMetrics;
pub use select::{cpu_context, gpu_context_with_fallback};

use crate::device::{ComputeDevice, DeviceSelectionCriteria, sensors};
use crate::{ComputeContext, ContextOptions, Error, Result, Task};
use std::{fmt, sync::Arc};
use {api::Api, entry::DeviceEntry, request::Request};

/// The devices of this machine. The CPU is always one of them.
///
/// ```
/// use twinkernel::{ContextOptions, DeviceManager};
///
/// let manager = DeviceManager::new().wait()?;
/// let device = manager.default_device();
/// let options = ContextOptions::new().with_label("physics").with_memory_budget(1 << 30);
/// let context = manager.create_context(device, options).wait()?;
///
/// let _positions = context.zeros::<f32>(1000)?;
/// assert!(manager.device_metrics(device).wait()?.bytes_allocated() >= 4000);
/// # Ok::<(), twinkernel::Error>(())
/// ```
#[derive(Clone)]
pub struct DeviceManager {
    entries: Vec<Arc<DeviceEntry>>,
    devices: Vec<ComputeDevice>,
}

impl DeviceManager {
    /// Discovers the devices. Its metrics and resets cover the whole process, contexts from
    /// [`ComputeContext::new`] included.
    pub fn new() -> Task<'static, Self> {
        Self::discover(Arc::clone)
    }

    /// Like [`new`](Self::new), but it opens the devices apart from the rest of the process. Its
    /// metrics and resets cover just the contexts that it made, so tests can run side by side.
    pub fn isolated() -> Task<'static, Self> {
        Self::discover(|entry| entry.apart())
    }

    fn discover(take: fn(&Arc<DeviceEntry>) -> Arc<DeviceEntry>) -> Task<'static, Self> {
        Task::offloaded(move || {
            sensors::start_sampling();
            let entries: Vec<_> = Api::listed().map(take).collect();
            Ok(Self {
                devices: entries.iter().map(|entry| entry.device.clone()).collect(),
                entries,
            })
        })
    }

    /// Discrete GPUs, integrated ones and software ones, then those of CUDA and of OpenCL, and last
    /// the CPU. A card that several graphics APIs reach is listed once for them all.
    pub fn devices(&self) -> &[ComputeDevice] {
        &self.devices
    }

    /// The device at `index` in [`devices`](Self::devices).
    pub fn device(&self, index: usize) -> Option<&ComputeDevice> {
        self.devices.get(index)
    }

    /// The listed device that `TWINKERNEL_DEVICE` names, or else the best hardware GPU, or else
    /// the CPU.
    pub fn default_device(&self) -> &ComputeDevice {
        let (cpu, gpus) = self.devices.split_last().expect("the CPU is always listed");
        let requested = match Request::from_environment() {
            Request::Cpu => Some(cpu),
            Request::Api(api) => {
                let best = api.devices().ok().and_then(<[_]>::first);
                best.and_then(|best| gpus.iter().find(|gpu| gpu.id == best.device.id))
            }
            Request::Listed(text) => {
                Request::find(&text, &self.devices).ok().map(|i| &self.devices[i])
            }
            Request::Best | Request::Reference => None,
        };
        requested.or_else(|| gpus.iter().find(|gpu| gpu.is_gpu_accelerated())).unwrap_or(cpu)
    }

    /// The device that fits `criteria` best.
    ///
    /// # Errors
    ///
    /// [`Error::NoDevice`], which says of each device why it does not match.
    pub fn select_device(&self, criteria: &DeviceSelectionCriteria) -> Result<&ComputeDevice> {
        criteria.select(&self.devices)
    }

    /// A new context on `device`, which any number of contexts can share. Its kernels never fall
    /// back to another device.
    pub fn create_context(
        &self,
        device: &ComputeDevice,
        options: ContextOptions,
    ) -> Task<'static, ComputeContext> {
        self.with_entry(device, move |entry| entry.open(options, None))
    }

    /// What `device` has done so far, and what its sensors say now.
    pub fn device_metrics(&self, device: &ComputeDevice) -> Task<'static, DeviceMetrics> {
        self.with_entry(device, |entry| Ok(entry.metrics()))
    }

    /// Gives up all contexts on `device`: their pending and later work ends in
    /// [`Error::DeviceLost`], and the next context opens the device anew.
    ///
    /// Their memory is freed as they and their buffers are dropped. Other processes are not affected.
    pub fn reset_device(&self, device: &ComputeDevice) -> Task<'static, ()> {
        self.with_entry(device, |entry| {
            entry.reset();
            Ok(())
        })
    }

    fn with_entry<T: Send + 'static>(
        &self,
        device: &ComputeDevice,
        work: impl FnOnce(&DeviceEntry) -> Result<T> + Send + 'static,
    ) -> Task<'static, T> {
        let entry = self.entries.iter().find(|entry| entry.device.id == device.id).cloned();
        let entry =
            entry.ok_or_else(|| Error::NoDevice(format!("{device} is not a listed device")));
        Task::offloaded(move || work(&*entry?))
    }
}

impl fmt::Debug for DeviceManager {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DeviceManager").field("devices", &self.devices).finish()
    }
}

impl ComputeDevice {
    /// Its position in [`DeviceManager::devices`]. The reference interpreter is not listed there,
    /// and has the first index past the end.
    pub fn index(&self) -> usize {
        Api::listed().take_while(|entry| entry.device.id != self.id).count()
    }
}
