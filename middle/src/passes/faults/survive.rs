//! Keeps a thread that has faulted in step with its workgroup, which waits for it at barriers.
//!
//! Such a *survivor* skips all that varies between threads. What they agree on, it computes with
//! them, with every index and divisor made harmless, and it stores to no memory. So the code here
//! is of two kinds: what the whole workgroup reaches, and what is *guarded* by a test that the
//! thread is still running.

use super::announce::Announcer;
use super::record::{Exit, Recorder, is_set};
use crate::analysis::{Effects, PanicBranch, Uniformity};
use crate::builder::Builder;
use crate::edit::{contains, is_panic, operation_of, stored_locals, walk_blocks_mut};
use std::collections::HashMap;
use std::slice::from_ref;
use twinkernel_ir::shader::Stop;
use twinkernel_ir::{
    BinaryOp, Block, Comparison, FunctionId, Intrinsic, Label, Literal, LocalId, MemorySpace,
    Operand, Operation, Place, Program, Root, Scalar, Statement, Step, walk,
};

/// Rewrites the entry, which has all the collective operations.
pub fn survive(
    program: &mut Program,
    effects: &[Effects],
    uniformity: &Uniformity,
    recorder: &mut Recorder,
) {
    let entry = program.entry_id();
    let mut function = std::mem::take(&mut program.functions[entry.index()]);
    // A jump that follows a panic parts no threads.
    walk_blocks_mut(&mut function.body, &mut |block| {
        block.truncate(block.iter().position(is_panic).map_or(block.len(), |at| at + 1));
    });
    let announcer = Announcer::new(&mut function, recorder);
    let mut pass = Survival {
        announcer,
        program,
        effects,
        uniformity,
        entry,
        recorder,
        uniform_loads: HashMap::new(),
        labels: Vec::new(),
        parted_until: None,
    };
    pass.uniform_loads = pass.count_uniform_loads(&function.body);
    Builder::rewrite(&mut function, |b, body| {
        pass.block(b, body);
        pass.announcer.at_end(b, pass.recorder);
    });
    program.functions[entry.index()] = function;
}

struct Survival<'a, 'r> {
    program: &'a Program,
    effects: &'a [Effects],
    uniformity: &'a Uniformity,
    entry: FunctionId,
    recorder: &'a mut Recorder<'r>,
    announcer: Announcer,
    /// How often the whole function reads each local as a uniform value.
    uniform_loads: HashMap<LocalId, usize>,
    /// The blocks and loops around this point, outermost first.
    labels: Vec<Label>,
    /// Some threads have jumped ahead, and wait at the end of the construct at this depth.
    parted_until: Option<Depth>,
}

/// 0 for the function, and 1 for its outermost block or loop.
type Depth = usize;

impl Survival<'_, '_> {
    /// Rewrites code that the whole workgroup enters.
    fn block(&mut self, b: &mut Builder, block: Block) {
        let mut statements = block.into_iter();
        while let Some(statement) = statements.next() {
            if b.has_left() {
                return;
            }
            if self.parted_until.is_some() {
                // No barrier can follow before the threads are together again.
                return self.guard(b, [statement].into_iter().chain(statements).collect());
            }
            if let Some(branch) =
                PanicBranch::of(&statement).filter(|it| !self.is_uniform(it.condition))
            {
                // Only a thread that fails has to ask whether it is still running.
                let fails =
                    if branch.fails_if { branch.condition } else { b.not(branch.condition) };
                b.when(fails, |b| self.guard(b, branch.body.to_vec()));
            } else if self.is_skippable(&statement) {
                self.guard(b, vec![statement]);
            } else {
                self.statement(b, statement);
            }
        }
    }

