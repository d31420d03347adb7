//! Appends statements and blocks to a function.

use super::{Builder, NOWHERE, Value, Variable};
use naga::{BinaryOperator, Block, Expression, Handle, Statement};
use twinkernel_ir::{Scalar, Type};

impl Builder<'_, '_> {
    pub fn push(&mut self, statement: Statement) {
        self.emit_pending();
        self.block.push(statement, NOWHERE);
    }

    pub fn extend(&mut self, block: Block) {
        self.emit_pending();
        self.block.extend_block(block);
    }

    /// A pointer to a new variable, which is zero when the function starts.
    pub fn local(&mut self, name: &str, ty: &Type) -> Value {
        let ty = self.shader.ty(ty);
        self.local_of(name, ty)
    }

    pub(super) fn local_of(&mut self, name: &str, ty: Handle<naga::Type>) -> Value {
        let variable = naga::LocalVariable { name: Some(name.into()), ty, init: None };
        let handle = self.function.local_variables.append(variable, NOWHERE);
        self.leaf(Expression::LocalVariable(handle))
    }

    /// A pointer to a variable.
    pub fn variable(&mut self, variable: Variable) -> Value {
        let global = self.shader.variable(variable);
        self.leaf(Expression::GlobalVariable(global))
    }

    pub fn get(&mut self, variable: Variable) -> Value {
        let pointer = self.variable(variable);
        self.load(pointer)
    }

    pub fn set(&mut self, variable: Variable, value: Value) {
        let pointer = self.variable(variable);
        self.store(pointer, value);
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.pin(value);
        self.push(Statement::Store { pointer, value });
    }

    /// Starts a nested block, and gives the outer one for `close`.
    pub fn open(&mut self) -> Block {
        self.emit_pending();
        std::mem::take(&mut self.block)
    }

    pub fn close(&mut self, outer: Block) -> Block {
        self.emit_pending();
        std::mem::replace(&mut self.block, outer)
    }

    pub fn nested(&mut self, build: impl FnOnce(&mut Self)) -> Block {
        let outer = self.open();
        build(self);
        self.close(outer)
    }

    /// Whether the last statement so far leaves the block.
    pub fn has_left(&self) -> bool {
        self.block.last().is_some_and(Statement::is_terminator)
    }

    pub fn when(&mut self, condition: Value, build: impl FnOnce(&mut Self)) {
        let accept = self.nested(build);
        self.push(Statement::If { condition, accept, reject: Block::new() });
    }

    pub fn break_if(&mut self, condition: Value) {
        self.when(condition, |b| b.push(Statement::Break));
    }

    pub fn open_loop(&mut self) -> Block {
        self.shader.has_loops = true;
        let outer = self.open();
        self.loops += 1;
        outer
    }

    /// `next` builds what runs between rounds, and may give a condition that ends the loop. It
    /// must use no value of the body, which naga's HLSL and MSL would compute a second time.
    pub fn close_loop(&mut self, outer: Block, next: impl FnOnce(&mut Self) -> Option<Value>) {
        let body = self.open();
        let break_if = next(self);
        let continuing = self.close(outer);
        self.loops -= 1;
        self.push(Statement::Loop { body, continuing, break_if });
    }

    /// A loop over the `u32`s from `start` to below `end`. It must not wrap.
    pub fn step_through(
        &mut self,
        [start, end, step]: [Value; 3],
        build: impl FnOnce(&mut Self, Value),
    ) {
        let variable = self.local("step", &Scalar::U32.into());
        self.store(variable, start);
        let outer = self.open_loop();
        let current = self.load(variable);
        let is_done = self.apply(BinaryOperator::GreaterEqual, current, end);
        self.break_if(is_done);
        build(self, current);
        self.close_loop(outer, |b| {
            let last = b.load(variable);
            let next = b.apply(BinaryOperator::Add, last, step);
            b.store(variable, next);
            None
        });
    }

    pub fn repeat(&mut self, count: u32, build: impl FnOnce(&mut Self, Value)) {
        let range = [0, count, 1].map(|word| self.word(word));
        if count == 1 { build(self, range[0]) } else { self.step_through(range, build) }
    }

    pub fn barrier(&mut self, orders_buffers: bool) {
        let mut memory = naga::Barrier::WORK_GROUP;
        memory.set(naga::Barrier::STORAGE, orders_buffers);
        self.push(Statement::ControlBarrier(memory));
    }
}
