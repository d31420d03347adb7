//! Runs an item that may never end in attempts, each with 16 times the patience of the last.
//!
//! Between two attempts, the items that run in lockstep with it get to their own ends.

use super::kernel::{Kernel, fault_word, record};
use super::messages::complement;
use crate::passes::Patience;
use crate::wgsl::build::{Builder, Value, Variable};
use naga::{BinaryOperator as Op, MathFunction};
use twinkernel_ir::Scalar;
use twinkernel_ir::shader::{LaunchWord, Setting, Stop};

/// An attempt before the first, for a driver that would cut it short.
const TRIAL_ROUNDS: u32 = 1 << 9;

/// `index` counts in the whole map. `load` gives the arguments, anew for each attempt.
pub fn run_item(
    b: &mut Builder,
    kernel: &Kernel,
    patience: Patience,
    index: Value,
    load: impl FnOnce(&mut Builder) -> Vec<Value>,
) -> Option<Value> {
    let fault = kernel.fault.expect("an item that gives up stops as if it had faulted");
    let [spent, round_cost] = [patience.spent, patience.round_cost].map(Variable::Private);
    let result = kernel.program.entry().result.as_ref().map(|ty| b.local("result", ty));
    let any_check = b.shader.stop_code(Stop::AnyCheck);
    let [zero, any_check, limit] = [0, any_check, Patience::LIMIT].map(|word| b.word(word));
    let [first, trial] =
        [Patience::FIRST_ROUNDS, TRIAL_ROUNDS].map(|it| b.word(Patience::LIMIT / it));

    let (cuts_loops, hidden_zero) =
        (b.setting(Setting::CutsLoops), b.launch_word(LaunchWord::Zero));
    let cost = b.select(cuts_loops, trial, first);
    let cost = b.apply(Op::Add, cost, hidden_zero);
    b.set(round_cost, cost);
    let is_open = b.local("is_open", &Scalar::Bool.into());
    let yes = b.literal(true.into());
    b.store(is_open, yes);

    kernel.messages.start(b, |_| index);

    // It has one exit, since code on the way to another would wait until all items had left.
    let outer = b.open_loop();
    let word = fault_word(b, any_check);
    let (lowest, own) = (b.load(word), complement(b, index));
    let (is_wanted, was_open) = (b.apply(Op::LessEqual, lowest, own), b.load(is_open));
    let goes_on = b.apply(Op::And, is_wanted, was_open);
    let is_over = b.not(goes_on);
    b.break_if(is_over);

    b.set(spent, zero);
    kernel.messages.start_attempt(b);
    let arguments = load(b);
    let returned = b.call(kernel.functions.last().expect("the entry is printed"), arguments);
    if let Some((result, returned)) = result.zip(returned) {
        b.store(result, returned);
    }
    let (total, code) = (b.get(spent), b.get(fault));
    let gave_up = b.apply(Op::GreaterEqual, total, limit);
    let code = b.select(gave_up, zero, code);
    let has_faulted = b.apply(Op::NotEqual, code, zero);
    b.when(has_faulted, |b| {
        [code, any_check].into_iter().for_each(|it| record(b, it, index));
        kernel.explain(b, code, index);
    });
    b.store(is_open, gave_up);
    b.set(fault, zero);

    let cost = b.get(round_cost);
    let cost = b.apply_word(Op::ShiftRight, cost, Patience::GROWTH_BITS);
    let cost = b.math(MathFunction::Min, [cost, first]);
    b.set(round_cost, cost);
    b.close_loop(outer, |_| None);
    result.map(|result| b.load(result))
}
