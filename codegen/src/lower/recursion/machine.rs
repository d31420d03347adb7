//! Makes one loop of a region's routines. Each round runs a routine up to a call or to its end.
//!
//! The IR has no `goto`, so a routine that a call returns to is entered at its top again. The code
//! before each call is skipped unless the variable `position` says that it is still to be run.

use super::liveness::{Locals, locals_across_calls, values_across_calls};
use super::marker::{Marker, Markers};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use twinkernel_ir::{
    BinaryOp, Block, Comparison, Label, Literal, LocalId, Operand, Operation, Place, Root, Scalar,
    Statement, Step, Type,
};
use twinkernel_middle::builder::Builder;
use twinkernel_middle::edit::{walk_blocks_mut, walk_mut};

/// What the routines of a region share.
#[derive(Clone)]
pub(super) struct Registers {
    /// Where the next round starts: at the top of a routine, or after one of its calls.
    pub(super) position: Place,
    /// How many calls wait for the one that is running.
    pub(super) depth: Place,
    /// The depth in this round, which indexes the stack.
    pub(super) frame: Operand,
    pub(super) label: Label,
}

/// The position of a routine's top. Its calls have the next ones, in the order of its code.
pub(super) fn top_of(routine: usize) -> u32 {
    (routine as u32) << 16
}

pub(super) struct Machine<'a> {
    code: &'a mut Builder,
    markers: &'a Markers,
    registers: &'a Registers,
    /// Those from here on belong to one activation of a routine.
    first_local: LocalId,
    frames: u32,
    frame_bytes: u64,
    /// For each type, arrays that hold a scalar of each waiting call. All calls share them.
    saved: BTreeMap<Scalar, Vec<Place>>,
    /// Where each waiting call goes on.
    returns: Option<Place>,
    live: HashMap<Label, Locals>,
    /// The top of the routine that is being written, and the position of its next call.
    top: u32,
    next: u32,
}

impl<'a> Machine<'a> {
    pub(super) fn new(
        code: &'a mut Builder,
        markers: &'a Markers,
        registers: &'a Registers,
        first_local: LocalId,
        frames: u32,
    ) -> Self {
        Self {
            code,
            markers,
            registers,
            first_local,
            frames,
            frame_bytes: 0,
            saved: BTreeMap::new(),
            returns: None,
            live: HashMap::new(),
            top: 0,
            next: 0,
        }
    }

    /// Writes the body of the loop, and gives how many bytes it keeps for each frame.
    pub(super) fn write(mut self, routines: BTreeMap<usize, Block>) -> u64 {
        let bodies = routines.into_iter().map(|(index, body)| (index, self.routine(index, body)));
        let bodies = bodies.collect();
        self.choose(bodies);
        let Registers { position, depth, frame, label } = self.registers;
        let Some(returns) = &self.returns else {
            self.code.push(Statement::Break(*label));
            return 0;
        };
        let is_outermost = self.code.compare(Comparison::Equal, *frame, 0u32.into());
        self.code.when(is_outermost, |code| code.push(Statement::Break(*label)));
        let caller = self.code.binary(BinaryOp::Subtract, *frame, 1u32.into());
        self.code.store(depth, caller);
        let resumed = load(self.code, &returns.join(Step::Index(caller)), Scalar::U32);
        self.code.store(position, resumed);
        self.frame_bytes
    }

    fn choose(&mut self, mut low: Vec<(usize, Block)>) {
        if low.len() <= 1 {
            return low.into_iter().for_each(|(_, body)| self.code.extend(body));
        }
        let high = low.split_off(low.len() / 2);
        let condition = self.is_before(top_of(high[0].0));
        let [then, otherwise] = [low, high].map(|half| self.after(vec![], |it| it.choose(half)));
        self.code.push(Statement::If { condition, then, otherwise, site: None });
    }

