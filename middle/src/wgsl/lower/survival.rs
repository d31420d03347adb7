//! Keeps a thread that has faulted in step with its workgroup, which waits for it at barriers.
//!
//! It skips all that varies between threads. What they agree on, it computes with them, with
//! every index and divisor made harmless, and it stores to no memory. So code that is lowered
//! as `surviving` is always reached by the whole workgroup.

use super::jumps::FrameKind;
use super::{Lowering, Value};
use crate::analysis::{Effects, Uniformity};
use crate::edit::stored_locals;
use crate::wgsl::build::Variable;
use naga::BinaryOperator as Op;
use std::slice::from_ref;
use twinkernel_ir::shader::Stop;
use twinkernel_ir::{Operand, Operation, Root, SiteId, Statement, Type, walk};

/// How often a loop that the whole workgroup runs asks whether it should go on.
const ROUNDS_PER_POLL: u32 = 256;

impl Lowering<'_, '_> {
    fn uniformity(&self) -> &Uniformity {
        self.kernel.uniformity.as_ref().expect("only a kernel with this analysis survives")
    }

    pub fn is_uniform(&self, operand: Operand) -> bool {
        self.uniformity().operand(self.id, operand).is_uniform()
    }

    /// Whether a stopped thread can pass over a statement and still meet the others.
    pub fn is_skippable(&self, statement: &Statement) -> bool {
        let skippable = match statement {
            Statement::If { condition, .. } => !self.is_uniform(*condition),
            Statement::Loop { label, .. } | Statement::For { label, .. } => {
                !self.uniformity().loop_exit(self.id, *label).is_uniform()
                    || (self.outermost_exit(from_ref(statement)).is_none()
                        && !self.leaves_uniform_values(statement))
            }
            _ => false,
        };
        skippable && {
            let mut effects = Effects::default();
            let (program, functions) = (self.kernel.program, &self.kernel.effects);
            walk(from_ref(statement), &mut |inner| effects.add(program, functions, inner));
            !effects.synchronises
        }
    }

    /// Whether a statement stores to a local that is read elsewhere as a uniform value.
    fn leaves_uniform_values(&self, statement: &Statement) -> bool {
        let stored = stored_locals(from_ref(statement));
        let uniform_loads = |block| {
            let mut count = 0;
            walk(block, &mut |inner| {
                if let Statement::Let(value, Operation::Load(place)) = inner
                    && matches!(place.root, Root::Local(local) if stored.contains(&local))
                {
                    count += u32::from(self.is_uniform(Operand::Value(*value)));
                }
            });
            count
        };
        uniform_loads(&self.function.body) > uniform_loads(from_ref(statement))
    }

    /// The furthest frame that some statements jump to.
    fn outermost_exit(&self, block: &[Statement]) -> Option<usize> {
        let mut exits = Vec::new();
        walk(block, &mut |statement| match statement {
            Statement::Break(label) | Statement::Continue(label) => {
                exits.extend(self.frame_of(*label));
            }
            Statement::Return(_) => exits.push(0),
            _ => {}
        });
        exits.into_iter().min()
    }

    pub fn part_until(&mut self, frame: Option<usize>) {
        self.parted = self.parted.into_iter().chain(frame).min();
    }

    pub fn skip_if_stopped(&mut self, block: &[Statement]) {
        self.if_alive(|this| match this.kernel.can_stop(block) {
            true => this.breakable(FrameKind::Guarded, |this| this.block(block)),
            false => this.block(block),
        });
        self.part_until(self.outermost_exit(block));
    }

    pub fn if_alive(&mut self, build: impl FnOnce(&mut Self)) {
        if !self.surviving {
            return build(self);
        }
        let is_alive = self.is_alive();
        self.surviving = false;
        self.when(is_alive, build);
        self.surviving = true;
    }

    /// Like `if_alive`, for code that gives a value of type `ty`. A stopped thread gets any value.
    pub fn value_if_alive(
        &mut self,
        ty: Option<&Type>,
        build: impl FnOnce(&mut Self) -> Option<Value>,
    ) -> Option<Value> {
        if !self.surviving {
            return build(self);
        }
        let result = ty.map(|ty| self.b.local("result", ty));
        self.if_alive(|this| {
            if let (Some(value), Some(result)) = (build(this), result) {
                this.b.store(result, value);
            }
        });
        result.map(|result| self.b.load(result))
    }

    fn is_alive(&mut self) -> Value {
        let fault = self.b.get(Variable::Fault);
        self.b.apply_word(Op::Equal, fault, 0)
    }

    pub fn check_surviving(&mut self, condition: Operand, site: SiteId) {
        let (holds, code) = (self.operand(condition), self.stop_code(Stop::Check(site)));
        let fails = self.b.not(holds);
        let record = |this: &mut Self, fails: Option<Value>| {
            let earlier = this.b.get(Variable::Fault);
            let is_first = this.b.apply_word(Op::Equal, earlier, 0);
            let counts = fails.map_or(is_first, |fails| this.b.apply(Op::And, fails, is_first));
            let fault = this.b.select(counts, code, earlier);
            this.b.set(Variable::Fault, fault);
        };
        if self.is_uniform(condition) {
            self.when(fails, |this| {
                record(this, None);
                this.halt();
            });
        } else {
            record(self, Some(fails));
        }
    }

    /// The whole workgroup returns from the kernel.
    pub fn halt(&mut self) {
        if self.id != self.kernel.entry() {
            let halted = self.b.literal(true.into());
            self.b.set(Variable::Halted, halted);
        }
        self.return_nothing();
    }

    /// Ends a loop that might be waiting for what a stopped thread should have stored.
    pub fn halt_after_faults(&mut self, rounds: Value) {
        let phase = self.b.apply_word(Op::And, rounds, ROUNDS_PER_POLL - 1);
        let is_due = self.b.apply_word(Op::Equal, phase, 0);
        self.when(is_due, |this| {
            this.announce_fault();
            this.b.barrier(false);
            let failed = this.b.get(Variable::GroupFailed);
            this.b.barrier(false);
            let has_failed = this.b.apply_word(Op::NotEqual, failed, 0);
            this.when(has_failed, Self::halt);
        });
    }

    /// Tells the workgroup's loops if this thread has stopped.
    pub fn announce_fault(&mut self) {
        if self.surviving && self.kernel.has_open_loops {
            let fault = self.b.get(Variable::Fault);
            let (has_stopped, one) = (self.b.apply_word(Op::NotEqual, fault, 0), self.b.word(1));
            self.b.when(has_stopped, |b| b.set(Variable::GroupFailed, one));
        }
    }

    pub fn barrier(&mut self, site: SiteId) {
        self.announce_fault();
        self.b.barrier(self.kernel.fences.contains(&site));
    }
}
