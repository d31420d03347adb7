//! The ways to reach a GPU, and the devices of each.

use super::entry::DeviceEntry;
use crate::backend::Discovery;
use std::sync::{Arc, OnceLock};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Api {
    Wgpu,
    Cuda,
    OpenCl,
}

type Found = Result<Vec<Arc<DeviceEntry>>, String>;

impl Api {
    /// In the order in which their devices are listed and preferred.
    pub const ALL: [Self; 3] = [Self::Wgpu, Self::Cuda, Self::OpenCl];

    /// Best first. The first call loads the drivers.
    pub fn devices(self) -> Result<&'static [Arc<DeviceEntry>], &'static str> {
        static FOUND: [OnceLock<Found>; 3] = [const { OnceLock::new() }; 3];
        let discover = || Ok(self.providers()?.into_iter().map(DeviceEntry::new).collect());
        FOUND[self as usize].get_or_init(discover).as_deref().map_err(String::as_str)
    }

    /// The devices of all of them, each loaded only when it is come to.
    pub fn all_devices() -> impl Iterator<Item = &'static Arc<DeviceEntry>> {
        Self::ALL.into_iter().flat_map(|api| api.devices().unwrap_or_default())
    }

    /// The listed devices that the whole process shares.
    pub fn listed() -> impl Iterator<Item = &'static Arc<DeviceEntry>> {
        Self::all_devices().chain([DeviceEntry::cpu()])
    }

    fn providers(self) -> Discovery {
        let feature = match self {
            #[cfg(feature = "gpu")]
            Self::Wgpu => return crate::backend::gpu::providers(),
            #[cfg(feature = "cuda")]
            Self::Cuda => return crate::backend::cuda::providers(),
            #[cfg(feature = "opencl")]
            Self::OpenCl => return crate::backend::opencl::providers(),
            #[allow(unreachable_patterns, reason = "a build may have every feature")]
            _ => ["gpu", "cuda", "opencl"][self as usize],
        };
        Err(format!("twinkernel was built without its feature `{feature}`"))
    }
}