    fn routine(&mut self, index: usize, body: Block) -> Block {
        let body = self.open_counted_loops(body);
        let mut body = self.demote_values(body);
        self.live = locals_across_calls(&body, self.markers, self.first_local);
        self.stack_aggregates(&mut body);
        walk_blocks_mut(&mut body, &mut |block| {
            block.retain(|it| !matches!(self.markers.get(it), Some((_, Marker::Declare(_)))));
        });
        (self.top, self.next) = (top_of(index), top_of(index) + 1);
        self.resumable(body)
    }

    /// A counted loop cannot be entered in the middle of its count.
    fn open_counted_loops(&mut self, body: Block) -> Block {
        let markers = self.markers;
        let mut open = |code: &mut Builder, statement: Statement| {
            if !matches!(statement, Statement::For { .. }) || !markers.has_call(&statement) {
                return code.push(statement);
            }
            let Statement::For { label, counter, start, end, inclusive, body, site } = statement
            else {
                return;
            };
            let next = code.variable(start);
            // An inclusive range may end at the largest number, so it looks one round ahead.
            let has_more = inclusive.then(|| {
                let has_any = code.compare(Comparison::LessOrEqual, start, end);
                code.variable(has_any)
            });
            let body = code.nested(|code| {
                code.push(Statement::Let(counter, Operation::Load(next.clone())));
                let counter = Operand::Value(counter);
                let mut goes_on = code.compare(Comparison::Less, counter, end);
                if let Some(has_more) = &has_more {
                    let had_more = load(code, has_more, Scalar::Bool);
                    code.store(has_more, std::mem::replace(&mut goes_on, had_more));
                }
                let is_over = code.not(goes_on);
                code.when(is_over, |code| code.push(Statement::Break(label)));
                let one = Literal::from_bits(code.scalar_of(start), 1);
                let stepped = code.binary(BinaryOp::Add, counter, one.into());
                code.store(&next, stepped);
                code.extend(body);
            });
            code.push(Statement::Loop { label, body, site });
        };
        self.code.nested(|code| code.expand(body, &mut open))
    }

    /// Code that is skipped defines no values, so those that outlive it go through locals.
    fn demote_values(&mut self, body: Block) -> Block {
        let mut values = BTreeSet::new();
        values_across_calls(&body, self.markers, &mut values);
        let local_for = |value| (value, self.code.local(self.code.type_of(Operand::Value(value))));
        let locals: HashMap<_, _> = values.into_iter().map(local_for).collect();
        let mut demote = |code: &mut Builder, mut statement: Statement| {
            statement.operands_mut(&mut |operand| {
                if let Operand::Value(value) = operand
                    && let Some(local) = locals.get(value)
                {
                    *operand = code.emit(Operation::Load(local.clone()), code.type_of(*operand));
                }
            });
            let defined = if let Statement::Let(value, _) = statement { Some(value) } else { None };
            code.push(statement);
            if let Some((value, local)) = defined.and_then(|value| locals.get_key_value(&value)) {
                code.store(local, Operand::Value(*value));
            }
        };
        self.code.nested(|code| code.expand(body, &mut demote))
    }

    /// Gives each frame its own of the arrays that outlive a call, so that none is ever saved.
    fn stack_aggregates(&mut self, body: &mut Block) {
        let types = &mut self.code.function.locals;
        let mut stacked = Locals::new();
        for live in self.live.values_mut() {
            live.retain(|local| {
                types[local.index()].as_scalar().is_some() || {
                    stacked.insert(*local);
                    false
                }
            });
        }
        for local in &stacked {
            let ty = &mut types[local.index()];
            self.frame_bytes += u64::from(ty.size());
            *ty = Type::Array(ty.clone().into(), self.frames);
        }
        walk_mut(body, &mut |statement| {
            if let Statement::Store(place, _) | Statement::Let(_, Operation::Load(place)) =
                statement
                && matches!(place.root, Root::Local(local) if stacked.contains(&local))
            {
                place.steps.insert(0, Step::Index(self.registers.frame));
            }
        });
    }

    /// The block, which now also runs from after each of its calls.
    fn resumable(&mut self, block: Block) -> Block {
        let mut done = Block::new();
        for statement in block {
            if self.markers.has_call(&statement) {
                let before = std::mem::take(&mut done);
                done = self.after(vec![], |this| this.resume_in(statement, before));
            } else {
                done.push(statement);
            }
        }
        done
    }

