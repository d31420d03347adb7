//! Statements: branches, loops and checks.

use super::jumps::{Frame, FrameKind, Jump};
use super::{Lowering, Value};
use crate::wgsl::build::Variable;
use naga::BinaryOperator as Op;
use twinkernel_ir::shader::{LaunchWord, Stop};
use twinkernel_ir::{Block, Label, Operand, Scalar, SiteId, Statement, ValueId};

/// The rounds that a loop may still take once another thread of its workgroup has faulted.
const GRACE_ROUNDS: u32 = 10_000;

impl Lowering<'_, '_> {
    pub fn block(&mut self, block: &[Statement]) {
        for (index, statement) in block.iter().enumerate() {
            if self.b.has_left() {
                return;
            }
            if self.surviving && self.parted.is_some() {
                return self.skip_if_stopped(&block[index..]);
            }
            if self.surviving && self.is_skippable(statement) {
                self.skip_if_stopped(std::slice::from_ref(statement));
            } else {
                self.statement(statement);
            }
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Let(value, operation) => {
                self.values[value.index()] = self.operation(operation, Some(*value));
            }
            Statement::Run(operation) => drop(self.operation(operation, None)),
            Statement::Store(place, value) => self.store(place, *value),
            Statement::If { condition, then, otherwise, .. } => {
                let (condition, before) = (self.operand(*condition), self.parted);
                let accept = self.nested(|this| this.block(then));
                let after_then = std::mem::replace(&mut self.parted, before);
                let reject = self.nested(|this| this.block(otherwise));
                self.part_until(after_then);
                self.b.push(naga::Statement::If { condition, accept, reject });
            }
            Statement::Block { label, body } => {
                self.breakable(FrameKind::Block(*label), |this| this.block(body));
            }
            Statement::Loop { label, body, site } => {
                self.looped(*label, *site, |this| this.open_loop(body, *site));
            }
            Statement::For { label, counter, start, end, inclusive, body, site } => {
                let range = [*start, *end];
                self.looped(*label, *site, |this| {
                    this.counted_loop(*counter, range, *inclusive, body)
                });
            }
            Statement::Break(label) | Statement::Continue(label) => {
                let frame = self.frame_of(*label).expect("a jump is inside its target");
                self.jump(Jump { frame, continues: matches!(statement, Statement::Continue(_)) });
            }
            Statement::Return(value) => {
                let value = value.map(|value| self.operand(value));
                self.b.push(naga::Statement::Return { value });
            }
            Statement::Check { condition, site } => self.check(*condition, *site),
            Statement::Barrier(site) => self.barrier(*site),
        }
    }

    fn looped(&mut self, label: Label, site: SiteId, build: impl FnOnce(&mut Self)) {
        self.kernel.first_loop.get_or_insert(site);
        let is_outermost =
            self.id == self.kernel.entry() && !self.frames.iter().any(Frame::is_loop);
        self.framed(FrameKind::Loop(label), build);
        if is_outermost {
            self.kernel.detect_cut(&mut self.b, Some(site));
        }
    }

    fn counted_loop(
        &mut self,
        counter: ValueId,
        range: [Operand; 2],
        inclusive: bool,
        body: &Block,
    ) {
        let ty = &self.function.values[counter.index()];
        let scalar = ty.as_scalar().expect("a counter is an integer");
        let [start, end] = range.map(|bound| self.operand(bound));
        let variable = self.b.local("counter", ty);
        self.b.store(variable, start);

        let outer = self.b.open_loop();
        let current = self.b.load(variable);
        self.values[counter.index()] = Some(current);
        let is_past =
            self.b.apply(if inclusive { Op::Greater } else { Op::GreaterEqual }, current, end);
        self.b.break_if(is_past);
        self.block(body);
        self.b.close_loop(outer, |b| {
            let one = b.integer(scalar, 1);
            let next = b.apply(Op::Add, current, one);
            b.store(variable, next);
            // After the type's highest value, the counter wraps.
            inclusive.then(|| b.apply(Op::Equal, current, end))
        });
    }

    /// A driver may assume that every loop ends, and drop the checks that would follow one that
    /// does not. So the loop gets an exit that depends on a number which the driver cannot know.
    fn open_loop(&mut self, body: &Block, site: SiteId) {
        let step = match &self.kernel.uniformity {
            _ if self.surviving => self.b.word(1),
            Some(_) => self.b.get(Variable::GroupFailed),
            None => self.b.launch_word(LaunchWord::Zero),
        };
        let (rounds, zero) = (self.b.local("rounds", &Scalar::U32.into()), self.b.word(0));
        self.b.store(rounds, zero);

        let outer = self.b.open_loop();
        let before = self.b.load(rounds);
        let count = self.b.apply(Op::Add, before, step);
        self.b.store(rounds, count);
        if self.surviving {
            self.halt_after_faults(count);
        } else {
            let gives_up = self.b.apply_word(Op::Greater, count, GRACE_ROUNDS);
            self.when(gives_up, |this| this.stop(Stop::Endless(site)));
        }
        self.block(body);
        self.b.close_loop(outer, |_| None);
    }

    fn check(&mut self, condition: Operand, site: SiteId) {
        if self.surviving {
            self.check_surviving(condition, site);
        } else if condition == false.into() {
            self.stop(Stop::Check(site));
        } else {
            let holds = self.operand(condition);
            let fails = self.b.not(holds);
            self.when(fails, |this| this.stop(Stop::Check(site)));
        }
    }

    pub fn stop_code(&mut self, stop: Stop) -> Value {
        let code = self.b.shader.stop_code(stop);
        self.b.word(code)
    }

    fn stop(&mut self, stop: Stop) {
        let code = self.stop_code(stop);
        self.b.set(Variable::Fault, code);
        self.leave_live_code();
    }

    pub fn leave_live_code(&mut self) {
        match self.frames.iter().rposition(|frame| frame.kind == FrameKind::Guarded) {
            Some(frame) => self.jump(Jump { frame, continues: false }),
            None => self.return_nothing(),
        }
    }
}