    fn statement(&mut self, b: &mut Builder, mut statement: Statement) {
        if statement.collective_site().is_some() {
            let is_subgroup = matches!(operation_of(&mut statement), Some(Operation::Subgroup(..)));
            self.announcer.before_collective(b, self.recorder, is_subgroup);
        }
        match statement {
            Statement::Check { condition, site, values } => {
                if !values.is_empty() {
                    self.if_running(b, |b| self.recorder.keep_values(b, &values));
                }
                let fails = b.not(condition);
                return self.stop_if(b, fails, self.is_uniform(condition), Stop::Check(site));
            }
            Statement::Abandon { condition, site } => {
                return self.stop_if(b, condition, self.is_uniform(condition), Stop::Endless(site));
            }
            Statement::Let(result, Operation::GroupFaulted(site)) => {
                // All threads must hear the same, or some would leave the loop alone.
                self.announcer.before_collective(b, self.recorder, false);
                let flag = self.recorder.group_flag(site).expect("a program that polls has one");
                let word = b.emit(Operation::UniformLoad(flag, site), Scalar::U32);
                return b.push(Statement::Let(result, is_set(word)));
            }
            Statement::Let(result, operation @ (Operation::Call(..) | Operation::Atomic(..))) => {
                // A survivor gets any value, which is as good as another that varies.
                let ty = b.function.values[result.index()].clone();
                let kept = b.local(ty.clone());
                self.if_running(b, |b| {
                    let value = b.emit(operation, ty);
                    b.store(&kept, value);
                });
                return b.push(Statement::Let(result, Operation::Load(kept)));
            }
            Statement::Return(_) => self.announcer.before_return(b, self.recorder),
            Statement::Run(_)
            | Statement::Show { .. }
            | Statement::Store(Place { root: Root::Element { .. }, .. }, _) => {
                return self.if_running(b, |b| b.push(statement));
            }
            Statement::Store(ref mut place, _)
            | Statement::Let(
                _,
                Operation::Load(ref mut place) | Operation::UniformLoad(ref mut place, _),
            ) => self.make_indices_harmless(b, place),
            Statement::Let(
                _,
                Operation::Binary {
                    op: BinaryOp::Divide | BinaryOp::Remainder,
                    left,
                    ref mut right,
                    ..
                },
            ) => *right = harmless_divisor(b, left, *right),
            Statement::If { ref mut then, ref mut otherwise, .. } => {
                *then = b.nested(|b| self.block(b, std::mem::take(then)));
                let after_then = self.parted_until.take();
                *otherwise = b.nested(|b| self.block(b, std::mem::take(otherwise)));
                self.part_until(after_then);
            }
            Statement::Block { label, ref mut body }
            | Statement::Loop { label, ref mut body, .. }
            | Statement::For { label, ref mut body, .. } => {
                self.labels.push(label);
                *body = b.nested(|b| self.block(b, std::mem::take(body)));
                self.labels.pop();
                self.parted_until = self.parted_until.filter(|depth| *depth <= self.labels.len());
            }
            _ => {}
        }
        b.push(statement);
    }

    fn is_uniform(&self, operand: Operand) -> bool {
        self.uniformity.operand(self.entry, operand).is_uniform()
    }

    /// Whether a survivor can pass over a statement and still meet the others.
    fn is_skippable(&self, statement: &Statement) -> bool {
        let whole = from_ref(statement);
        let skippable = match statement {
            Statement::If { condition, .. } => !self.is_uniform(*condition),
            Statement::Loop { label, .. } | Statement::For { label, .. } => {
                !self.uniformity.loop_exit(self.entry, *label).is_uniform()
                    || (self.outermost_exit(whole).is_none() && !self.leaves_uniform_values(whole))
            }
            _ => false,
        };
        skippable && !contains(whole, &|inner| inner.collective_site().is_some())
    }

    /// Whether some code stores to a local that is read elsewhere as a uniform value.
    fn leaves_uniform_values(&self, block: &[Statement]) -> bool {
        let inside = self.count_uniform_loads(block);
        stored_locals(block).iter().any(|local| self.uniform_loads.get(local) > inside.get(local))
    }

    fn count_uniform_loads(&self, block: &[Statement]) -> HashMap<LocalId, usize> {
        let mut counts = HashMap::new();
        walk(block, &mut |statement| {
            if let Statement::Let(value, Operation::Load(place)) = statement
                && let Root::Local(local) = place.root
                && self.is_uniform(Operand::Value(*value))
            {
                *counts.entry(local).or_default() += 1;
            }
        });
        counts
    }

    /// The furthest out that some code jumps.
    fn outermost_exit(&self, block: &[Statement]) -> Option<Depth> {
        let mut exits = Vec::new();
        walk(block, &mut |statement| match statement {
            Statement::Break(label) | Statement::Continue(label) => {
                exits.extend(self.labels.iter().position(|open| open == label).map(|at| at + 1));
            }
            Statement::Return(_) => exits.push(0),
            _ => {}
        });
        exits.into_iter().min()
    }