    /// Writes a statement that has calls, and the code `before` it in its block.
    fn resume_in(&mut self, mut statement: Statement, before: Block) {
        let first = self.next;
        if let Some((label, Marker::Call(routine))) = self.markers.get(&statement) {
            return self.call(*routine, label, before);
        }
        let Statement::If { condition, then, otherwise, site } = statement else {
            self.unless_past(first, before);
            statement.blocks_mut().for_each(|body| *body = self.resumable(std::mem::take(body)));
            return self.code.push(statement);
        };
        let then = self.resumable(then);
        let resumes_in_then = self.is_before(self.next);
        let otherwise = self.resumable(otherwise);
        let is_taken = self.code.variable(resumes_in_then);
        let before = self.after(before, |this| this.code.store(&is_taken, condition));
        self.unless_past(first, before);
        let condition = load(self.code, &is_taken, Scalar::Bool);
        self.code.push(Statement::If { condition, then, otherwise, site });
    }

    fn call(&mut self, routine: usize, marker: Label, before: Block) {
        let (Registers { position, depth, frame, label }, own) = (self.registers, self.next);
        self.next += 1;
        let (mut used, mut saves) = (BTreeMap::<Scalar, usize>::new(), Vec::new());
        for local in self.live.remove(&marker).unwrap_or_default() {
            let Some(scalar) = self.code.function.locals[local.index()].as_scalar() else {
                continue;
            };
            let count = used.entry(scalar).or_default();
            if *count == self.saved.entry(scalar).or_default().len() {
                let column = self.column(scalar);
                self.saved.entry(scalar).or_default().push(column);
            }
            let cell = self.saved[&scalar][*count].join(Step::Index(*frame));
            saves.push((Place::from(Root::Local(local)), cell, scalar));
            *count += 1;
        }
        let returns = self.returns.take().unwrap_or_else(|| self.column(Scalar::U32));
        let before = self.after(before, |Self { code, .. }| {
            saves.iter().for_each(|(local, cell, scalar)| copy(code, local, cell, *scalar));
            code.store(&returns.join(Step::Index(*frame)), own.into());
            let deeper = code.binary(BinaryOp::Add, *frame, 1u32.into());
            code.store(depth, deeper);
            code.store(position, top_of(routine).into());
            code.push(Statement::Continue(*label));
        });
        self.returns = Some(returns);
        self.unless_past(own, before);
        saves.iter().for_each(|(local, cell, scalar)| copy(self.code, cell, local, *scalar));
        // A loop may lead back to the code that was skipped.
        self.code.store(position, self.top.into());
    }

    /// An array with a scalar for each frame.
    fn column(&mut self, scalar: Scalar) -> Place {
        self.frame_bytes += u64::from(scalar.size());
        self.code.local(Type::Array(Type::from(scalar).into(), self.frames))
    }

    fn is_before(&mut self, call: u32) -> Operand {
        let position = load(self.code, &self.registers.position, Scalar::U32);
        self.code.compare(Comparison::Less, position, call.into())
    }

    fn unless_past(&mut self, call: u32, then: Block) {
        if !then.is_empty() {
            let condition = self.is_before(call);
            self.code.push(Statement::If { condition, then, otherwise: Block::new(), site: None });
        }
    }

    /// The block, with what `write` adds to it.
    fn after(&mut self, block: Block, write: impl FnOnce(&mut Self)) -> Block {
        let outer = self.code.open(block);
        write(self);
        self.code.close(outer)
    }
}

/// The builder's own `load` would trust what it has seen stored, and it has not seen all.
fn load(code: &mut Builder, place: &Place, scalar: Scalar) -> Operand {
    code.emit(Operation::Load(place.clone()), scalar)
}

fn copy(code: &mut Builder, from: &Place, to: &Place, scalar: Scalar) {
    let value = load(code, from, scalar);
    code.store(to, value);
}
