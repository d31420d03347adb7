//! What one launch of a grid kernel should give, and how that compares with what it gave.

use super::plain::{Normalizer, PlainCall, PlainFunction, Work};
use super::values::{Comparer, Values, show};
use super::{Finding, Report, Tolerance};
use crate::backend::{Cancellation, Grid, reference::SUBGROUP_SIZE};
use crate::{Result, backend::code::KernelCode};
use twinkernel_ir::interpreter::{self, Fault, Launch, Order, Shape};
use twinkernel_ir::{Memory, MemorySpace, Operation, Statement, ThreadQuery, walk};

/// What other devices than the reference backend may have.
const OTHER_SUBGROUP_SIZES: [u32; 7] = [8, 16, 4, 64, 128, 2, 1];

/// A copy of all that one launch is given.
pub(super) struct Case {
    pub index: usize,
    pub code: &'static KernelCode,
    pub grid: Grid,
    pub uniforms: Vec<u8>,
    pub slices: Vec<Values>,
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
    fn parameters(&self) -> impl Iterator<Item = &'static Memory> + use<> {
        let memories = self.code.program().memories.iter();
        memories.filter(|memory| !matches!(memory.space, MemorySpace::Shared { .. }))
    }

    fn written(&self) -> impl Iterator<Item = (&'static Memory, &Values)> {
        self.parameters()
            .zip(&self.slices)
            .filter(|(memory, _)| memory.space == MemorySpace::Writable)
    }

    fn fresh_outputs(&self) -> Result<Written> {
        self.written().map(|(_, values)| values.try_clone()).collect()
    }

    /// Runs the reference checks. Atomics make a finding only if their order changes the results.
    pub fn check(&self) -> Result<(Written, Vec<Fault>)> {
        let (outputs, mut faults) = self.interpret(SUBGROUP_SIZE, Order::Forward, false)?;
        let is_shared_atomic = |it: &Memory| it.atomic && it.space != MemorySpace::Writable;
        if faults.is_empty() && self.code.program().memories.iter().any(is_shared_atomic) {
            let (others, doubts) = self.interpret(SUBGROUP_SIZE, Order::Backward, true)?;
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
        watches_atomics: bool,
    ) -> Result<(Written, Vec<Fault>)> {
        let mut outputs = self.fresh_outputs()?;
        let mut writable = outputs.iter_mut().map(Values::as_writable);
        let buffers = self.parameters().zip(&self.slices).filter_map(|(memory, values)| {
            if memory.space == MemorySpace::Table {
                Some(values.as_table())
            } else {
                writable.next()
            }
        });
        let launch = Launch {
            program: self.code.program(),
            uniforms: &self.uniforms,
            shape: self.shape(subgroup),
            dynamic_shared_len: self.grid.workgroup.dynamic_shared_len,
            order,
            watches_atomics,
            is_cancelled: &|| self.cancellation.is_cancelled(),
        };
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
        let (program, needs) = (self.code.program(), Needs::of(self.code));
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
        if self.agree(expected, &actual) {
            return Ok(());
        }

        let rerun = |subgroup, order| -> Result<Option<Written>> {
            let (mut outputs, faults) = self.interpret(subgroup, order, false)?;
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
        for (position, (memory, _)) in self.written().enumerate() {
            let comparer = Comparer::new(&memory.element, self.tolerance);
            let (expected, actual) = (&expected[position], &actual[position]);
            let forward = &reference[position];
            if backward.as_ref().is_some_and(|it| !comparer.agree(forward, &it[position])) {
                let reason = "it depends on the order of atomic operations";
                report.note(format!("`{}` was not compared, since {reason}", memory.name));
                continue;
            }
            for element in 0..expected.len {
                let values = [expected.get(element), actual.get(element)];
                let Some(leaf) = comparer.difference(values[0], values[1]) else { continue };
                report.add(|| {
                    let (path, [expected, actual]) = comparer.describe(leaf, values);
                    let message =
                        format!("`{}[{element}]{path}` differs from {oracle}", memory.name);
                    self.own(Finding::mismatch(message, expected, actual))
                });
            }
        }
        Ok(())
    }

    fn agree(&self, expected: &Written, actual: &Written) -> bool {
        let comparers =
            self.written().map(|(memory, _)| Comparer::new(&memory.element, self.tolerance));
        comparers
            .zip(expected.iter().zip(actual))
            .all(|(it, (expected, actual))| it.agree(expected, actual))
    }

    /// Says that a finding is about this launch.
    pub fn own(&self, finding: Finding) -> Finding {
        let (program, Grid { size, workgroup }) = (self.code.program(), self.grid);
        let all = program.uniforms_type();
        let mut input = format!("{size:?} threads in workgroups of {:?}", workgroup.size);
        for (index, uniform) in (0..).zip(&program.uniforms) {
            let value = show(&uniform.ty, &self.uniforms[all.offset_of(index) as usize..]);
            input += &format!(", {} = {value}", uniform.name);
        }
        for (memory, values) in self.parameters().zip(&self.slices) {
            input += &format!(", {} = {}", memory.name, values.show(&memory.element));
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