    fn part_until(&mut self, depth: Option<Depth>) {
        self.parted_until = self.parted_until.into_iter().chain(depth).min();
    }

    /// Runs some code only in the threads that have not stopped. One that stops in it leaves it.
    fn guard(&mut self, b: &mut Builder, block: Block) {
        self.part_until(self.outermost_exit(&block));
        let is_running = self.is_running(b);
        b.when(is_running, |b| {
            let before_panic =
                &block[..block.len() - usize::from(block.last().is_some_and(is_panic))];
            if !Effects::of_block(self.program, self.effects, before_panic).faults {
                return match before_panic.len() < block.len() {
                    true => self.recorder.block(b, block, Exit::Nowhere),
                    false => b.extend(block),
                };
            }
            let label = b.label();
            let body = b.nested(|b| self.recorder.block(b, block, Exit::Break(label)));
            b.push(Statement::Block { label, body });
        });
    }

    fn if_running(&self, b: &mut Builder, write: impl FnOnce(&mut Builder)) {
        let is_running = self.is_running(b);
        b.when(is_running, write);
    }

    fn is_running(&self, b: &mut Builder) -> Operand {
        let code = b.load(&self.recorder.variable(), Scalar::U32.into());
        b.compare(Comparison::Equal, code, 0u32.into())
    }

    /// A thread keeps its first reason. If all stop together, none has to survive.
    fn stop_if(&mut self, b: &mut Builder, condition: Operand, is_uniform: bool, stop: Stop) {
        let (variable, code) = (self.recorder.variable(), self.recorder.code(stop));
        let record = |b: &mut Builder, condition| {
            let earlier = b.load(&variable, Scalar::U32.into());
            let is_first = b.compare(Comparison::Equal, earlier, 0u32.into());
            let counts = b.binary(BinaryOp::And, condition, is_first);
            let reason = b.select(counts, code, earlier);
            b.store(&variable, reason);
        };
        if !is_uniform {
            return record(b, condition);
        }
        b.when(condition, |b| {
            record(b, true.into());
            self.announcer.before_return(b, self.recorder);
            b.return_zero();
        });
    }

    /// An empty memory has a stand-in for its element 0.
    fn make_indices_harmless(&self, b: &mut Builder, place: &mut Place) {
        if let Root::Element { memory, index, .. } = &mut place.root {
            *index = match self.program.memories[memory.index()].space {
                MemorySpace::Shared { len: Some(len) } => clamp(b, *index, len),
                _ => {
                    let len = b.emit(Operation::Len(*memory), Scalar::U32);
                    let is_inside = b.compare(Comparison::Less, *index, len);
                    b.select(is_inside, *index, 0u32.into())
                }
            };
        }
        let mut ty = self.program.root_type(&b.function, place.root).clone();
        for step in &mut place.steps {
            if let Step::Index(index) = step {
                *index = clamp(b, *index, ty.part_count());
            }
            ty = ty.at(*step).clone();
        }
    }
}

fn clamp(b: &mut Builder, index: Operand, len: u32) -> Operand {
    b.intrinsic(Intrinsic::Min, vec![index, len.saturating_sub(1).into()], Scalar::U32)
}

/// The divisor, or 1 where an integer division would be undefined.
fn harmless_divisor(b: &mut Builder, dividend: Operand, divisor: Operand) -> Operand {
    let scalar = b.scalar_of(dividend);
    if scalar.is_float() || divisor.as_literal().is_some_and(|known| known.integer() > 0) {
        return divisor;
    }
    let number = |bits| Operand::from(Literal::from_bits(scalar, bits));
    if scalar.is_unsigned() {
        return b.intrinsic(Intrinsic::Max, vec![divisor, number(1)], scalar);
    }
    let by_zero = b.compare(Comparison::Equal, divisor, number(0));
    let of_lowest = b.compare(Comparison::Equal, dividend, number(1 << (scalar.bits() - 1)));
    let by_minus_one = b.compare(Comparison::Equal, divisor, number(u64::MAX));
    let overflows = b.binary(BinaryOp::And, of_lowest, by_minus_one);
    let is_undefined = b.binary(BinaryOp::Or, by_zero, overflows);
    b.select(is_undefined, number(1), divisor)
}
