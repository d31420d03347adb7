//! Verifies a map kernel.
//!
//! An item that fails a reference check goes no further: the plain function would only panic, and
//! after an overflow a device might loop for ever.

use super::plain::{PlainCall, PlainFunction, PlainResults, Work};
use super::values::{Comparer, Values, show};
use super::{Finding, Report, Tolerance};
use crate::backend::Cancellation;
use crate::buffer::pieces;
use crate::element::{Element, Encoder, check_fits};
use crate::kernel::{CancelOnDrop, Items, Kernel, MapKernel};
use crate::{Error, Result, Task, backend::code::KernelCode, lock, parallel, task::WaitMode};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use twinkernel_ir::interpreter::{Fault, Mapper};
use twinkernel_ir::{Item, KernelForm, Type};

/// Items that one core interprets at a time.
const BLOCK_ITEMS: usize = 1024;

#[doc(hidden)]
impl<I: Items, Out: Element> MapKernel<'_, I, Out> {
    pub fn verify<'a>(
        &'a self,
        inputs: &'a [I::In],
        tolerance: Tolerance,
        plain: PlainFunction,
    ) -> Task<'a, Report> {
        self.kernel.verify_map(I::columns(inputs), Out::LAYOUT.size, tolerance, plain)
    }
}

impl Kernel<'_> {
    fn verify_map<'a>(
        &'a self,
        columns: Vec<Box<dyn Encoder + 'a>>,
        output_size: usize,
        tolerance: Tolerance,
        plain: PlainFunction,
    ) -> Task<'a, Report> {
        Task::driven(move |mode| async move {
            let stop = CancelOnDrop::new();
            let case = Arc::new(self.map_case(&columns, output_size, stop.0.clone(), mode).await?);
            let checked = Arc::clone(&case);
            let expected = mode.offload(move || checked.expect(plain)).await?;

            let mut actual = Values::zeroed(expected.passed.len(), output_size)?;
            let passed = expected.columns.iter().map(|column| Box::new(column) as Box<dyn Encoder>);
            let errors =
                self.each(&passed.collect::<Vec<_>>(), &mut actual.decoder()).run(mode).await?;

            let report = Report::new(format!("{self:?}"), case.columns[0].len);
            mode.offload(move || case.compare(expected, actual, errors, tolerance, report)).await
        })
    }

    async fn map_case(
        &self,
        columns: &[Box<dyn Encoder + '_>],
        output_size: usize,
        cancellation: Cancellation,
        mode: WaitMode,
    ) -> Result<Case> {
        let bound = self.bind_to_target(mode).await?;
        bound
            .check_sizes(columns.iter().map(|column| column.element_size()).chain([output_size]))?;
        let mut tables = Vec::new();
        for (parameter, table) in bound.code.interface().slices.iter().zip(&self.tables) {
            let region =
                table.region_on(self.target(), &self.context, &parameter.name, mode).await?;
            let mut values = Values::zeroed(table.len(), parameter.size)?;
            region.read_into(&mut values.decoder(), table.len(), mode).await?;
            tables.push(values);
        }
        columns.iter().try_for_each(|column| check_fits(&**column, "the inputs"))?;
        let columns = columns.iter().map(|column| Values::of(&**column)).collect::<Result<_>>()?;
        Ok(Case {
            code: bound.code,
            uniforms: bound.uniforms.to_vec(),
            tables,
            columns,
            cancellation,
        })
    }
}

/// A copy of all that the kernel is given.
struct Case {
    code: &'static KernelCode,
    uniforms: Vec<u8>,
    tables: Vec<Values>,
    columns: Vec<Values>,
    cancellation: Cancellation,
}

/// What the reference backend and the plain function made of a case.
struct Expected {
    faults: BTreeMap<usize, Fault>,
    /// The other items, whose positions here number `columns` and `plain`.
    passed: Vec<usize>,
    columns: Vec<Values>,
    plain: PlainResults,
}

