//! What one launch of a grid kernel should give, and how that compares with what it gave.

use super::plain::{Normalizer, PlainCall, PlainFunction, Work};
use super::values::{Comparer, Values};
use super::{Finding, Report, Tolerance, nan, show::Named};
use crate::backend::{Cancellation, Grid, reference::SUBGROUP_SIZE};
use crate::{Result, backend::code::KernelCode};
use twinkernel_ir::interpreter::{self, Fault, Launch, Order, Shape};
use twinkernel_ir::{Memory, MemorySpace, Operation, Program, Statement, ThreadQuery, walk};

/// What other devices than the reference backend may have.
const OTHER_SUBGROUP_SIZES: [u32; 7] = [8, 16, 4, 64, 128, 2, 1];

/// A copy of all that one launch is given.
pub(crate) struct Case {
    pub index: usize,
    pub code: KernelCode,
    pub grid: Grid,
    pub uniforms: Vec<u8>,
    pub slices: Vec<Values>,
    /// The only workgroups to check, if not all.
    pub sample: Option<Vec<u32>>,
    pub tolerance: Tolerance,
    pub cancellation: Cancellation,
}

/// The slices that the kernel may write, after a run.
type Written = Vec<Values>;

impl Case {
    fn shape(&self, subgroup: u32) -> Shape {
        Shape { size: self.grid.size, workgroup: self.grid.workgroup.size, subgroup }
    }

    /// The slice parameters that a caller gives.
    fn parameters(&self) -> impl Iterator<Item = (&Memory, Named<'_>)> {
        let Program { memories, namings, .. } = self.code.program();
        let all = memories
            .iter()
            .zip(&namings.memories)
            .map(|(it, naming)| (it, Named::new(&it.element, naming)));
        all.filter(|(memory, _)| !matches!(memory.space, MemorySpace::Shared { .. }))
    }

