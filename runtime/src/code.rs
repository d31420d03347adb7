//! What the attribute embeds in a user's program for each kernel.

use crate::backend::{cpu::CpuCode, gpu::GpuCode};
use crate::interface::Interface;
use std::sync::OnceLock;
use twinkernel_ir::Program;

/// One kernel, compiled for every backend. It lives in a `static`, whose address identifies it.
pub struct KernelCode {
    ir: &'static [u8],
    program: OnceLock<Program>,
    interface: OnceLock<Interface>,
    pub(crate) gpu: GpuCode,
    pub(crate) cpu: CpuCode,
}

impl KernelCode {
    /// `ir` comes from `Program::to_bytes`.
    pub const fn new(ir: &'static [u8], gpu: GpuCode, cpu: CpuCode) -> Self {
        Self { ir, program: OnceLock::new(), interface: OnceLock::new(), gpu, cpu }
    }

    /// The unoptimised program. The generated code has the same parameters and the same sites.
    pub(crate) fn program(&self) -> &Program {
        self.program.get_or_init(|| {
            Program::from_bytes(self.ir).expect("the attribute and the runtime have one version")
        })
    }

    pub(crate) fn interface(&self) -> &Interface {
        self.interface.get_or_init(|| Interface::of(self.program()))
    }
}
