//! What a device is, and how to choose one.

mod capabilities;
mod criteria;
pub(crate) mod sensors;
mod status;

pub use capabilities::{DeviceFeature, DeviceFeatures, DeviceKind, DeviceLimits};
pub use criteria::DeviceSelectionCriteria;
pub use status::DeviceStatus;
pub(crate) use status::SharedStatus;

use crate::{ContextOptions, Error, Result};
use std::fmt;

/// A GPU, the CPU, or the reference interpreter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ComputeDevice {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) vendor: String,
    pub(crate) kind: DeviceKind,
    pub(crate) backend: &'static str,
    pub(crate) driver: String,
    pub(crate) limits: DeviceLimits,
    pub(crate) subgroup_size: Option<u32>,
    pub(crate) features: DeviceFeatures,
    pub(crate) total_memory: Option<u64>,
    pub(crate) status: SharedStatus,
}

impl ComputeDevice {
    pub(crate) fn check_options(&self, options: &ContextOptions) -> Result<()> {
        if options.profiling() && !self.features.profiling {
            let reason = format!("{self} has no timestamps, which profiling needs");
            return Err(Error::Unsupported(reason));
        }
        Ok(())
    }

    /// Describes a backend that runs on the host's cores.
    pub(crate) fn host(backend: &'static str, subgroup_size: u32, shared_bytes: usize) -> Self {
        let processor = sensors::processor();
        Self {
            id: backend.to_lowercase(),
            name: processor.name.clone(),
            vendor: processor.vendor.clone(),
            kind: DeviceKind::Cpu,
            backend,
            driver: String::new(),
            limits: DeviceLimits {
                buffer_bytes: isize::MAX as usize,
                slice_bytes: isize::MAX as usize,
                local_size: [1024; 3],
                local_threads: 1024,
                shared_bytes,
            },
            subgroup_size: Some(subgroup_size),
            features: DeviceFeatures {
                float64: true,
                float16: false,
                int64: true,
                atomic64: true,
                subgroups: true,
                profiling: true,
            },
            total_memory: processor.memory,
            status: SharedStatus::default(),
        }
    }

    /// Names the same hardware from run to run: `"cpu"`, or for a GPU its PCI address if known.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The name that the driver or the processor gives.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Who made it. Empty where unknown.
    pub fn vendor(&self) -> &str {
        &self.vendor
    }

    /// What sort of device this is.
    pub fn kind(&self) -> DeviceKind {
        self.kind
    }

    /// How it is reached: `"Vulkan"`, `"Metal"`, `"DirectX 12"`, `"CUDA"`, `"OpenCL"`, `"CPU"`
    /// or `"Reference"`.
    pub fn backend(&self) -> &str {
        self.backend
    }

    /// The driver and its version, or the CPU's instruction set. Empty where unknown.
    pub fn driver(&self) -> &str {
        &self.driver
    }

    /// The largest work that it takes.
    pub fn limits(&self) -> &DeviceLimits {
        &self.limits
    }

    /// The threads in a subgroup, or the most if the driver chooses for each kernel. `None` if it
    /// has no subgroup operations.
    pub fn subgroup_size(&self) -> Option<u32> {
        self.subgroup_size
    }

    /// The optional types and operations that it has.
    pub fn features(&self) -> &DeviceFeatures {
        &self.features
    }

    /// The bytes of memory that it has, where Vulkan, Metal or the operating system tells.
    pub fn total_memory(&self) -> Option<u64> {
        self.total_memory
    }

    /// Whether it works, as of this call. A lost context's device stays lost.
    pub fn status(&self) -> DeviceStatus {
        self.status.get()
    }

    /// Whether this is a hardware GPU. A software Vulkan driver is not.
    pub fn is_gpu_accelerated(&self) -> bool {
        matches!(self.kind, DeviceKind::Discrete | DeviceKind::Integrated)
    }
}

impl fmt::Display for ComputeDevice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, self.backend)
    }
}
