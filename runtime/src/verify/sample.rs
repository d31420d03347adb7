//! `TWINKERNEL_DEBUG=verify`: checks a sample of each call, and reports on standard error.
//!
//! It sees only bytes, so the reference backend stands in for the plain function. It waits for the
//! device before and after each dispatch.

use super::values::Values;
use super::{Report, Tolerance, launch, map};
use crate::backend::code::{CodeId, KernelCode};
use crate::backend::{Arguments, Backend, Cancellation, Console, FaultSlot, GridDispatch};
use crate::backend::{InPlaceMap, MapDispatch, Outcome, Source, View};
use crate::element::{Counting, Encoder};
use crate::{Error, Result, lock};
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Mutex;
use std::time::Duration;
use twinkernel_ir::format::Channel;

/// A sample is so many stretches, from the first item or workgroup to the last.
const STRETCHES: usize = 4;
const STRETCH_ITEMS: usize = 64;
/// Neighbours are the likeliest to race.
const STRETCH_WORKGROUPS: usize = 2;
/// The interpreter gives a sample up after this long.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct Sampler {
    /// A kernel is reported once, however often it is called.
    reported: Mutex<HashSet<CodeId>>,
}

impl Sampler {
    pub fn map(
        &self,
        backend: &dyn Backend,
        dispatch: &MapDispatch,
        slot: FaultSlot,
    ) -> Result<()> {
        let (arguments, output) = (dispatch.arguments, dispatch.output);
        if !self.is_wanted(backend, arguments.code, &slot)? {
            return backend.map(dispatch, slot);
        }
        let sample = stretches(0..output.len, STRETCH_ITEMS);
        let column = |(source, item): (&Source, &crate::interface::Parameter)| match *source {
            Source::Buffer(ref view) => fetch(backend, view, &sample),
            Source::InPlace => fetch(backend, output, &sample),
            Source::Range { start } => Values::of_parts(
                &Counting { start, count: output.len, element_size: item.size },
                &sample,
            ),
        };
        let columns = dispatch.sources.iter().zip(&arguments.code.interface().items).map(column);
        let case = map_case(backend, arguments, columns.collect::<Result<_>>()?)?;
        let (outcome, first) = (slot.outcome(), slot.first_index());
        backend.map(dispatch, slot)?;
        let actual = has_succeeded(backend, &outcome)?
            .then(|| fetch(backend, output, &sample))
            .transpose()?;
        let items: Vec<_> = sample.into_iter().flatten().map(|item| first + item).collect();
        self.report(backend, arguments.code, items.len(), |report| {
            impatient(case).compare_sample(&items, actual, report)
        })
    }

    pub fn map_in_place(&self, backend: &dyn Backend, map: InPlaceMap<'_>) -> Result<()> {
        let InPlaceMap { arguments, columns, items, outputs, console } = map;
        let sample = stretches(items.clone(), STRETCH_ITEMS);
        let result =
            backend.map_in_place(InPlaceMap { arguments, columns, items, outputs, console });
        if lock(&self.reported).contains(&arguments.code.id()) {
            return result;
        }
        let columns = columns.iter().map(|column| Values::of_parts(&**column, &sample));
        let case = map_case(backend, arguments, columns.collect::<Result<_>>()?)?;
        // The caller's outputs cannot be read back, so the sample runs once more, in silence.
        let items: Vec<_> = sample.into_iter().flatten().collect();
        let mut actual = Values::zeroed(items.len(), arguments.code.interface().output_size)?;
        let columns: Vec<_> =
            case.columns.iter().map(|it| Box::new(it) as Box<dyn Encoder>).collect();
        let (outputs, console) = (&mut actual.decoder(), &Console::default());
        let again =
            InPlaceMap { arguments, columns: &columns, items: 0..items.len(), outputs, console };
        let actual = (result.is_ok() && backend.map_in_place(again).is_ok()).then_some(actual);
        drop(columns);
        self.report(backend, arguments.code, items.len(), |report| {
            impatient(case).compare_sample(&items, actual, report)
        })?;
        result
    }

