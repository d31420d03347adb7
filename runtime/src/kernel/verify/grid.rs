//! Verifies a grid kernel.
//!
//! A launch that fails a reference check goes no further, since its results mean nothing.

use crate::element::{Decoder, Encoder};
use crate::kernel::{CancelOnDrop, GridInput, GridKernel, Kernel, Uniforms};
use crate::verify::{
    Finding, Report, Tolerance, launch::Case, plain::PlainFunction, values::Values,
};
use crate::{Error, KernelLaunchParameters, Result, Task, task::WaitMode};
use std::sync::Arc;

#[doc(hidden)]
impl<In: GridInput> GridKernel<In> {
    pub fn verify<'a>(
        &'a self,
        inputs: &'a [In],
        tolerance: Tolerance,
        plain: PlainFunction,
    ) -> Task<'a, Report> {
        Task::driven(move |mode| async move {
            let mut report = Report::new(format!("{:?}", self.kernel), inputs.len());
            for (index, input) in inputs.iter().enumerate() {
                let given = Given {
                    launch: input.launch(),
                    uniforms: input.uniforms(),
                    slices: input.slices(),
                };
                report =
                    self.kernel.verify_grid(index, given, tolerance, plain, report, mode).await?;
            }
            Ok(report)
        })
    }
}

struct Given<'a> {
    launch: KernelLaunchParameters,
    uniforms: Uniforms,
    slices: Vec<Box<dyn Encoder + 'a>>,
}

impl Kernel<'_> {
    async fn verify_grid(
        &self,
        index: usize,
        Given { launch, uniforms, slices }: Given<'_>,
        tolerance: Tolerance,
        plain: PlainFunction,
        mut report: Report,
        mode: WaitMode,
    ) -> Result<Report> {
        self.grid_checks(launch, &uniforms, &slices).into_iter().collect::<Result<()>>()?;
        let (code, stop) = (self.code()?, CancelOnDrop::new());
        let sizes = slices.iter().map(|slice| slice.element_size());
        code.interface().check_sizes(uniforms.bytes()?.len(), sizes)?;
        let case = Arc::new(Case {
            index,
            code: code.clone(),
            grid: launch.resolve(code.interface(), self.target().device())?,
            uniforms: uniforms.bytes()?.to_vec(),
            slices: slices.iter().map(|slice| Values::of(&**slice)).collect::<Result<_>>()?,
            sample: None,
            tolerance,
            cancellation: stop.0.clone(),
        });
        if case.grid.size.contains(&0) {
            return Ok(report);
        }
        let checked = Arc::clone(&case);
        let (reference, faults) = mode.offload(move || checked.check()).await?;
        if !faults.is_empty() {
            case.report_faults(&faults, &mut report);
            return Ok(report);
        }

        let mut actual = reference.iter().map(Values::try_clone).collect::<Result<Vec<_>>>()?;
        let written =
            actual.iter_mut().map(|it| Box::new(it.decoder()) as Box<dyn Decoder>).collect();
        match self.execute_grid(launch, uniforms, slices, written).run(mode).await {
            Err(Error::Fault(fault)) => {
                let finding = Finding::unexpected_fault("no fault".to_owned(), &fault);
                report.add(|| case.own(finding.in_thread(fault.index())));
                return Ok(report);
            }
            result => result?,
        }
        mode.offload(move || case.compare(reference, actual, plain, &mut report).map(|()| report))
            .await
    }
}
