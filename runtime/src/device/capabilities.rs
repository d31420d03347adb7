//! What sort of device something is, and what it can do.

use std::fmt;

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
    /// `f16` in shaders from source text. Rust kernels have `half::f16` on every device.
    pub float16: bool,
    /// `u64` and `i64`.
    pub int64: bool,
    /// `AtomicU64` and `AtomicI64`.
    pub atomic64: bool,
    /// The `subgroup_` methods of `Thread`.
    pub subgroups: bool,
    /// [`ContextOptions::with_profiling`](crate::ContextOptions::with_profiling).
    pub profiling: bool,
}

impl DeviceFeatures {
    /// Whether the device has this feature.
    pub fn has(&self, feature: DeviceFeature) -> bool {
        match feature {
            DeviceFeature::Float64 => self.float64,
            DeviceFeature::Float16 => self.float16,
            DeviceFeature::Int64 => self.int64,
            DeviceFeature::Atomic64 => self.atomic64,
            DeviceFeature::Subgroups => self.subgroups,
            DeviceFeature::Profiling => self.profiling,
        }
    }

    /// The features that the device has.
    pub fn iter(&self) -> impl Iterator<Item = DeviceFeature> {
        use DeviceFeature::*;
        let all = [Float64, Float16, Int64, Atomic64, Subgroups, Profiling];
        all.into_iter().filter(|&feature| self.has(feature))
    }
}

/// Names one of the [`DeviceFeatures`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DeviceFeature {
    /// [`DeviceFeatures::float64`].
    Float64,
    /// [`DeviceFeatures::float16`].
    Float16,
    /// [`DeviceFeatures::int64`].
    Int64,
    /// [`DeviceFeatures::atomic64`].
    Atomic64,
    /// [`DeviceFeatures::subgroups`].
    Subgroups,
    /// [`DeviceFeatures::profiling`].
    Profiling,
}

impl fmt::Display for DeviceFeature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Float64 => "float64",
            Self::Float16 => "float16",
            Self::Int64 => "int64",
            Self::Atomic64 => "atomic64",
            Self::Subgroups => "subgroups",
            Self::Profiling => "profiling",
        })
    }
}

impl fmt::Display for DeviceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Discrete => "discrete GPU",
            Self::Integrated => "integrated GPU",
            Self::Software => "software GPU",
            Self::Cpu => "CPU",
        })
    }
}