impl Case {
    fn signature(&self) -> (&[Item], &Type) {
        match &self.code.program().form {
            KernelForm::Map { items, output } => (items, output),
            KernelForm::Grid { .. } => unreachable!("a map kernel's type has a map's code"),
        }
    }

    fn expect(&self, plain: PlainFunction) -> Result<Expected> {
        let faults = self.reference_faults()?;
        let passed: Vec<_> =
            (0..self.columns[0].len).filter(|it| !faults.contains_key(it)).collect();
        let columns =
            self.columns.iter().map(|it| it.select(&passed)).collect::<Result<Vec<_>>>()?;
        let outputs = vec![Values::zeroed(passed.len(), self.code.interface().output_size)?];
        let (program, work) = (self.code.program(), Work::Items(&columns));
        let mut call = PlainCall::new(
            program,
            &self.uniforms,
            &self.tables,
            work,
            outputs,
            &self.cancellation,
        );
        plain(&mut call);
        Ok(Expected { faults, passed, plain: call.results, columns })
    }

    fn reference_faults(&self) -> Result<BTreeMap<usize, Fault>> {
        let faults = Mutex::new(BTreeMap::new());
        parallel::try_for_each(pieces(0..self.columns[0].len, BLOCK_ITEMS), |items| {
            let tables = self.tables.iter().map(Values::as_table).collect();
            let mut mapper = Mapper::new(self.code.program(), &self.uniforms, tables);
            let mut output = vec![0; self.code.interface().output_size];
            for index in items {
                for (parameter, column) in self.columns.iter().enumerate() {
                    mapper.set_item(parameter, column.get(index));
                }
                if let Some(fault) =
                    mapper.run(index, &mut output, &|| self.cancellation.is_cancelled())?
                {
                    lock(&faults).insert(index, fault);
                }
            }
            if self.cancellation.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
        })?;
        Ok(std::mem::take(&mut lock(&faults)))
    }

    fn compare(
        &self,
        Expected { faults, passed, plain, .. }: Expected,
        mut actual: Values,
        errors: Vec<(usize, Error)>,
        tolerance: Tolerance,
        mut report: Report,
    ) -> Result<Report> {
        let output = self.signature().1;
        let (comparer, errors) = (Comparer::new(output, tolerance), BTreeMap::from_iter(errors));
        plain.normalizers[0](&mut actual);
        for index in 0..self.columns[0].len {
            let mut add = |finding: &dyn Fn() -> Finding| {
                report.add(|| finding().of_input(index, self.show_input(index)));
            };
            let Ok(position) = passed.binary_search(&index) else {
                add(&|| Finding::of_reference(self.code.program(), &faults[&index]));
                continue;
            };
            let (expected, actual) = (plain.outputs[0].get(position), actual.get(position));
            match (plain.failures.get(&position), errors.get(&position)) {
                (reason, Some(error)) => {
                    let fault = error.as_fault().ok_or_else(|| error.clone())?;
                    let expected = || reason.cloned().unwrap_or_else(|| show(output, expected));
                    add(&|| Finding::unexpected_fault(expected(), fault));
                }
                (Some(reason), None) => {
                    add(&|| Finding::unexpected_panic(reason, show(output, actual)))
                }
                (None, None) => {
                    let Some(leaf) = comparer.difference(expected, actual) else { continue };
                    add(&|| {
                        let (path, [expected, actual]) =
                            comparer.describe(leaf, [expected, actual]);
                        let message = format!("`result{path}` differs from the plain function's");
                        Finding::mismatch(message, expected, actual)
                    });
                }
            }
        }
        Ok(report)
    }

    fn show_input(&self, index: usize) -> String {
        let items = self.signature().0.iter().zip(&self.columns);
        let shown = items
            .map(|(item, column)| format!("{} = {}", item.name, show(&item.ty, column.get(index))));
        shown.collect::<Vec<_>>().join(", ")
    }
}
