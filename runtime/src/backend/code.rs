//! What the attribute embeds in a user's program for each kernel.

use crate::backend::{cpu::CpuCode, host::Pace};
use crate::interface::Interface;
use std::borrow::Cow;
use std::ops::Deref;
use std::sync::OnceLock;
use twinkernel_ir::{Program, shader};

/// One kernel, compiled for every backend. It lives in a `static`, whose address identifies it.
pub struct KernelCode {
    ir: &'static [u8],
    program: OnceLock<Program>,
    interface: OnceLock<Interface>,
    pub(crate) gpu: GpuCode,
    pub(crate) cpu: CpuCode,
    pub(crate) pace: Pace,
}

impl KernelCode {
    /// `ir` comes from `Program::to_bytes`.
    pub const fn new(ir: &'static [u8], gpu: GpuCode, cpu: CpuCode) -> Self {
        Self {
            ir,
            program: OnceLock::new(),
            interface: OnceLock::new(),
            gpu,
            cpu,
            pace: Pace::new(),
        }
    }

    /// A kernel that rustc has not seen, which the CPU interprets.
    #[cfg(feature = "rust-source")]
    pub(crate) fn loaded(program: Program, gpu: GpuCode) -> Self {
        let with = |program: Program, gpu, cpu| Self {
            program: program.into(),
            ..Self::new(&[], gpu, cpu)
        };
        let mut wrapping = program.clone();
        wrapping.functions.iter_mut().for_each(|function| ignore_overflow(&mut function.body));
        let wrapping = with(wrapping, GpuCode::new("", &[]), CpuCode::Interpreted(None));
        with(program, gpu, CpuCode::Interpreted(Some(Box::new(wrapping))))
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

#[cfg(feature = "rust-source")]
fn ignore_overflow(block: &mut twinkernel_ir::Block) {
    use twinkernel_ir::{Operation::Binary, Statement::Let};
    for statement in block {
        if let Let(_, Binary { overflow, .. }) = statement {
            *overflow = None;
        }
        statement.blocks_mut().for_each(ignore_overflow);
    }
}

/// A kernel's WGSL, validated at build time.
pub struct GpuCode {
    wgsl: Cow<'static, str>,
    encoded_interface: &'static [u8],
    interface: OnceLock<shader::Interface>,
}

impl GpuCode {
    /// Both arguments come from the generator.
    pub const fn new(wgsl: &'static str, interface: &'static [u8]) -> Self {
        Self { wgsl: Cow::Borrowed(wgsl), encoded_interface: interface, interface: OnceLock::new() }
    }

    /// A shader that was not embedded.
    #[cfg(any(feature = "gpu", feature = "rust-source"))]
    pub(crate) fn with_interface(wgsl: String, interface: shader::Interface) -> Self {
        Self { wgsl: wgsl.into(), encoded_interface: &[], interface: interface.into() }
    }

    /// The shader's text.
    pub fn wgsl(&self) -> &str {
        &self.wgsl
    }

    /// What the shader asks of the code that runs it.
    pub fn interface(&self) -> &shader::Interface {
        self.interface.get_or_init(|| {
            shader::Interface::from_bytes(self.encoded_interface)
                .expect("the attribute and the runtime have one version")
        })
    }
}

/// Keeps a kernel's code alive.
#[derive(Clone)]
pub(crate) enum Code {
    Embedded(&'static KernelCode),
    /// Compiled from Rust text while the program runs.
    #[cfg(feature = "rust-source")]
    Loaded(std::sync::Arc<KernelCode>),
}

impl Deref for Code {
    type Target = KernelCode;

    fn deref(&self) -> &KernelCode {
        match self {
            Self::Embedded(code) => code,
            #[cfg(feature = "rust-source")]
            Self::Loaded(code) => code,
        }
    }
}
