//! Tells the host why a thread stopped.

use super::Kernel;
use crate::wgsl::build::{Builder, Shader, Value, Variable};
use naga::{AtomicFunction, BinaryOperator as Op, Handle, MathFunction};
use twinkernel_ir::shader::{LaunchWord, Setting, Stop};
use twinkernel_ir::{Scalar, SiteId};

impl Kernel<'_> {
    /// Notes whether the driver has cut a loop so far. It must not run inside a loop.
    pub fn detect_cut(&mut self, b: &mut Builder, site: Option<SiteId>) {
        let detector = *self.cut_detector.get_or_insert_with(|| cut_detector(b.shader));
        let code = b.shader.stop_code(Stop::Cut(site));
        let code = b.word(code);
        b.call(detector, vec![code]);
    }

    /// Ends a thread. `index` gives the item or thread that it stands for.
    pub fn report_cut(&mut self, b: &mut Builder, index: impl FnOnce(&mut Builder) -> Value) {
        if b.shader.has_loops {
            self.detect_cut(b, self.first_loop);
            report(b, Variable::Cut, index);
        }
    }
}

/// Old lavapipe gives each thread 65,535 rounds for all its loops together, and after that ends
/// every loop in its first round. So a loop of two rounds shows whether any was cut.
fn cut_detector(shader: &mut Shader) -> Handle<naga::Function> {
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
    let function = b.finish();
    shader.module.functions.append(function, naga::Span::UNDEFINED)
}

/// If `reason` holds a code, records the index under it and clears it.
pub fn report(b: &mut Builder, reason: Variable, index: impl FnOnce(&mut Builder) -> Value) {
    if !b.shader.uses(reason) {
        return;
    }
    let code = b.get(reason);
    let has_stopped = b.apply_word(Op::NotEqual, code, 0);
    b.when(has_stopped, |b| {
        let (index, highest) = (index(b), b.word(u32::MAX - 1));
        let index = b.math(MathFunction::Min, [index, highest]);
        let complement = b.apply_word(Op::ExclusiveOr, index, u32::MAX);

        let slot = b.launch_word(LaunchWord::FaultSlot);
        let after = b.apply(Op::Add, slot, code);
        let (position, slots) =
            (b.apply_word(Op::Subtract, after, 1), b.variable(Variable::FaultSlots));
        let pointer = b.element(slots, position);
        b.atomic_statement(pointer, AtomicFunction::Max, complement, None);
        let zero = b.word(0);
        b.set(reason, zero);
    });
}
