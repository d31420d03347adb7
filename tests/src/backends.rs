//! The backends that every test runs on.

use std::io::{self, Write};
use std::sync::OnceLock;
use twinkernel::__private::{CpuMode, cpu_context};
use twinkernel::ComputeContext;

const FILTER: &str = "TWINKERNEL_TEST_BACKENDS";
const NO_GPU: &str =
    "\nThere is no GPU adapter, so the GPU path is NOT tested. `scripts/test` installs one.\n\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    Reference,
    /// The optimised IR in the interpreter, which tests each index that the optimiser proved.
    Optimised,
    Scalar,
    Lanes,
    /// Through wgpu.
    Gpu,
    Cuda,
    OpenCl,
}

impl Backend {
    pub const ALL: &[Self] =
        &[Self::Reference, Self::Scalar, Self::Lanes, Self::Gpu, Self::Cuda, Self::OpenCl];
    /// For comparing results with the plain function's.
    pub const WITH_OPTIMISED: &[Self] = &[
        Self::Reference,
        Self::Optimised,
        Self::Scalar,
        Self::Lanes,
        Self::Gpu,
        Self::Cuda,
        Self::OpenCl,
    ];
    /// For large inputs, and for kernels that overflow or race on purpose.
    pub const COMPILED: &[Self] = &[Self::Scalar, Self::Lanes, Self::Gpu, Self::Cuda, Self::OpenCl];
    /// Those with memory of their own.
    pub const DEVICES: &[Self] = &[Self::Gpu, Self::Cuda, Self::OpenCl];
    pub const NATIVE: &[Self] = &[Self::Cuda, Self::OpenCl];
    /// The same with one path of the CPU.
    pub const DEVICES_AND_CPU: &[Self] = &[Self::Scalar, Self::Gpu, Self::Cuda, Self::OpenCl];

    pub fn is_device(self) -> bool {
        Self::DEVICES.contains(&self)
    }

    /// A new context, so that no other test's faults show in it.
    pub fn context(self) -> ComputeContext {
        match self {
            Self::Reference => ComputeContext::reference(),
            Self::Optimised => cpu_context(CpuMode::Interpreted),
            Self::Scalar => cpu_context(CpuMode::Scalar),
            Self::Lanes => cpu_context(CpuMode::Lanes),
            Self::Gpu => {
                // Keeps the device open between tests.
                static FIRST: OnceLock<ComputeContext> = OnceLock::new();
                FIRST.get_or_init(gpu);
                gpu()
            }
            Self::Cuda => ComputeContext::cuda().unwrap(),
            Self::OpenCl => ComputeContext::opencl().unwrap(),
        }
    }

    /// Those that this run tests on, for a test that reports on all of them together.
    pub fn selected() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|backend| backend.is_selected())
    }

    /// The same with [`Optimised`](Self::Optimised), for a generated program.
    pub fn selected_with_optimised() -> impl Iterator<Item = Self> {
        Self::WITH_OPTIMISED.iter().copied().filter(|backend| backend.is_selected())
    }

    pub fn is_selected(self) -> bool {
        crate::compilers::install();
        if self == Self::Optimised {
            return Self::Reference.is_selected();
        }
        let Ok(names) = std::env::var(FILTER) else { return self.is_usual() };
        let find = |name: &str| {
            let is_named = |backend: &&Self| format!("{backend:?}").eq_ignore_ascii_case(name);
            let found = Self::ALL.iter().find(is_named);
            *found.unwrap_or_else(|| panic!("{FILTER} has `{name}`, not one of {:?}", Self::ALL))
        };
        names.split(',').map(find).filter(|&backend| backend == self).count() > 0
    }

    /// Software drivers for CUDA and OpenCL compile slowly, so they have to be asked for.
    fn is_usual(self) -> bool {
        let is_hardware = |opened: twinkernel::Result<ComputeContext>| {
            opened.is_ok_and(|context| context.device().is_gpu_accelerated())
        };
        match self {
            Self::Gpu => has_gpu(),
            Self::Cuda => is_hardware(ComputeContext::cuda()),
            Self::OpenCl => is_hardware(ComputeContext::opencl()),
            _ => true,
        }
    }
}

/// Ends a test that is about GPUs alone, if this run leaves them out.
#[macro_export]
macro_rules! needs_gpu {
    () => {
        if !$crate::Backend::Gpu.is_selected() {
            return;
        }
    };
}

fn has_gpu() -> bool {
    static FOUND: OnceLock<bool> = OnceLock::new();
    // The test runner hides what `eprintln!` writes.
    let warn = |_: &_| drop(io::stderr().write_all(NO_GPU.as_bytes()));
    *FOUND.get_or_init(|| ComputeContext::gpu().inspect_err(warn).is_ok())
}

fn gpu() -> ComputeContext {
    ComputeContext::gpu().expect("the tests need a GPU, or Mesa's software Vulkan driver")
}

pub fn on_every_backend(test: impl FnMut(&ComputeContext)) {
    on_backends(Backend::ALL, test);
}

pub fn on_backends(backends: &[Backend], mut test: impl FnMut(&ComputeContext)) {
    run_on(backends, &mut test);
}

fn run_on(backends: &[Backend], test: &mut dyn FnMut(&ComputeContext)) {
    for backend in backends.iter().filter(|backend| backend.is_selected()) {
        // A failed test's output then ends with the backend that it failed on.
        println!("on {backend:?}");
        test(&backend.context());
    }
}
