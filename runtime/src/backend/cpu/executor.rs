//! Chooses among a kernel's routines and runs one.

use super::code::CpuCode;
use super::failure::{ABANDONED, Failure};
use super::lanes::LANES;
use super::routine::{Routine, Routines, instruction_set};
use super::stack::with_stack;
use super::{grid, map, stages};
use crate::backend::code::{CodeKind, KernelCode};
use crate::backend::host::{Executor, GridJob, MapJob};
use crate::backend::reference;
use crate::{ComputeDevice, Error, Result};
use std::sync::Arc;
use twinkernel_ir::SiteId;

/// With fewer threads side by side than this, scalar code is faster than lanes.
const FEWEST_LANES: u32 = 3;

/// Which of a kernel's routines the CPU runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CpuMode {
    /// The fastest.
    Auto,
    Scalar,
    /// Lanes, or an error if there are none in a kernel that does not print.
    Lanes,
    /// The optimised IR in the interpreter, which is how a kernel from text always runs.
    Interpreted,
}

pub(crate) fn executor(mode: CpuMode) -> Arc<dyn Executor> {
    let instruction_set = instruction_set();
    let device = ComputeDevice {
        driver: instruction_set.unwrap_or_default().to_owned(),
        ..ComputeDevice::host("CPU", grid::SUBGROUP_SIZE, 1 << 20)
    };
    Arc::new(CpuExecutor { device, mode, has_vectors: instruction_set.is_some() })
}

struct CpuExecutor {
    device: ComputeDevice,
    mode: CpuMode,
    has_vectors: bool,
}

impl CpuExecutor {
    fn compiled(&self, code: &KernelCode) -> Option<&'static CpuCode> {
        let CodeKind::Built(built) = *code.kind() else { return None };
        built.downcast_ref().filter(|_| self.mode != CpuMode::Interpreted)
    }

    fn scalar<'a, W>(&self, routines: &'a Routines<W>) -> &'a Routine<W> {
        routines.newer_scalar.as_ref().filter(|_| self.has_vectors).unwrap_or(&routines.scalar)
    }

    /// The lanes, if they are the choice for rows of `width` threads.
    fn lanes<'a, W>(
        &self,
        code: &KernelCode,
        routines: &'a Routines<W>,
        width: u32,
    ) -> Result<Option<&'a Routine<W>>> {
        let lanes = routines.lanes.as_ref().filter(|_| self.has_vectors);
        match self.mode {
            CpuMode::Auto => Ok(lanes.filter(|_| width >= FEWEST_LANES)),
            CpuMode::Scalar | CpuMode::Interpreted => Ok(None),
            CpuMode::Lanes if lanes.is_some() || code.prints() => Ok(lanes),
            CpuMode::Lanes => Err(Error::Unsupported("this kernel has no lanes here".to_owned())),
        }
    }
}

impl Executor for CpuExecutor {
    fn device(&self) -> &ComputeDevice {
        &self.device
    }

    fn prefers_routines(&self) -> bool {
        self.mode != CpuMode::Interpreted && cfg!(target_endian = "little")
    }

    fn map(&self, job: MapJob<'_>) -> Result<()> {
        let code = job.code;
        // Each stage would number its lines in its own way.
        if let CodeKind::Fused(stages) = code.kind()
            && !(code.prints() || self.mode == CpuMode::Interpreted)
        {
            return stages::run(self, stages, job);
        }
        let Some(CpuCode::Map(routines)) = self.compiled(code) else {
            return reference::map(code.interpreted()?, job);
        };
        let scalar = self.scalar(routines);
        let lanes = self.lanes(code, routines, job.len.min(LANES) as u32)?;
        let stack_bytes = scalar.stack_bytes.max(lanes.map_or(0, |lanes| lanes.stack_bytes));
        outcome(code, with_stack(stack_bytes, || map::run(job, scalar, lanes))?)
    }

    fn launch(&self, mut job: GridJob<'_>) -> Result<()> {
        let (code, cancellation) = (job.code, job.cancellation);
        let Some(CpuCode::Grid { routines, properties }) = self.compiled(code) else {
            return reference::launch(code.interpreted()?, job);
        };
        job.grid = grid::reshape(job.grid, *properties);
        let width = job.grid.workgroup.size[0].min(job.grid.size[0]);
        let failure = match self.lanes(code, routines, width)? {
            Some(lanes) => grid::run(job, *properties, lanes, LANES as u32)?,
            None => grid::run(job, *properties, self.scalar(routines), 1)?,
        };
        if cancellation.is_cancelled() { Err(Error::Cancelled) } else { outcome(code, failure) }
    }
}

pub(super) fn outcome(code: &KernelCode, failure: Option<Failure>) -> Result<()> {
    let Some(Failure { index, site, notes }) = failure else { return Ok(()) };
    if site == ABANDONED {
        return Err(Error::Cancelled);
    }
    Err(code.wording().fault(SiteId(site), index as usize, Some(&notes)).into())
}
