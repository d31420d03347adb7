//! Branches, blocks that can be left, loops and checks, with the values that come out of them.

use super::frame::Exit;
use super::message::Draft;
use super::value::{Location, Value};
use super::{Flow, Lowering, Stop, provenance, reached, tidy};
use crate::typeck::ty::Ty;
use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;
use twinkernel_ir::{Block, Comparison, KernelForm, Literal, Operand, Statement};

/// How often a loop is written again for the references that it turns out to store.
const MOST_ATTEMPTS: usize = 32;
/// A short, small loop is written out, so that it reaches the parts of short arrays directly.
const MOST_UNROLLED_ROUNDS: i128 = 4;
const LARGEST_UNROLLED_ROUND: usize = 160;

/// The value of a branch that differs between its two sides. The IR has no phi instruction, so each
/// side stores to a variable, as when a compiler leaves SSA form.
struct Phi {
    variable: Location,
    ty: Ty,
    incoming: [Value; 2],
}

impl Lowering<'_> {
    pub(super) fn check(&mut self, condition: Operand, message: &str) -> Flow<()> {
        self.explained_check(condition, message, Draft::default())
    }

    pub(super) fn explained_check(
        &mut self,
        condition: Operand,
        message: &str,
        details: Draft,
    ) -> Flow<()> {
        if condition == true.into() {
            return Ok(());
        }
        let site = self.site_with(message, details.pieces);
        self.code.push(Statement::Check { condition, site, values: details.values });
        if condition == false.into() { Err(Stop::Diverged) } else { Ok(()) }
    }

    pub(super) fn fault<T>(&mut self, message: &str) -> Flow<T> {
        self.check(false.into(), message).and(Err(Stop::Diverged))
    }

    /// Ends code that no run gets to.
    pub(super) fn unreachable<T>(&mut self) -> Flow<T> {
        self.fault("internal error: entered unreachable code")
    }

    /// Writes more at the end of `block`. The value is `None` if that end is never reached.
    fn inside<T>(
        &mut self,
        block: Block,
        write: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<(Block, Option<T>)> {
        let outer = self.code.open(block);
        let result = write(self);
        let block = self.code.close(outer);
        Ok((block, reached(result)?))
    }

    fn push_if(&mut self, condition: Operand, then: Block, otherwise: Block) {
        if then.is_empty() && otherwise.is_empty() {
            return;
        }
        // A side that only faults is a check, which the passes can prove or move.
        match (&then[..], &otherwise[..]) {
            ([], [Statement::Check { condition: never, site, values }])
                if *never == false.into() =>
            {
                self.code.push(Statement::Check { condition, site: *site, values: values.clone() });
            }
            ([Statement::Check { condition: never, .. }], []) if *never == false.into() => {
                let condition = self.code.not(condition);
                self.push_if(condition, otherwise, then);
            }
            _ => {
                // Only the refusal of a divergent barrier needs the line of a condition.
                let site =
                    matches!(self.program.form, KernelForm::Grid { .. }).then(|| self.site(""));
                self.code.push(Statement::If { condition, then, otherwise, site });
            }
        }
    }

    pub(super) fn branch(
        &mut self,
        condition: Operand,
        ty: &Ty,
        then: impl FnOnce(&mut Self) -> Flow<Value>,
        otherwise: impl FnOnce(&mut Self) -> Flow<Value>,
    ) -> Flow<Value> {
        if let Operand::Literal(truth) = condition {
            return if truth.bits() == 0 { otherwise(self) } else { then(self) };
        }
        let (then, otherwise) =
            (self.inside(Block::new(), then)?, self.inside(Block::new(), otherwise)?);
        self.join(condition, ty, then, otherwise)
    }

    fn join(
        &mut self,
        condition: Operand,
        ty: &Ty,
        (then, a): (Block, Option<Value>),
        (otherwise, b): (Block, Option<Value>),
    ) -> Flow<Value> {
        // After a branch that never comes back, the other needs no brackets.
        let (value, rest) = match (a, b) {
            (None, None) => {
                self.push_if(condition, then, otherwise);
                return Err(Stop::Diverged);
            }
            (Some(a), None) => {
                self.push_if(condition, Block::new(), otherwise);
                (a, then)
            }
            (None, Some(b)) => {
                self.push_if(condition, then, Block::new());
                (b, otherwise)
            }
            (Some(a), Some(b))
                if tidy::can_run_anyway(&then)
                    && tidy::can_run_anyway(&otherwise)
                    && can_select(&a, &b) =>
            {
                self.code.extend(provenance::speculate(condition, [then, otherwise]));
                return Ok(self.select(condition, &a, &b));
            }
            (Some(a), Some(b)) => {
                let mut phis = Vec::new();
                let result = self.place_phis([a, b], ty, &mut phis)?;
                let mut finish = |block, side: usize| {
                    let write = |this: &mut Self| {
                        phis.iter().try_for_each(|phi| {
                            this.write(&phi.variable, &phi.incoming[side], &phi.ty)
                        })
                    };
                    self.inside(block, write).map(|(block, _)| block)
                };
                let (then, otherwise) = (finish(then, 0)?, finish(otherwise, 1)?);
                self.push_if(condition, then, otherwise);
                return self.read(&result, ty);
            }
        };
        self.code.extend(rest);
        Ok(value)
    }

    fn select(&mut self, condition: Operand, a: &Value, b: &Value) -> Value {
        match (a, b) {
            (Value::Operand(a), Value::Operand(b)) => self.code.select(condition, *a, *b).into(),
            (Value::Parts(a), Value::Parts(b)) => Value::Parts(
                a.iter().zip(b.iter()).map(|(a, b)| self.select(condition, a, b)).collect(),
            ),
            (Value::Undefined, other) | (other, _) => other.clone(),
        }
    }

    /// Where the value is after a branch. Only the parts in which the two sides differ get a phi.
    fn place_phis(&mut self, values: [Value; 2], ty: &Ty, phis: &mut Vec<Phi>) -> Flow<Location> {
        let is_same =
            values[0] == values[1] && matches!(values[0], Value::Operand(_) | Value::Undefined);
        if is_same {
            return Ok(Location::Value(values[0].clone()));
        } else if let ([Value::Parts(a), Value::Parts(b)], Some(types)) =
            (&values, self.split_types(ty)?)
        {
            let parts = a
                .iter()
                .zip(b.iter())
                .zip(&types)
                .map(|((a, b), ty)| self.place_phis([a.clone(), b.clone()], ty, phis));
            return Ok(Location::Parts(parts.collect::<Flow<_>>()?));
        }
        let variable = self.variable(ty)?;
        phis.push(Phi { variable: variable.clone(), ty: ty.clone(), incoming: values });
        Ok(variable)
    }

    /// Runs `body` if `condition` holds.
    pub(super) fn when(
        &mut self,
        condition: Operand,
        body: impl FnOnce(&mut Self) -> Flow<Value>,
    ) -> Flow<()> {
        self.branch(
            condition,
            &Ty::unit(),
            |this| body(this).map(|_| Value::unit()),
            |_| Ok(Value::unit()),
        )
        .map(drop)
    }

    /// `condition && rest`.
    pub(super) fn and_then(
        &mut self,
        condition: Operand,
        rest: impl FnOnce(&mut Self) -> Flow<Operand>,
    ) -> Flow<Operand> {
        let rest = |this: &mut Self| rest(this).map(Value::from);
        self.branch(condition, &Ty::bool(), rest, |_| Ok(Operand::from(false).into()))?
            .scalar(&Ty::bool())
    }

    /// `condition || rest`.
    pub(super) fn or_else(
        &mut self,
        condition: Operand,
        rest: impl FnOnce(&mut Self) -> Flow<Operand>,
    ) -> Flow<Operand> {
        let rest = |this: &mut Self| rest(this).map(Value::from);
        self.branch(condition, &Ty::bool(), |_| Ok(Operand::from(true).into()), rest)?
            .scalar(&Ty::bool())
    }

    /// Runs `each` for the option that `tag` selects. Halving keeps the nesting shallow.
    pub(super) fn dispatch<T>(
        &mut self,
        tag: Operand,
        options: &[T],
        ty: &Ty,
        each: &dyn Fn(&mut Self, &T) -> Flow<Value>,
    ) -> Flow<Value> {
        self.dispatch_from(0, tag, options, ty, each)
    }

    fn dispatch_from<T>(
        &mut self,
        first: u32,
        tag: Operand,
        options: &[T],
        ty: &Ty,
        each: &dyn Fn(&mut Self, &T) -> Flow<Value>,
    ) -> Flow<Value> {
        let (low, high) = match options {
            [] => return Err(Stop::Bug("a choice has no options")),
            [only] => return each(self, only),
            _ => options.split_at(options.len() / 2),
        };
        let middle = first + low.len() as u32;
        let is_low = self.code.compare(Comparison::Less, tag, middle.into());
        self.branch(
            is_low,
            ty,
            |this| this.dispatch_from(first, tag, low, ty, each),
            |this| this.dispatch_from(middle, tag, high, ty, each),
        )
    }

    /// Runs `body` in a block that it can leave with a value.
    pub(super) fn with_exit(
        &mut self,
        ty: &Ty,
        body: impl FnOnce(&mut Self, &Rc<Exit>) -> Flow<Value>,
    ) -> Flow<Value> {
        let exit =
            Rc::new(Exit { label: self.code.label(), ty: ty.clone(), result: OnceCell::new() });
        let outer = self.code.open(Block::new());
        let value = body(self, &exit);
        // Most inlined functions have no `return`, and so need no block and no variable.
        let Some(result) = exit.result.get() else {
            self.code.close_inline(outer);
            return value;
        };
        let written = value.and_then(|value| self.write(result, &value, ty));
        let body = self.code.close(outer);
        self.code.extend(tidy::labelled(exit.label, body));
        reached(written)?;
        self.read(result, ty)
    }

    pub(super) fn leave(&mut self, exit: &Exit, value: &Value) -> Flow<Value> {
        let result = match exit.result.get() {
            Some(result) => result,
            None => self.variable(&exit.ty).map(|variable| exit.result.get_or_init(|| variable))?,
        };
        self.write(result, value, &exit.ty)?;
        self.code.push(Statement::Break(exit.label));
        Err(Stop::Diverged)
    }

    /// A loop can store a new shape in a slot that its start has read. Then that read was written
    /// for too few shapes, and the loop is written again, until no new one turns up.
    fn loop_body(&mut self, body: &dyn Fn(&mut Self) -> Flow<()>) -> Flow<Block> {
        for _ in 0..MOST_ATTEMPTS {
            let outer = self.code.open_loop();
            let (end, block) = (body(self), self.code.close_loop(outer));
            reached(end)?;
            if let Some(block) = block {
                return Ok(block);
            }
        }
        self.refuse("this loop builds an ever longer chain of references, which a kernel cannot follow; use indices")
    }

    /// A loop that only a jump ends.
    pub(super) fn endless(&mut self, body: &dyn Fn(&mut Self) -> Flow<()>) -> Flow<Value> {
        let (body, label, site) = (self.loop_body(body)?, self.code.label(), self.site(""));
        self.code.push(Statement::Loop { label, body, site });
        Err(Stop::Diverged)
    }

    pub(super) fn counted(
        &mut self,
        start: Operand,
        end: Operand,
        inclusive: bool,
        body: &dyn Fn(&mut Self, Operand) -> Flow<()>,
    ) -> Flow<()> {
        let known = start
            .as_literal()
            .zip(end.as_literal())
            .map(|(start, end)| start.integer()..end.integer() + i128::from(inclusive));
        if known.as_ref().is_some_and(Range::is_empty) {
            return Ok(());
        }
        let (scalar, before) = (self.code.scalar_of(start), self.size);
        let counter = self.code.value(scalar.into());
        // The size of a round is only known once it is lowered, so unrolling discards that copy.
        let round = body;
        let body = self.loop_body(&|this| round(this, Operand::Value(counter)))?;
        if let Some(mut counts) =
            known.filter(|counts| counts.end - counts.start <= MOST_UNROLLED_ROUNDS)
            && self.size - before <= LARGEST_UNROLLED_ROUND
        {
            self.size = before;
            return counts.try_for_each(|count| {
                round(self, Literal::from_bits(scalar, count as u64).into())
            });
        }
        let (label, site) = (self.code.label(), self.site(""));
        self.code.push(Statement::For { label, counter, start, end, inclusive, body, site });
        Ok(())
    }
}

fn can_select(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Operand(_), Value::Operand(_)) => true,
        (Value::Parts(a), Value::Parts(b)) => a.iter().zip(b.iter()).all(|(a, b)| can_select(a, b)),
        // Indices in the other value may be out of range then, but nothing looks at it.
        (Value::Undefined, _) | (_, Value::Undefined) => true,
        _ => a == b,
    }
}
