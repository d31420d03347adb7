//! Devices, their counters, and what happens when they fail.
//!
//! A test that counts or resets has an isolated manager, so no other test sees it.

mod executors;
mod exit;
mod features;
mod kernels;
mod listing;
mod loss;
mod memory;
mod native;
mod profiling;
mod threads;

use twinkernel::{ComputeContext, ComputeDevice, ContextOptions, DeviceKind};
use twinkernel::{DeviceManager, DeviceMetrics};
use twinkernel_tests::{Backend, needs_gpu};

/// `scripts/test` runs this to learn whether it must install a driver.
#[test]
fn there_is_a_gpu() {
    needs_gpu!();
    assert_ne!(ComputeContext::gpu().unwrap().device().kind(), DeviceKind::Cpu);
}

/// One device that a test has to itself.
pub struct Own {
    pub manager: DeviceManager,
    pub device: ComputeDevice,
}

impl Own {
    pub fn gpu() -> Self {
        let own = Self::pick(<[_]>::first);
        assert_ne!(own.device.kind(), DeviceKind::Cpu, "the tests need a GPU or lavapipe");
        own
    }

    pub fn cpu() -> Self {
        Self::pick(<[_]>::last)
    }

    /// One for each selected backend with memory of its own.
    pub fn devices() -> impl Iterator<Item = Self> {
        let selected = Backend::selected().filter(|backend| backend.is_device());
        selected.map(|backend| Self::pick(|all| all.get(backend.context().device().index())))
    }

    pub fn all() -> Vec<Self> {
        [Self::cpu()].into_iter().chain(Self::devices()).collect()
    }

    fn pick(choose: impl Fn(&[ComputeDevice]) -> Option<&ComputeDevice>) -> Self {
        let manager = DeviceManager::isolated().wait().unwrap();
        Self { device: choose(manager.devices()).unwrap().clone(), manager }
    }

    pub fn context(&self) -> ComputeContext {
        self.context_with(ContextOptions::new())
    }

    pub fn context_with(&self, options: ContextOptions) -> ComputeContext {
        println!("on {}", self.device);
        self.manager.create_context(&self.device, options).wait().unwrap()
    }

    pub fn metrics(&self) -> DeviceMetrics {
        self.manager.device_metrics(&self.device).wait().unwrap()
    }

    pub fn reset(&self) {
        self.manager.reset_device(&self.device).wait().unwrap();
    }
}
