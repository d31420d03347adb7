//! A kernel as it lies in the user's program.
#![allow(unsafe_code)]

use super::code::{CodeKind, GpuCode, KernelCode};
use super::cpu::CpuCode;
use std::sync::OnceLock;
use twinkernel_ir::{Program, shader};

/// What the attribute puts in a `static` for each kernel.
pub struct EmbeddedKernel {
    ir: &'static [u8],
    built: Option<Built>,
    code: OnceLock<KernelCode>,
}

struct Built {
    wgsl: &'static str,
    shader_interface: &'static [u8],
    cpu: CpuCode,
}

impl EmbeddedKernel {
    /// # Safety
    ///
    /// All arguments are what the attribute of this version made of one kernel. Its shaders run
    /// without wgpu's guards, on the strength of the checks that the compiler wrote.
    pub const unsafe fn new(
        ir: &'static [u8],
        wgsl: &'static str,
        shader_interface: &'static [u8],
        cpu: CpuCode,
    ) -> Self {
        Self { ir, built: Some(Built { wgsl, shader_interface, cpu }), code: OnceLock::new() }
    }

    /// For this crate's own kernels, which cost a program nothing until it runs them.
    ///
    /// # Safety
    ///
    /// As for [`new`](Self::new).
    pub const unsafe fn of_ir(ir: &'static [u8]) -> Self {
        Self { ir, built: None, code: OnceLock::new() }
    }

    /// The same handle each time.
    pub fn code(&'static self) -> &'static KernelCode {
        const SAME_VERSION: &str = "the attribute and the runtime have one version";
        self.code.get_or_init(|| {
            let program = Program::from_bytes(self.ir).expect(SAME_VERSION);
            let Some(Built { wgsl, shader_interface, cpu }) = &self.built else {
                return KernelCode::new(program, None, CodeKind::Derived);
            };
            let interface = shader::Interface::from_bytes(shader_interface).expect(SAME_VERSION);
            let shader = GpuCode::new((*wgsl).into(), interface);
            KernelCode::new(program, Some(shader), CodeKind::Built(cpu))
        })
    }
}
