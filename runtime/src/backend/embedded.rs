//! A kernel as it lies in the user's program.

use super::code::{GpuCode, KernelCode};
use super::cpu::CpuCode;
use std::sync::OnceLock;
use twinkernel_ir::{Program, shader};

/// What the attribute puts in a `static` for each kernel.
pub struct EmbeddedKernel {
    ir: &'static [u8],
    wgsl: &'static str,
    shader_interface: &'static [u8],
    cpu: CpuCode,
    code: OnceLock<KernelCode>,
}

impl EmbeddedKernel {
    /// # Safety
    ///
    /// All arguments are what the attribute of this version made of one kernel. Its shaders run
    /// without wgpu's guards, on the strength of the checks that the compiler wrote.
    #[allow(unsafe_code)]
    pub const unsafe fn new(
        ir: &'static [u8],
        wgsl: &'static str,
        shader_interface: &'static [u8],
        cpu: CpuCode,
    ) -> Self {
        Self { ir, wgsl, shader_interface, cpu, code: OnceLock::new() }
    }

    /// The same handle each time.
    pub fn code(&'static self) -> &'static KernelCode {
        const SAME_VERSION: &str = "the attribute and the runtime have one version";
        self.code.get_or_init(|| {
            let program = Program::from_bytes(self.ir).expect(SAME_VERSION);
            let interface = shader::Interface::from_bytes(self.shader_interface);
            let shader = GpuCode::new(self.wgsl.into(), interface.expect(SAME_VERSION));
            KernelCode::new(program, shader, Some(&self.cpu))
        })
    }
}
