//! What a context runs on.

use std::fmt;

/// A GPU, the CPU, or the reference interpreter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ComputeDevice {
    pub(crate) name: String,
    pub(crate) kind: DeviceKind,
    pub(crate) backend: &'static str,
    pub(crate) driver: String,
    pub(crate) limits: DeviceLimits,
    pub(crate) features: DeviceFeatures,
}

impl ComputeDevice {
    /// The name that the driver gives.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What sort of device this is.
    pub fn kind(&self) -> DeviceKind {
        self.kind
    }

    /// How it is reached: `"Vulkan"`, `"Metal"`, `"DirectX 12"`, `"CPU"` or `"Reference"`.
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

    /// The optional types and operations that it has.
    pub fn features(&self) -> &DeviceFeatures {
        &self.features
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

/// The sorts of device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DeviceKind {
    /// A GPU with memory of its own.
    Discrete,
    /// A GPU that shares the CPU's memory.
    Integrated,
    /// A graphics driver that runs on the CPU, such as lavapipe.
    Software,
    /// The CPU's cores, running compiled code or the reference interpreter.
    Cpu,
}

/// The largest work that a device takes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceLimits {
    /// Bytes in one buffer.
    pub buffer_bytes: usize,
    /// Bytes in a buffer that a kernel takes as a slice. The sources and output of a map may be
    /// as large as any buffer.
    pub slice_bytes: usize,
    /// Threads in a workgroup, along each axis.
    pub local_size: [u32; 3],
    /// Threads in a workgroup, in all.
    pub local_threads: u32,
    /// Bytes of `#[shared]` memory in a workgroup.
    pub shared_bytes: usize,
}

/// The optional types and operations of a device.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceFeatures {
    /// `f64`.
    pub float64: bool,
    /// `u64` and `i64`.
    pub int64: bool,
    /// `AtomicU64` and `AtomicI64`.
    pub atomic64: bool,
    /// The `subgroup_` methods of `Thread`.
    pub subgroups: bool,
}
