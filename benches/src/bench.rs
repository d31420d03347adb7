//! What every benchmark is given.

use crate::error::Result;
use crate::options::{Options, Side};
use crate::raw_gpu::RawGpu;
use crate::report::Report;
use crate::timing::Timer;
use rand::{SeedableRng, rngs::SmallRng};
use std::path::PathBuf;
use twinkernel::ComputeContext;

pub struct Bench {
    pub cpu: Option<ComputeContext>,
    pub gpu: Option<Gpu>,
    /// CUDA or OpenCL. Its baselines are programs of their own.
    pub native: Option<ComputeContext>,
    pub scale: Scale,
    pub timer: Timer,
    pub report: Report,
    pub export: Option<PathBuf>,
}

/// One adapter, through twinkernel and through plain wgpu.
pub struct Gpu {
    pub context: ComputeContext,
    pub raw: RawGpu,
}

impl Bench {
    pub fn new(options: &Options) -> Result<Self> {
        let cpu = matches!(options.only, None | Some(Side::Cpu)).then(ComputeContext::cpu);
        let context = match options.only {
            Some(Side::Cpu | Side::Cuda | Side::OpenCl) => None,
            Some(Side::Gpu) => Some(ComputeContext::gpu()?),
            None => ComputeContext::gpu().inspect_err(|error| eprintln!("No GPU: {error}")).ok(),
        };
        let gpu = match context {
            Some(context) => Some(Gpu { raw: RawGpu::open(context.device().name())?, context }),
            None => None,
        };
        let native = match options.only {
            Some(Side::Cuda) => Some(ComputeContext::cuda()?),
            Some(Side::OpenCl) => Some(ComputeContext::opencl()?),
            _ => None,
        };
        let contexts = cpu.iter().chain(gpu.iter().map(|gpu| &gpu.context)).chain(&native);
        let report = Report::new(contexts.map(ComputeContext::device), options);
        let timer = Timer { samples: options.samples };
        Ok(Self {
            cpu,
            gpu,
            native,
            scale: Scale(options.scale),
            timer,
            report,
            export: options.export.clone(),
        })
    }

    /// The selected contexts, the CPU first.
    pub fn contexts(&self) -> Vec<ComputeContext> {
        self.cpu
            .iter()
            .chain(self.gpu.iter().map(|gpu| &gpu.context))
            .chain(&self.native)
            .cloned()
            .collect()
    }
}

/// How much work to do, relative to the default.
#[derive(Clone, Copy)]
pub struct Scale(f64);

impl Scale {
    /// A count of items, in whole workgroups of 256.
    pub fn items(self, default: usize) -> usize {
        ((default as f64 * self.0) as usize).max(1).next_multiple_of(256)
    }

    /// A side, in whole tiles of 16, of a job whose work grows as this power of it.
    pub fn side(self, default: usize, power: u8) -> usize {
        let side = default as f64 * self.0.powf(1.0 / f64::from(power));
        (side.round() as usize).max(1).next_multiple_of(16)
    }
}

/// The same values in every run.
pub fn random<T>(seed: u64, len: usize, mut value: impl FnMut(&mut SmallRng) -> T) -> Vec<T> {
    let mut generator = SmallRng::seed_from_u64(seed);
    (0..len).map(|_| value(&mut generator)).collect()
}
