//! Blocks, `if`, `match` and loops.

use super::frame::{Exit, InlineFrame};
use super::value::{Location, Value};
use super::{Flow, Lowering, Stop};
use crate::library::LangItem;
use crate::typeck::ty::{Kind, Mutability, Ty};
use crate::typeck::typed::{Arm, Condition, Expr, ExprKind, ForBody, Pattern, Statement, TargetId};
use std::rc::Rc;
use twinkernel_ir::Operand;

/// A longer `match` is a flat list of tests, as shader compilers limit nesting.
const MOST_NESTED_ARMS: usize = 6;

/// What a condition binds, once it is known to hold.
type Bindings<'p> = Option<(&'p Pattern, Location)>;

/// What the body of a `for` loop needs when the iterator calls it.
pub(super) struct ForLoop {
    body: Rc<ForBody>,
    frame: InlineFrame,
    end: Rc<Exit>,
}

impl Lowering<'_> {
    pub(super) fn block(
        &mut self,
        statements: &[Statement],
        tail: Option<&Expr>,
        target: Option<TargetId>,
        ty: &Ty,
    ) -> Flow<Value> {
        if let Some(target) = target {
            return self.with_exit(ty, |this, exit| {
                this.with_target(target, exit, None, |this| this.block(statements, tail, None, ty))
            });
        }
        for statement in statements {
            match statement {
                Statement::Expr(expr) => drop(self.value(expr)?),
                Statement::Let { pattern, value: None, .. } => self.declare(pattern)?,
                Statement::Let { pattern, value: Some(value), otherwise } => {
                    self.let_statement(pattern, value, otherwise.as_ref())?
                }
            }
        }
        // Inference leaves out the tail only where the statements never come back.
        self.value(tail.ok_or(Stop::Bug("a block that diverges comes to its end"))?)
    }

    fn let_statement(
        &mut self,
        pattern: &Pattern,
        value: &Expr,
        otherwise: Option<&Expr>,
    ) -> Flow<()> {
        if pattern.as_variable().is_some() {
            return self.value(value).and_then(|value| self.bind_value(pattern, value));
        }
        let location = self.scrutinee(value, [pattern].into_iter())?;
        if let Some(otherwise) = otherwise {
            let matches = self.test(pattern, &location)?;
            self.branch(matches, &Ty::unit(), |_| Ok(Value::unit()), |this| this.value(otherwise))?;
        }
        self.blaming(pattern.span, |this| this.bind(pattern, &location))
    }

    fn scrutinee<'p>(
        &mut self,
        value: &Expr,
        mut patterns: impl Iterator<Item = &'p Pattern> + Clone,
    ) -> Flow<Location> {
        if patterns.clone().all(|pattern| pattern.as_variable().is_some()) {
            return self.value(value).map(Location::Value);
        }
        let writes = patterns.any(Pattern::borrows_mutably);
        self.location(value, if writes { Mutability::Mutable } else { Mutability::Shared })
    }

    fn condition<'p>(&mut self, condition: &'p Condition) -> Flow<(Operand, Bindings<'p>)> {
        match condition {
            Condition::Holds(expr) => Ok((self.operand(expr)?, None)),
            Condition::Matches(pattern, value) => {
                let location = self.scrutinee(value, [pattern].into_iter())?;
                Ok((self.test(pattern, &location)?, Some((pattern, location))))
            }
        }
    }

    fn bind_all(&mut self, bindings: Bindings) -> Flow<()> {
        bindings.map_or(Ok(()), |(pattern, location)| self.bind(pattern, &location))
    }

    /// Leaves through `exit` with the value of `body` if all conditions hold.
    fn leave_if(&mut self, conditions: &[Condition], body: &Expr, exit: &Exit) -> Flow<Value> {
        let Some((first, rest)) = conditions.split_first() else {
            return self.value(body).and_then(|value| self.leave(exit, &value));
        };
        let (holds, bindings) = self.condition(first)?;
        self.when(holds, |this| {
            this.bind_all(bindings).and_then(|()| this.leave_if(rest, body, exit))
        })?;
        Ok(Value::unit())
    }

    pub(super) fn conditional(
        &mut self,
        conditions: &[Condition],
        then: &Expr,
        otherwise: &Expr,
        ty: &Ty,
    ) -> Flow<Value> {
        if let ([only], true) = (conditions, else_ifs(otherwise) < MOST_NESTED_ARMS) {
            let (holds, bindings) = self.condition(only)?;
            return self.branch(
                holds,
                ty,
                |this| this.bind_all(bindings).and_then(|()| this.value(then)),
                |this| this.value(otherwise),
            );
        }
        self.with_exit(ty, |this, exit| {
            let (mut conditions, mut then, mut otherwise) = (conditions, then, otherwise);
            loop {
                this.leave_if(conditions, then, exit)?;
                match &otherwise.kind {
                    ExprKind::If { conditions: next, then: body, otherwise: rest } => {
                        (conditions, then, otherwise) = (next, body, rest)
                    }
                    _ => return this.value(otherwise),
                }
            }
        })
    }

    pub(super) fn match_expression(&mut self, value: &Expr, arms: &[Arm], ty: &Ty) -> Flow<Value> {
        let location = self.scrutinee(value, arms.iter().map(|arm| &arm.pattern))?;
        if arms.len() <= MOST_NESTED_ARMS && arms.iter().all(|arm| arm.guard.is_empty()) {
            return self.nested_arms(&location, arms, ty);
        }
        self.with_exit(ty, |this, exit| {
            let last =
                arms.len() - usize::from(arms.last().is_some_and(|last| last.guard.is_empty()));
            for Arm { pattern, guard, body } in &arms[..last] {
                // A guard that fails is tried again with the next alternative's bindings.
                let alternatives =
                    if guard.is_empty() { None } else { this.alternatives(pattern)? };
                for pattern in alternatives.as_deref().unwrap_or(std::slice::from_ref(pattern)) {
                    let matches = this.test(pattern, &location)?;
                    this.when(matches, |this| {
                        this.bind(pattern, &location)
                            .and_then(|()| this.leave_if(guard, body, exit))
                    })?;
                }
            }
            this.nested_arms(&location, &arms[last..], ty)
        })
    }

    fn nested_arms(&mut self, location: &Location, arms: &[Arm], ty: &Ty) -> Flow<Value> {
        let Some((Arm { pattern, body, .. }, rest)) = arms.split_first() else {
            return self.unreachable();
        };
        // rustc has checked that the arms cover all values, so the last needs no test.
        let matches = if rest.is_empty() { true.into() } else { self.test(pattern, location)? };
        self.branch(
            matches,
            ty,
            |this| this.bind(pattern, location).and_then(|()| this.value(body)),
            |this| this.nested_arms(location, rest, ty),
        )
    }

    fn with_target(
        &mut self,
        target: TargetId,
        end: &Rc<Exit>,
        next: Option<&Rc<Exit>>,
        body: impl FnOnce(&mut Self) -> Flow<Value>,
    ) -> Flow<Value> {
        self.frame.targets.push((target, end.clone(), next.cloned()));
        let value = body(self);
        self.frame.targets.pop();
        value
    }

    /// One round of a loop, which `continue` leaves.
    fn round(
        &mut self,
        target: TargetId,
        end: &Rc<Exit>,
        body: impl FnOnce(&mut Self) -> Flow<Value>,
    ) -> Flow<Value> {
        self.with_exit(&Ty::unit(), |this, next| this.with_target(target, end, Some(next), body))
    }

    pub(super) fn while_loop(
        &mut self,
        target: TargetId,
        conditions: &[Condition],
        body: &Expr,
        ty: &Ty,
    ) -> Flow<Value> {
        self.with_exit(ty, |this, end| {
            let round = |this: &mut Self| {
                for condition in conditions {
                    let (holds, bindings) = this.condition(condition)?;
                    this.branch(
                        holds,
                        &Ty::unit(),
                        |_| Ok(Value::unit()),
                        |this| this.leave(end, &Value::unit()),
                    )?;
                    this.bind_all(bindings)?;
                }
                this.value(body)
            };
            this.endless(&|this| this.round(target, end, round).map(drop))
        })
    }

    pub(super) fn for_loop(&mut self, iterator: &Expr, body: &Rc<ForBody>) -> Flow<Value> {
        let (source, iterator) = (self.concrete(&iterator.ty), self.value(iterator)?);
        let callback = Ty::new(
            Kind::Closure,
            vec![Ty::new(Kind::Tuple, vec![self.concrete(&body.pattern.ty)]), Ty::unit()],
        );
        self.with_exit(&Ty::unit(), |this, exit| {
            let (body, frame, end) = (body.clone(), this.frame.clone(), exit.clone());
            this.for_loops.push(Rc::new(ForLoop { body, frame, end }));
            let each = Value::ForBody(this.for_loops.len() - 1);
            // Rust's `for` calls only `next`, and the library's stands for `core`'s `try_fold`. An
            // overridden method could tell either from `drive`, and so could a `Take`.
            let (is_users, lends_take) =
                (this.frame.instance.blame.is_none(), this.lends_take(&source));
            let (drive, arguments) = if is_users && (lends_take || this.has_overrides(&source)) {
                (LangItem::DriveByNext, vec![iterator, each])
            } else if lends_take {
                (LangItem::DriveBySearch, vec![iterator, each])
            } else {
                let is_fold = Operand::from(false).into();
                (LangItem::IteratorDrive, vec![iterator, is_fold, each])
            };
            this.call_lang_item(drive, vec![source, callback], arguments, &Ty::unit())
        })
    }

    /// Runs the body of the `for` loop at `index`, in the function that has that loop.
    pub(super) fn for_round(&mut self, index: usize, mut arguments: Vec<Value>) -> Flow<Value> {
        let ForLoop { body, frame, end } = &*self.for_loops[index].clone();
        let item = arguments.pop().ok_or(Stop::Bug("an iterator gives no item"))?;
        self.in_frame(frame.clone(), |this| {
            this.bind_value(&body.pattern, item)?;
            this.round(body.target, end, |this| this.value(&body.body))
        })
    }

    /// `break` with its value, or `continue`.
    pub(super) fn jump(&mut self, target: TargetId, value: Option<&Value>) -> Flow<Value> {
        let found = self.frame.targets.iter().rfind(|(id, ..)| *id == target).cloned();
        match (found.ok_or(Stop::Bug("a jump has no target"))?, value) {
            ((_, end, _), Some(value)) => self.leave(&end, value),
            ((.., Some(next)), None) => self.leave(&next, &Value::unit()),
            _ => self.doubt("`continue` names a block"),
        }
    }

    pub(super) fn return_value(&mut self, value: &Value) -> Flow<Value> {
        match self.frame.exit.clone() {
            Some(exit) => self.leave(&exit, value),
            None => self.doubt("`return` outside a function"),
        }
    }
}

/// How many `else if`s follow, counted only as far as it matters.
fn else_ifs(otherwise: &Expr) -> usize {
    fn next<'e>(expr: &&'e Expr) -> Option<&'e Expr> {
        if let ExprKind::If { otherwise, .. } = &expr.kind { Some(otherwise) } else { None }
    }
    std::iter::successors(Some(otherwise), next).skip(1).take(MOST_NESTED_ARMS).count()
}