    fn written(&self) -> impl Iterator<Item = ((&Memory, Named<'_>), &Values)> {
        self.parameters()
            .zip(&self.slices)
            .filter(|((memory, _), _)| memory.space == MemorySpace::Writable)
    }

    fn fresh_outputs(&self) -> Result<Written> {
        self.written().map(|(_, values)| values.try_clone()).collect()
    }

    /// Runs the reference checks. Atomics make a finding only if their order changes the results.
    pub fn check(&self) -> Result<(Written, Vec<Fault>)> {
        let (outputs, mut faults) =
            self.interpret(SUBGROUP_SIZE, Order::Forward, |launch| launch.watches_lanes = true)?;
        let is_shared_atomic = |it: &Memory| it.atomic && it.space != MemorySpace::Writable;
        if faults.is_empty() && self.code.program().memories.iter().any(is_shared_atomic) {
            let (others, doubts) = self.interpret(SUBGROUP_SIZE, Order::Backward, |launch| {
                launch.watches_atomics = true
            })?;
            if !self.agree(&outputs, &others) {
                faults = doubts;
            }
        }
        Ok((outputs, faults))
    }

    fn interpret(
        &self,
        subgroup: u32,
        order: Order,
        adjust: fn(&mut Launch),
    ) -> Result<(Written, Vec<Fault>)> {
        self.interpret_as(self.code.program(), subgroup, order, adjust)
    }

    fn interpret_as(
        &self,
        program: &Program,
        subgroup: u32,
        order: Order,
        adjust: fn(&mut Launch),
    ) -> Result<(Written, Vec<Fault>)> {
        let mut outputs = self.fresh_outputs()?;
        let mut writable = outputs.iter_mut().map(Values::as_writable);
        let buffers = self.parameters().zip(&self.slices).filter_map(|((memory, _), values)| {
            if memory.space == MemorySpace::Table {
                Some(values.as_table())
            } else {
                writable.next()
            }
        });
        let mut launch = Launch {
            uniforms: &self.uniforms,
            dynamic_shared_len: self.grid.workgroup.dynamic_shared_len,
            order,
            sample: self.sample.as_deref(),
            is_cancelled: &|| self.cancellation.is_cancelled(),
            ..Launch::new(program, self.shape(subgroup))
        };
        adjust(&mut launch);
        let faults = interpreter::launch(launch, buffers.collect())?;
        Ok((outputs, faults))
    }

    /// One line may hold several sites, but makes one finding.
    pub fn report_faults(&self, faults: &[Fault], report: &mut Report) {
        let mut distinct: Vec<Finding> = Vec::new();
        for fault in faults {
            let finding = Finding::of_reference(self.code.program(), fault).in_thread(fault.index);
            if !distinct.iter().any(|known| known.is_like(&finding)) {
                distinct.push(finding);
            }
        }
        distinct.into_iter().for_each(|finding| report.add(|| self.own(finding)));
    }

    pub fn compare(
        &self,
        mut reference: Written,
        mut actual: Written,
        plain: PlainFunction,
        report: &mut Report,
    ) -> Result<()> {
        let (program, needs) = (self.code.program(), Needs::of(&self.code));
        let work = if needs.company { Work::Nothing } else { Work::Threads(self.shape(1)) };
        let outputs = self.fresh_outputs()?;
        let mut call = PlainCall::new(
            program,
            &self.uniforms,
            &self.slices,
            work,
            outputs,
            &self.cancellation,
        );
        plain(&mut call);
        let mut plain = call.results;
        if let Some((thread, reason)) = plain.failures.first_key_value() {
            let finding = Finding::unexpected_panic(reason, "no fault".to_owned());
            report.add(|| self.own(finding.in_thread(*thread)));
            return Ok(());
        }
        for outputs in [&mut reference, &mut plain.outputs, &mut actual] {
            normalize(outputs, &plain.normalizers);
        }
        let (expected, oracle) = match needs.company {
            true => (&reference, "the reference backend's"),
            false => (&plain.outputs, "the plain function's"),
        };
        if self
            .written()
            .zip(expected)
            .any(|(((_, ty), _), values)| nan::first_with_nan(values, ty.ty).is_some())
        {
            nan::note_origin(program, report, |checked| {
                Ok(self
                    .interpret_as(checked, SUBGROUP_SIZE, Order::Forward, |_| {})?
                    .1
                    .into_iter()
                    .next())
            })?;
        }
        if self.agree(expected, &actual) {
            return Ok(());
        }

        let rerun = |subgroup, order| -> Result<Option<Written>> {
            let (mut outputs, faults) = self.interpret(subgroup, order, |_| {})?;
            normalize(&mut outputs, &plain.normalizers);
            Ok(faults.is_empty().then_some(outputs))
        };
        for size in OTHER_SUBGROUP_SIZES.into_iter().filter(|_| needs.subgroups) {
            if rerun(size, Order::Forward)?.is_some_and(|outputs| self.agree(&outputs, &actual)) {
                report.note(format!(
                    "the results depend on the subgroup size, and are right for {size}"
                ));
                return Ok(());
            }
        }
        let backward = if needs.atomics { rerun(SUBGROUP_SIZE, Order::Backward)? } else { None };
        for (position, ((memory, ty), _)) in self.written().enumerate() {
            let comparer = Comparer::new(ty, self.tolerance);
            let (expected, actual) = (&expected[position], &actual[position]);
            let forward = &reference[position];
            if backward.as_ref().is_some_and(|it| !comparer.agree(forward, &it[position])) {
                let reason = "it depends on the order of atomic operations";
                report.note(format!("`{}` was not compared, since {reason}", memory.name));
                continue;
            }
            self.report_mismatches(memory, &comparer, [expected, actual], oracle, report);
        }
        Ok(())
    }

    /// Checks the sample's workgroups. `actual` has all slices after the launch, unless that failed.
    pub(super) fn compare_sample(
        &self,
        actual: Option<Vec<Values>>,
        report: &mut Report,
    ) -> Result<()> {
        let ((reference, faults), needs) = (self.check()?, Needs::of(&self.code));
        self.report_faults(&faults, report);
        // The other workgroups, or the device's own subgroups, may rightly change such results.
        let is_comparable = faults.is_empty() && !needs.atomics && !needs.subgroups;
        let Some(actual) = actual.filter(|_| is_comparable) else { return Ok(()) };
        let actual =
            self.parameters().zip(actual).filter(|((it, _), _)| it.space == MemorySpace::Writable);
        for ((((memory, ty), actual), (_, before)), reference) in
            actual.zip(self.written()).zip(reference)
        {
            // What the sample left alone is whatever the other workgroups made of it.
            let (mut expected, leaves) = (actual.try_clone()?, ty.ty.leaves());
            for element in (0..before.len).filter(|it| before.get(*it) != reference.get(*it)) {
                let [before, reference] = [before, &reference].map(|it| it.get(element));
                for leaf in leaves.iter().filter(|leaf| leaf.read(before) != leaf.read(reference)) {
                    leaf.write(expected.get_mut(element), leaf.read(reference));
                }
            }
            let (values, comparer) =
                ([&expected.in_use(ty)?, &actual.in_use(ty)?], Comparer::new(ty, self.tolerance));
            self.report_mismatches(memory, &comparer, values, "the reference backend's", report);
        }
        Ok(())
    }

    fn report_mismatches(
        &self,
        memory: &Memory,
        comparer: &Comparer,
        [expected, actual]: [&Values; 2],
        oracle: &str,
        report: &mut Report,
    ) {
        for element in 0..expected.len {
            let values = [expected.get(element), actual.get(element)];
            let Some(leaf) = comparer.difference(values[0], values[1]) else { continue };
            report.add(|| {
                let (path, [expected, actual]) = comparer.describe(leaf, values);
                let message = format!("`{}[{element}]{path}` differs from {oracle}", memory.name);
                self.own(Finding::mismatch(message, expected, actual))
            });
        }
    }

    fn agree(&self, expected: &Written, actual: &Written) -> bool {
        let comparers = self.written().map(|((_, ty), _)| Comparer::new(ty, self.tolerance));
        comparers
            .zip(expected.iter().zip(actual))
            .all(|(it, (expected, actual))| it.agree(expected, actual))
    }

    /// Says that a finding is about this launch.
    pub fn own(&self, finding: Finding) -> Finding {
        let (program, Grid { size, workgroup }) = (self.code.program(), self.grid);
        let all = program.uniforms_type();
        let mut input = format!("{size:?} threads in workgroups of {:?}", workgroup.size);
        for ((index, uniform), naming) in
            (0..).zip(&program.uniforms).zip(&program.namings.uniforms)
        {
            let value = Named::new(&uniform.ty, naming)
                .show(&self.uniforms[all.offset_of(index) as usize..]);
            input += &format!(", {} = {value}", uniform.name);
        }
        for ((memory, ty), values) in self.parameters().zip(&self.slices) {
            input += &format!(", {} = {}", memory.name, values.show(ty));
        }
        finding.of_input(self.index, input)
    }
}

fn normalize(outputs: &mut Written, normalizers: &[Normalizer]) {
    outputs.iter_mut().zip(normalizers).for_each(|(values, normalize)| normalize(values));
}

/// What a kernel's results may depend on, besides its arguments.
struct Needs {
    /// Its threads work together, so calls of the plain function in turn cannot stand for them.
    company: bool,
    subgroups: bool,
    atomics: bool,
}

impl Needs {
    fn of(code: &KernelCode) -> Self {
        let program = code.program();
        let (mut barriers, mut subgroups) = (false, false);
        for function in &program.functions {
            walk(&function.body, &mut |statement| match statement {
                Statement::Barrier(_) => barriers = true,
                Statement::Let(
                    _,
                    Operation::Subgroup(..)
                    | Operation::Thread(ThreadQuery::SubgroupSize | ThreadQuery::SubgroupLane),
                ) => subgroups = true,
                _ => {}
            });
        }
        let shares =
            program.memories.iter().any(|it| matches!(it.space, MemorySpace::Shared { .. }));
        let atomics = program.memories.iter().any(|memory| memory.atomic);
        Self { company: barriers || subgroups || shares, subgroups, atomics }
    }
}
