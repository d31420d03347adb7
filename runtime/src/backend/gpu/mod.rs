//! The wgpu backend.
//!
//! Contexts on one adapter share a [`device::Gpu`]. Each records its own batches of commands, and
//! follows their progress in order.

mod adapters;
mod buffer;
mod context;
mod device;
mod launch;
mod progress;
mod recorder;
mod shader;
mod staging;
mod transfer;
mod unchecked;

pub(crate) use adapters::{devices, open, open_apart};

use std::sync::OnceLock;
use twinkernel_ir::shader::Interface;

/// A kernel's WGSL, validated at build time.
pub struct GpuCode {
    wgsl: &'static str,
    encoded_interface: &'static [u8],
    interface: OnceLock<Interface>,
}

impl GpuCode {
    /// Both arguments come from the generator.
    pub const fn new(wgsl: &'static str, interface: &'static [u8]) -> Self {
        Self { wgsl, encoded_interface: interface, interface: OnceLock::new() }
    }

    /// The shader's text.
    pub fn wgsl(&self) -> &'static str {
        self.wgsl
    }

    fn interface(&self) -> &Interface {
        self.interface.get_or_init(|| {
            Interface::from_bytes(self.encoded_interface)
                .expect("the attribute and the runtime have one version")
        })
    }
}
