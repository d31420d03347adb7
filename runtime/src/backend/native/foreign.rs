//! Launches of a user's CUDA, PTX or OpenCL.

use super::driver::{Argument, Driver, Launch, Reflected};
use super::recorder::{Job, Recorder, Region};
use super::{device::Device, kernel::fitting, streams::Memory};
use crate::backend::code::with_compiler_stack;
use crate::backend::foreign::{Compiled, Language, Refusal, Text};
use crate::backend::scheduling::{Cost, CostModel, Magnitudes, Reporter};
use crate::backend::{Cancellation, FaultSlot, Given, NativeDispatch, Pipeline, Wording};
use crate::{Error, Result};
use std::sync::Arc;
use twinkernel_middle::c;

struct ForeignKernel<D: Driver> {
    raw: D::Kernel,
    reporter: Arc<Reporter>,
    costs: Arc<CostModel>,
}

pub fn compile<D: Driver>(device: &Device<D>, text: &Text) -> Result<Compiled, Refusal> {
    if (text.language == Language::OpenCl) != (D::LANGUAGE == c::Language::OpenCl) {
        return Err(text.misplaced(&device.description).into());
    }
    let Reflected { kernel: raw, parameters, workgroup_size, shared_bytes } =
        with_compiler_stack(|| Ok(device.driver.compile_foreign(text)))??;
    let reporter =
        Arc::new(Reporter { wording: Wording::named(text.name).into(), ..Reporter::default() });
    let pipeline =
        Pipeline::new(Arc::new(ForeignKernel::<D> { raw, reporter, costs: Arc::default() }));
    Ok(Compiled { pipeline, parameters, workgroup_size, shared_bytes })
}

/// `blank` stands in for an empty buffer.
#[expect(unsafe_code)]
pub fn job<D: Driver>(
    device: &Device<D>,
    launch: NativeDispatch,
    blank: Arc<Memory<D>>,
    slot: FaultSlot,
) -> Result<Job<D>> {
    let NativeDispatch { name, pipeline, mut grid, has_local_size, arguments } = launch;
    let kernel = pipeline.get::<Arc<ForeignKernel<D>>>()?.clone();
    grid.workgroup.size =
        fitting(grid.workgroup.size, D::most_threads(&kernel.raw), !has_local_size, name)?;
    let (groups, limit) = (grid.group_count(), device.limits.groups);
    if (0..3).any(|axis| groups[axis] > limit[axis]) {
        return Err(Error::Unsupported(format!(
            "the grid {:?} takes {groups:?} workgroups, and {} has at most {limit:?}: use a larger workgroup",
            grid.size, device.description
        )));
    }
    let (mut values, mut views, mut regions) = (Vec::new(), Vec::new(), Vec::new());
    for argument in &arguments {
        match argument {
            Given::Value(bytes) => values.push(bytes.clone()),
            Given::Buffer(_, view) if view.byte_len() == 0 => {
                regions.push(Region::new(&blank, 0, blank.len)?)
            }
            Given::Buffer(name, view) => {
                regions.push(aligned(device, name, Region::of(view)?)?);
                views.push(view.clone());
            }
            Given::Shared => {}
        }
    }
    let magnitudes = Magnitudes::of_foreign(&values, &views);
    let cost = Cost { model: kernel.costs.clone(), arguments: magnitudes, size: grid.threads() };
    let reporter = kernel.reporter.clone();
    // The kernel takes its position from the driver, so it cannot run in slices.
    let record = move |recorder: &mut Recorder<D>| {
        let mut next = regions.iter();
        let arguments = arguments.iter().filter_map(|argument| match argument {
            Given::Value(bytes) => Some(Argument::Bytes(bytes)),
            Given::Buffer(..) => next.next().map(|it| Argument::Range {
                memory: &it.memory.raw,
                start: it.start,
                len: it.len,
            }),
            Given::Shared => Some(Argument::Shared),
        });
        let dispatch = Launch {
            kernel: &kernel.raw,
            groups,
            group_size: grid.workgroup.size,
            exact_threads: (!has_local_size).then_some(grid.size),
            shared_bytes: grid.workgroup.dynamic_shared_len,
            arguments: arguments.collect(),
        };
        let regions = Vec::from_iter(&regions);
        // SAFETY: the arguments were checked against the kernel's own list, and the caller of
        // `launch_unchecked` vouches for its accesses.
        unsafe {
            recorder.launch(
                kernel.clone(),
                Some(&kernel.reporter),
                &regions,
                [dispatch].into_iter(),
            )
        }
    };
    Ok(Job::whole(Some(cost), record).reporting(slot, &reporter, &Cancellation::default()))
}

fn aligned<D: Driver>(device: &Device<D>, name: &str, region: Region<D>) -> Result<Region<D>> {
    let (start, step) = (region.start, device.limits.buffer_alignment);
    if start.is_multiple_of(step) {
        return Ok(region);
    }
    Err(Error::Unsupported(format!(
        "`{name}` starts at byte {start} of its buffer, but on {} a kernel from source text takes \
         one only from a multiple of {step}",
        device.description
    )))
}
