//! What the printing of all functions shares, and how a thread tells the host why it stopped.

use super::messages::{Messages, complement};
use crate::analysis::buffer_fences;
use crate::passes::{GpuProgram, Patience, is_large};
use crate::wgsl::build::{Builder, Callee, Shader, Value, Variable};
use naga::{AtomicFunction, BinaryOperator as Op};
use std::collections::HashSet;
use twinkernel_ir::shader::{LaunchWord, Setting, Stop};
use twinkernel_ir::{PrivateId, Program, Scalar, SiteId, Type};

pub struct Kernel<'p> {
    pub program: &'p Program,
    /// Those that are printed so far.
    pub functions: Vec<Callee>,
    /// The barriers that must order buffer accesses too.
    pub fences: HashSet<SiteId>,
    /// Where a cut is reported that no loop of the entry explains.
    pub first_loop: Option<SiteId>,
    pub fault: Option<Variable>,
    fault_values: Vec<PrivateId>,
    codes_without_notes: Vec<u32>,
    pub messages: Messages,
    pub patience: Option<Patience>,
    pub is_light_map: bool,
    has_pinned_values: bool,
    cut_detector: Option<Callee>,
}

impl<'p> Kernel<'p> {
    pub fn new(lowered: &'p GpuProgram, shader: &mut Shader) -> Self {
        let GpuProgram { program, faults, messages, patience, nesting, has_pinned_values } =
            lowered;
        shader.interface.stops = faults.iter().flat_map(|faults| faults.stops.clone()).collect();
        shader.interface.nesting = *nesting;
        Self {
            program,
            functions: Vec::new(),
            fences: if program.is_padded { buffer_fences(program) } else { HashSet::new() },
            first_loop: None,
            fault: faults.as_ref().map(|faults| Variable::Private(faults.variable)),
            fault_values: faults.iter().flat_map(|faults| faults.values.clone()).collect(),
            codes_without_notes: faults.iter().flat_map(|it| it.codes_without_notes()).collect(),
            messages: Messages::new(shader, *messages, patience.is_some()),
            patience: *patience,
            is_light_map: lowered.is_light_map(),
            has_pinned_values: *has_pinned_values,
            cut_detector: None,
        }
    }

    /// Whether values of this type are only ever copied from one place to another.
    pub fn is_pinned(&self, ty: &Type) -> bool {
        self.has_pinned_values && is_large(ty)
    }

    /// Runs the entry for the item or the thread that `index` gives, and reports its fault.
    pub fn run(
        &self,
        b: &mut Builder,
        arguments: Vec<Value>,
        index: impl Fn(&mut Builder) -> Value,
    ) -> Option<Value> {
        self.messages.start(b, &index);
        let result = b.call(self.functions.last().expect("the entry is printed"), arguments);
        if let Some(fault) = self.fault {
            report(b, fault, |b, code| {
                let index = index(b);
                self.explain(b, code, index);
                index
            });
        }
        result
    }

    /// Passes on the numbers in the message of a thread's fault.
    pub fn explain(&self, b: &mut Builder, code: Value, index: Value) {
        let finish =
            |b: &mut Builder| self.messages.finish_notes(b, index, code, &self.fault_values);
        let others = self.codes_without_notes.iter();
        let tests = Vec::from_iter(others.map(|&other| b.apply_word(Op::NotEqual, code, other)));
        match tests.into_iter().reduce(|all, test| b.apply(Op::And, all, test)) {
            Some(is_check) => b.when(is_check, finish),
            None => finish(b),
        }
    }

    /// Notes whether the driver has cut a loop so far. It must not run inside a loop.
    pub fn detect_cut(&mut self, b: &mut Builder, site: Option<SiteId>) {
        let detector = self.cut_detector.get_or_insert_with(|| cut_detector(b.shader));
        let code = b.shader.stop_code(Stop::Cut(site));
        let code = b.word(code);
        b.call(detector, vec![code]);
    }

    /// Ends a thread. `index` gives the item or thread that it stands for.
    pub fn report_cut(&mut self, b: &mut Builder, index: impl FnOnce(&mut Builder) -> Value) {
        if b.shader.has_loops {
            self.detect_cut(b, self.first_loop);
            report(b, Variable::Cut, |b, _| index(b));
        }
    }
}

/// Old lavapipe gives each thread 65,535 rounds for all its loops together, and after that ends
/// every loop in its first round. So a loop of two rounds shows whether any was cut.
fn cut_detector(shader: &mut Shader) -> Callee {
    let word = shader.word_type();
    let mut b = Builder::new(shader, "detect_cut");
    let code = b.argument("code", word, None);
    let cuts_loops = b.setting(Setting::CutsLoops);
    b.when(cuts_loops, |b| {
        let zero = b.launch_word(LaunchWord::Zero);
        let range = [zero, b.apply_word(Op::Add, zero, 2), b.word(1)];
        let total = b.local("total", &Scalar::U32.into());
        b.step_through(range, |b, round| {
            let before = b.load(total);
            let sum = b.apply(Op::Add, before, round);
            b.store(total, sum);
        });
        // Only the second round adds anything.
        let (sum, earlier) = (b.load(total), b.get(Variable::Cut));
        let either = b.apply(Op::InclusiveOr, sum, earlier);
        let is_first_cut = b.apply_word(Op::Equal, either, 0);
        b.when(is_first_cut, |b| b.set(Variable::Cut, code));
    });
    b.declare()
}

/// If `reason` holds a code, records under it what `index` then gives, and clears it.
fn report(b: &mut Builder, reason: Variable, index: impl FnOnce(&mut Builder, Value) -> Value) {
    let code = b.get(reason);
    let has_stopped = b.apply_word(Op::NotEqual, code, 0);
    b.when(has_stopped, |b| {
        let index = index(b, code);
        record(b, code, index);
        let zero = b.word(0);
        b.set(reason, zero);
    });
}

pub fn record(b: &mut Builder, code: Value, index: Value) {
    let (complement, word) = (complement(b, index), fault_word(b, code));
    b.atomic_statement(word, AtomicFunction::Max, complement, None);
}

/// A pointer to a code's word in the fault slot.
pub fn fault_word(b: &mut Builder, code: Value) -> Value {
    let slot = b.launch_word(LaunchWord::FaultSlot);
    let after = b.apply(Op::Add, slot, code);
    let (position, slots) =
        (b.apply_word(Op::Subtract, after, 1), b.variable(Variable::FaultSlots));
    b.element(slots, position)
}
