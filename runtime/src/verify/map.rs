//! What a map kernel should give, and how that compares with what it gave.
//!
//! An item that fails a reference check goes no further: the plain function would only panic, and
//! after an overflow a device might loop for ever.

use super::plain::{PlainCall, PlainFunction, PlainResults, Work};
use super::values::{Comparer, Values};
use super::{Finding, Report, Tolerance, nan, show::Named};
use crate::backend::Cancellation;
use crate::{Error, Result, backend::code::KernelCode, lock, parallel};
use std::collections::BTreeMap;
use std::sync::Mutex;
use twinkernel_ir::interpreter::{Fault, Mapper};
use twinkernel_ir::{Item, KernelForm, Program};

/// Items that one core interprets at a time.
const BLOCK_ITEMS: usize = 1024;

/// A copy of all that the kernel is given.
pub(crate) struct Case {
    pub code: KernelCode,
    pub uniforms: Vec<u8>,
    pub tables: Vec<Values>,
    pub columns: Vec<Values>,
    pub cancellation: Cancellation,
}

/// What the reference backend and the plain function made of a case.
pub(crate) struct Expected {
    faults: BTreeMap<usize, Fault>,
    /// The other items, whose positions here number `columns` and `plain`.
    pub passed: Vec<usize>,
    pub columns: Vec<Values>,
    plain: PlainResults,
}

impl Case {
    fn signature(&self) -> (&[Item], Named<'_>) {
        match &self.code.program().form {
            KernelForm::Map { items, output } => {
                (items, Named::new(output, &self.code.program().namings.output))
            }
            KernelForm::Grid { .. } => unreachable!("a map kernel's type has a map's code"),
        }
    }

    pub fn expect(&self, plain: PlainFunction) -> Result<Expected> {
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

    fn mapper(&self, program: &Program) -> Mapper<'_> {
        Mapper::new(program, &self.uniforms, self.tables.iter().map(Values::as_table).collect())
    }

    /// Interprets the item at a position, and writes its result unless it faults.
    fn interpret(
        &self,
        mapper: &mut Mapper,
        position: usize,
        output: &mut [u8],
    ) -> Result<Option<Fault>> {
        for (parameter, column) in self.columns.iter().enumerate() {
            mapper.set_item(parameter, column.get(position));
        }
        Ok(mapper.run(position, output, &|| self.cancellation.is_cancelled())?)
    }

    fn reference_faults(&self) -> Result<BTreeMap<usize, Fault>> {
        let (faults, len) = (Mutex::new(BTreeMap::new()), self.columns[0].len);
        parallel::try_for_each((0..len).step_by(BLOCK_ITEMS), |first| {
            let mut mapper = self.mapper(self.code.program());
            let mut output = vec![0; self.code.interface().output_size];
            for index in first..len.min(first + BLOCK_ITEMS) {
                if let Some(fault) = self.interpret(&mut mapper, index, &mut output)? {
                    lock(&faults).insert(index, fault);
                }
            }
            if self.cancellation.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
        })?;
        Ok(std::mem::take(&mut lock(&faults)))
    }

    /// The columns hold these `items` of a call, for which the device gave `actual` unless it failed.
    pub(super) fn compare_sample(
        &self,
        items: &[usize],
        actual: Option<Values>,
        report: &mut Report,
    ) -> Result<()> {
        let (program, output) = (self.code.program(), self.signature().1);
        let (mut mapper, comparer) =
            (self.mapper(program), Comparer::new(output, Tolerance::default()));
        let actual = actual.map(|actual| actual.in_use(output)).transpose()?;
        let mut result = Values::zeroed(1, self.code.interface().output_size)?;
        for (position, &item) in items.iter().enumerate() {
            let finding = match (self.interpret(&mut mapper, position, result.get_mut(0))?, &actual)
            {
                (Some(fault), _) => Some(Finding::of_reference(program, &fault)),
                (None, Some(actual)) => mismatch(
                    &comparer,
                    [result.in_use(output)?.get(0), actual.get(position)],
                    "reference backend",
                ),
                (None, None) => None,
            };
            finding
                .into_iter()
                .for_each(|it| report.add(|| it.of_input(item, self.show_input(position))));
        }
        Ok(())
    }

    pub fn compare(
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
                    let expected = || reason.cloned().unwrap_or_else(|| output.show(expected));
                    add(&|| Finding::unexpected_fault(expected(), fault));
                }
                (Some(reason), None) => {
                    add(&|| Finding::unexpected_panic(reason, output.show(actual)))
                }
                (None, None) if comparer.difference(expected, actual).is_some() => add(&|| {
                    mismatch(&comparer, [expected, actual], "plain function").expect("they differ")
                }),
                (None, None) => {}
            }
        }
        if let Some(position) = nan::first_with_nan(&plain.outputs[0], output.ty) {
            let result = &mut vec![0; self.code.interface().output_size];
            let run = |program: &Program| {
                self.interpret(&mut self.mapper(program), passed[position], result)
            };
            nan::note_origin(self.code.program(), &mut report, run)?;
        }
        Ok(report)
    }

    fn show_input(&self, index: usize) -> String {
        let items =
            self.signature().0.iter().zip(&self.code.program().namings.items).zip(&self.columns);
        let shown = items.map(|((item, naming), column)| {
            format!("{} = {}", item.name, Named::new(&item.ty, naming).show(column.get(index)))
        });
        shown.collect::<Vec<_>>().join(", ")
    }
}

/// `values` are the `oracle`'s result and the device's.
fn mismatch(comparer: &Comparer, values: [&[u8]; 2], oracle: &str) -> Option<Finding> {
    let (path, [expected, actual]) =
        comparer.describe(comparer.difference(values[0], values[1])?, values);
    Some(Finding::mismatch(format!("`result{path}` differs from the {oracle}'s"), expected, actual))
}
