//! Writes the statements of one IR function, folding what is known on the way.

mod operations;
mod pair;
mod rewrite;
mod term;

pub use pair::Pair;
pub use term::{Term, Terms};

use crate::edit::is_jump;
use twinkernel_ir::{
    Block, Function, Label, Literal, LocalId, Operand, Operation, Place, Root, Scalar, Statement,
    Type, ValueId,
};

#[derive(Default)]
pub struct Builder {
    pub function: Function,
    current: Block,
    labels: u32,
    /// The old statements of a function are being put back, so stores are not tracked.
    is_rewriting: bool,
    /// For each local, a value that it is known to hold, and since when.
    held: Vec<Option<(Time, Operand)>>,
    /// The locals whose entry in `held` changed, in order.
    changed: Vec<LocalId>,
    clock: Time,
    /// The loops around this point, outermost first.
    loops: Vec<OpenLoop>,
}

/// Orders events while a function is written.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(u32);

pub struct OpenLoop {
    pub start: Time,
    /// Locals from this one on were made inside the loop.
    pub first_local: LocalId,
    /// Its start was written on an assumption that its end disproved.
    pub is_stale: bool,
}

/// The block that was being written when an inner one was opened.
pub struct Outer {
    block: Block,
    changed: usize,
}

impl Builder {
    pub fn finish(mut self) -> Function {
        self.function.body = self.current;
        self.function
    }

    pub fn tick(&mut self) -> Time {
        self.clock.0 += 1;
        self.clock
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    pub fn value(&mut self, ty: Type) -> ValueId {
        self.function.values.push(ty);
        ValueId::new(self.function.values.len() - 1)
    }

    pub fn parameter(&mut self, ty: Type) -> Operand {
        let value = self.value(ty);
        self.function.parameters.push(value);
        Operand::Value(value)
    }

    pub fn local(&mut self, ty: Type) -> Place {
        self.function.locals.push(ty);
        self.held.push(None);
        Root::Local(LocalId::new(self.function.locals.len() - 1)).into()
    }

    /// A new local, and a store to it.
    pub fn variable(&mut self, value: Operand) -> Place {
        let local = self.local(self.type_of(value));
        self.store(&local, value);
        local
    }

    pub fn zero(&mut self, ty: &Type) -> Operand {
        match ty.as_scalar() {
            Some(scalar) => Literal::zero(scalar).into(),
            None => self.emit(Operation::Zero, ty.clone()),
        }
    }

    pub fn type_of(&self, operand: Operand) -> Type {
        match operand {
            Operand::Value(value) => self.function.values[value.index()].clone(),
            Operand::Literal(literal) => literal.scalar().into(),
        }
    }

    pub fn scalar_of(&self, operand: Operand) -> Scalar {
        self.type_of(operand).as_scalar().expect("the operand is a scalar")
    }

    /// Whether the block so far ends with a jump.
    pub fn has_left(&self) -> bool {
        self.current.last().is_some_and(is_jump)
    }

    /// Drops what would follow a jump.
    pub fn push(&mut self, statement: Statement) {
        if !self.has_left() {
            self.current.push(statement);
        }
    }

    pub fn extend(&mut self, block: Block) {
        block.into_iter().for_each(|statement| self.push(statement));
    }

    pub fn emit(&mut self, operation: Operation, ty: impl Into<Type>) -> Operand {
        let value = self.value(ty.into());
        self.push(Statement::Let(value, operation));
        Operand::Value(value)
    }

    /// Goes on writing in `inner`.
    pub fn open(&mut self, inner: Block) -> Outer {
        Outer { block: std::mem::replace(&mut self.current, inner), changed: self.changed.len() }
    }

    /// Ends a block that may not run, or not to its end.
    pub fn close(&mut self, outer: Outer) -> Block {
        for local in self.changed.drain(outer.changed..) {
            self.held[local.index()] = None;
        }
        std::mem::replace(&mut self.current, outer.block)
    }

    pub fn nested(&mut self, write: impl FnOnce(&mut Self)) -> Block {
        let outer = self.open(Block::new());
        write(self);
        self.close(outer)
    }

    pub fn when(&mut self, condition: Operand, write: impl FnOnce(&mut Self)) {
        match condition.as_literal() {
            Some(known) if known.bits() == 0 => {}
            Some(_) => write(self),
            None => {
                let then = self.nested(write);
                self.push(Statement::If { condition, then, otherwise: Block::new(), site: None });
            }
        }
    }

    /// Returns with a result, if the function has one, that nobody will use.
    pub fn return_zero(&mut self) {
        let result = self.function.result.clone().map(|ty| self.zero(&ty));
        self.push(Statement::Return(result));
    }

    /// Ends a block that turned out to need no brackets.
    pub fn close_inline(&mut self, outer: Outer) {
        let inner = std::mem::replace(&mut self.current, outer.block);
        self.extend(inner);
    }

    pub fn open_loop(&mut self) -> Outer {
        let (start, first_local) = (self.tick(), LocalId::new(self.function.locals.len()));
        self.loops.push(OpenLoop { start, first_local, is_stale: false });
        self.open(Block::new())
    }

    /// The loop's body, unless it has to be written again.
    pub fn close_loop(&mut self, outer: Outer) -> Option<Block> {
        let body = self.close(outer);
        self.loops.pop().is_some_and(|ended| !ended.is_stale).then_some(body)
    }

    pub fn open_loops(&mut self) -> &mut [OpenLoop] {
        &mut self.loops
    }

    /// Code that is not written here may have changed any local.
    pub fn forget_stores(&mut self) {
        self.held.fill(None);
    }

    fn remember(&mut self, local: LocalId, value: Operand) {
        self.held[local.index()] = Some((self.clock, value));
        self.changed.push(local);
    }

    /// Only whole scalar locals are tracked.
    fn tracked(&self, place: &Place) -> Option<LocalId> {
        let Root::Local(local) = place.root else { return None };
        let is_scalar = self.function.locals[local.index()].as_scalar().is_some();
        (is_scalar && !self.is_rewriting).then_some(local)
    }

    pub fn load(&mut self, place: &Place, ty: Type) -> Operand {
        let Some(local) = self.tracked(place) else {
            return self.emit(Operation::Load(place.clone()), ty);
        };
        // What held before a loop may have been changed by its earlier rounds.
        let floor = self.loops.last().map_or(Time::default(), |innermost| innermost.start);
        if let Some((_, value)) = self.held[local.index()].filter(|(since, _)| *since >= floor) {
            return value;
        }
        let value = self.emit(Operation::Load(place.clone()), ty);
        self.remember(local, value);
        value
    }

    pub fn store(&mut self, place: &Place, value: Operand) {
        if let Some(local) = self.tracked(place) {
            self.remember(local, value);
        }
        self.push(Statement::Store(place.clone(), value));
    }
}