    pub fn launch(
        &self,
        backend: &dyn Backend,
        dispatch: &GridDispatch,
        slot: FaultSlot,
    ) -> Result<()> {
        let (arguments, grid) = (dispatch.arguments, dispatch.grid);
        if !self.is_wanted(backend, arguments.code, &slot)? {
            return backend.launch(dispatch, slot);
        }
        let groups = grid.group_count().iter().product::<u32>() as usize;
        let sample = stretches(0..groups, STRETCH_WORKGROUPS).into_iter().flatten();
        let (slices, outcome) = (fetch_all(backend, arguments.memories)?, slot.outcome());
        backend.launch(dispatch, slot)?;
        let slices_after =
            has_succeeded(backend, &outcome)?.then(|| fetch_all(backend, arguments.memories));
        let actual = slices_after.transpose()?;
        let case = launch::Case {
            index: 0,
            code: arguments.code.clone(),
            grid,
            uniforms: arguments.uniforms.to_vec(),
            slices,
            sample: Some(sample.map(|group| group as u32).collect()),
            tolerance: Tolerance::default(),
            cancellation: Cancellation::after(PATIENCE),
        };
        self.report(backend, arguments.code, 1, |report| case.compare_sample(actual, report))
    }

    /// Waits for the dispatch's inputs, which mean nothing if they come from a fault.
    fn is_wanted(
        &self,
        backend: &dyn Backend,
        code: &KernelCode,
        slot: &FaultSlot,
    ) -> Result<bool> {
        finish(backend)?;
        Ok(!slot.has_failed_cause() && !lock(&self.reported).contains(&code.id()))
    }

    fn report(
        &self,
        backend: &dyn Backend,
        code: &KernelCode,
        inputs: usize,
        check: impl FnOnce(&mut Report) -> Result<()>,
    ) -> Result<()> {
        let kernel = format!("`{}` on {}", code.program().name, backend.device());
        let mut report = Report::new(kernel.clone(), inputs);
        let text = match check(&mut report) {
            Ok(()) if report.is_ok() => return Ok(()),
            Err(Error::Cancelled) if report.is_ok() => format!("{kernel} is too slow to interpret"),
            Ok(()) | Err(Error::Cancelled) => report.to_string(),
            Err(error) => return Err(error),
        };
        lock(&self.reported).insert(code.id());
        Console::write(Channel::Stderr, &format!("twinkernel verify: {text}\n"));
        Ok(())
    }
}

/// They are in order, and do not overlap.
fn stretches(all: Range<usize>, len: usize) -> Vec<Range<usize>> {
    if all.len() <= STRETCHES * len {
        return vec![all];
    }
    let start = |stretch| all.start + (all.len() - len) / (STRETCHES - 1) * stretch;
    (0..STRETCHES - 1).map(start).chain([all.end - len]).map(|start| start..start + len).collect()
}

fn finish(backend: &dyn Backend) -> Result<()> {
    backend.wait(backend.flush()?)
}

fn has_succeeded(backend: &dyn Backend, outcome: &Outcome) -> Result<bool> {
    finish(backend)?;
    Ok(matches!(outcome.get(), Some(Ok(()))))
}

fn map_case(
    backend: &dyn Backend,
    arguments: Arguments,
    columns: Vec<Values>,
) -> Result<map::Case> {
    Ok(map::Case {
        code: arguments.code.clone(),
        uniforms: arguments.uniforms.to_vec(),
        tables: fetch_all(backend, arguments.memories)?,
        columns,
        cancellation: Cancellation::default(),
    })
}

/// Starts the clock.
fn impatient(case: map::Case) -> map::Case {
    map::Case { cancellation: Cancellation::after(PATIENCE), ..case }
}

fn fetch_all(backend: &dyn Backend, views: &[View]) -> Result<Vec<Values>> {
    views.iter().map(|view| fetch(backend, view, std::slice::from_ref(&(0..view.len)))).collect()
}

/// These parts of a view, one after the other.
fn fetch(backend: &dyn Backend, view: &View, parts: &[Range<usize>]) -> Result<Values> {
    let mut values = Values::zeroed(parts.iter().map(Range::len).sum(), view.element_size)?;
    let Some(step) = backend.transfer_bytes().checked_div(view.element_size) else {
        return Ok(values);
    };
    let mut rest = values.decoder().bytes;
    for part in parts {
        for start in part.clone().step_by(step.max(1)) {
            let download = backend
                .download(&view.slice(start..part.end.min(start.saturating_add(step.max(1)))))?;
            finish(backend)?;
            download.read(&mut |bytes| {
                let (own, later) = std::mem::take(&mut rest).split_at_mut(bytes.len());
                own.copy_from_slice(bytes);
                rest = later;
            })?;
        }
    }
    Ok(values)
}
