//! Unification and trait solving.
//!
//! rustc has the last word on whether a program is valid, so this only has to find, for a valid
//! one, the types and impls that rustc finds.

mod builtin;
mod select;
mod table;
mod unmet;

pub(crate) use select::Selection;
pub(crate) use table::VariableKind;

use crate::library::LangItem;
use crate::limits::{PROOF_DEPTH, TYPE_SIZE};
use crate::problem::Problem;
use crate::typeck::definitions::Definitions;
use crate::typeck::ty::{Bound, DefId, Kind, Predicate, Ty, holds};
use proc_macro2::Span;
use table::Table;
use twinkernel_ir::Scalar;
use unmet::Unmet;

pub(crate) struct Solver<'a> {
    pub(crate) definitions: &'a Definitions,
    /// The bounds of the generic body that is being inferred.
    assumptions: Vec<Predicate>,
    table: Table,
    pending: Vec<Pending>,
    /// What turned out false, and where it was asked for.
    unmet: Vec<(Unmet, Span)>,
    /// The user's tokens that new predicates come from.
    pub(crate) here: Span,
    depth: u32,
    /// Bounds that were tried since the last one that the body itself asked for.
    steps: u32,
    /// The bounds whose impls are being tried, with holes for their variables.
    open_questions: Vec<Bound>,
}

struct Pending {
    predicate: Predicate,
    span: Span,
    /// How many impls were passed on the way to it.
    depth: u32,
    /// The unsolved variables that it had when it was last tried.
    waits_for: Option<Vec<u32>>,
}

impl<'a> Solver<'a> {
    pub(crate) fn new(definitions: &'a Definitions, assumptions: Vec<Predicate>) -> Self {
        let mut solver = Self {
            definitions,
            assumptions,
            table: Table::default(),
            pending: Vec::new(),
            unmet: Vec::new(),
            here: Span::call_site(),
            depth: 0,
            steps: 0,
            open_questions: Vec::new(),
        };
        for index in 0..solver.assumptions.len() {
            solver.assumptions[index] =
                solver.normalize_predicate(&solver.assumptions[index].clone());
        }
        solver
    }

    pub(crate) fn fresh_arguments(&mut self, id: DefId) -> Vec<Ty> {
        (0..self.definitions.generics(id).parameters.len())
            .map(|_| self.fresh(VariableKind::Any))
            .collect()
    }

    /// Replaces holes by variables, and projections and opaque types by what they stand for.
    pub(crate) fn normalize(&mut self, ty: &Ty) -> Ty {
        if !ty.holds(holds::PENDING) {
            return ty.clone();
        }
        let ty = ty.map_parts(|part| self.normalize(part));
        match ty.kind() {
            Kind::Hole => self.fresh(VariableKind::Any),
            Kind::Opaque(function) => {
                let revealed = self.definitions.bodies.reveal(self.definitions, function);
                self.normalize(&revealed.substitute(ty.parts()))
            }
            Kind::Projection(_) => self.project(&ty).unwrap_or_else(|| {
                let value = self.fresh(VariableKind::Any);
                self.push(Predicate::Equals(ty, value.clone()));
                value
            }),
            _ => ty,
        }
    }

    fn normalize_predicate(&mut self, predicate: &Predicate) -> Predicate {
        match predicate {
            Predicate::Implements(bound) => {
                Predicate::Implements(bound.map(|ty| self.normalize(ty)))
            }
            Predicate::Equals(projection, value) => Predicate::Equals(
                projection.map_parts(|ty| self.normalize(ty)),
                self.normalize(value),
            ),
        }
    }

    pub(crate) fn require(&mut self, predicate: &Predicate) {
        let predicate = self.normalize_predicate(predicate);
        self.push(predicate);
    }

    /// Requires what the definition `id` itself asks of its arguments.
    pub(crate) fn require_predicates(&mut self, id: DefId, arguments: &[Ty]) {
        for predicate in self.definitions.predicates(id).iter() {
            self.require(&predicate.substitute(arguments));
        }
    }

    fn push(&mut self, predicate: Predicate) {
        self.pending.push(Pending {
            predicate,
            span: self.here,
            depth: self.depth,
            waits_for: None,
        });
    }

    /// Draws all conclusions that the pending predicates allow. Those that are false are judged
    /// in the end, by [`Self::finish`].
    pub(crate) fn solve(&mut self) {
        self.solve_from(0);
    }

    /// Whether none of the predicates from position `first` on turned out false.
    fn solve_from(&mut self, first: usize) -> bool {
        let (mut all_hold, outer) = (true, (self.depth, self.here));
        loop {
            let mut made_progress = false;
            for mut pending in self.pending.split_off(first) {
                // Trying it again can only help once one of its variables is solved.
                let is_stuck = pending
                    .waits_for
                    .as_ref()
                    .is_some_and(|variables| !self.table.any_solved(variables));
                if !is_stuck {
                    (self.depth, self.here) = (pending.depth + 1, pending.span);
                    if let Some(holds) = self.decide(&pending.predicate) {
                        (made_progress, all_hold) = (true, all_hold && holds);
                        continue;
                    }
                    pending.waits_for = Some(self.unsolved_in(&pending.predicate));
                }
                self.pending.push(pending);
            }
            if !made_progress {
                (self.depth, self.here) = outer;
                return all_hold;
            }
        }
    }

    /// Whether a predicate holds, or `None` if it is too early to tell.
    fn decide(&mut self, predicate: &Predicate) -> Option<bool> {
        let unmet = match predicate {
            _ if self.depth > PROOF_DEPTH => Unmet::TooDeep,
            Predicate::Implements(bound) => match self.select(bound) {
                Selection::Ambiguous => return None,
                Selection::Missing => Unmet::Impl(bound.clone()),
                _ => return Some(true),
            },
            Predicate::Equals(projection, required) => {
                let found = self.project(projection)?;
                if self.unify(&found, required) {
                    return Some(found.kind() != Kind::Error);
                }
                Unmet::Mismatch { found, required: required.clone() }
            }
        };
        self.fail(unmet);
        Some(false)
    }

    fn unsolved_in(&self, predicate: &Predicate) -> Vec<u32> {
        let mut variables = Vec::new();
        let types = match predicate {
            Predicate::Implements(bound) => &bound.arguments[..],
            Predicate::Equals(projection, _) => projection.parts(),
        };
        types.iter().for_each(|ty| self.table.unsolved_in(ty, &mut variables));
        variables
    }

    /// Runs `attempt`, and undoes all that it did. The result must hold none of its variables.
    pub(crate) fn probe<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> T {
        let (mark, pending, unmet) = (self.table.mark(), self.pending.len(), self.unmet.len());
        let result = attempt(self);
        self.table.undo(mark);
        self.pending.truncate(pending);
        self.unmet.truncate(unmet);
        result
    }

    /// Whether `attempt` succeeds, and nothing that it requires is false. Changes nothing.
    pub(crate) fn is_possible(&mut self, attempt: impl FnOnce(&mut Self) -> bool) -> bool {
        self.probe(|solver| {
            let first = solver.pending.len();
            attempt(solver) && solver.solve_from(first)
        })
    }

    /// The inputs and the output that pending predicates or assumptions ask of a callable type.
    pub(crate) fn required_signature(&self, callee: &Ty) -> Option<(Ty, Ty)> {
        let (output, callee) =
            (self.definitions.lang_item(LangItem::FnOutput), self.resolve(callee));
        let mut predicates =
            self.pending.iter().map(|pending| &pending.predicate).chain(&self.assumptions);
        predicates.find_map(|predicate| match predicate {
            Predicate::Equals(call, value)
                if call.kind() == Kind::Projection(output)
                    && self.resolve(&call.argument(0)) == callee =>
            {
                Some((call.argument(1), value.clone()))
            }
            _ => None,
        })
    }

    /// Ends inference. Gives the first reason to think that rustc found other types.
    pub(crate) fn finish(&mut self, is_template: bool) -> Option<Problem> {
        self.solve();
        let guess = self.guessed_type();
        self.apply_defaults();
        guess.or_else(|| self.wrong_type(is_template))
    }

    /// Literals that nothing constrains become `i32` and `f64`. What is still open after that is
    /// the result of code that diverges, and becomes `()`.
    fn apply_defaults(&mut self) {
        for kinds in [&[VariableKind::Integer, VariableKind::Float][..], &[VariableKind::Any]] {
            for (variable, kind) in self.table.unsolved() {
                if kinds.contains(&kind) {
                    let default = match kind {
                        VariableKind::Integer => Ty::scalar(Scalar::I32),
                        VariableKind::Float => Ty::scalar(Scalar::F64),
                        VariableKind::Any => Ty::unit(),
                    };
                    self.unify(&variable, &default);
                }
            }
            self.solve();
        }
    }

    /// The final type of each variable.
    pub(crate) fn solution(&self) -> Vec<Ty> {
        (0..self.table.len()).map(|index| self.resolve(&Ty::leaf(Kind::Variable(index)))).collect()
    }

    /// A type without parameters, with its projections resolved.
    pub(crate) fn concrete(definitions: &'a Definitions, ty: &Ty, here: Span) -> Ty {
        if !ty.holds(holds::PENDING) {
            return ty.clone();
        }
        let mut solver = Self { here, ..Self::new(definitions, Vec::new()) };
        let ty = solver.normalize(ty);
        solver.solve();
        let ty = solver.resolve(&ty);
        if ty.holds(holds::ERROR) && !definitions.has_problems() {
            solver.wrong_type(false).into_iter().for_each(|problem| definitions.report(problem));
        }
        ty
    }

    /// The impl for a bound without parameters.
    pub(crate) fn implementation(definitions: &'a Definitions, bound: &Bound) -> Selection {
        let mut solver = Self::new(definitions, Vec::new());
        let formats = matches!(definitions.get(bound.of).lang_item, Some(LangItem::Format(_)));
        match if formats { solver.select_seen(bound) } else { solver.select(bound) } {
            Selection::Impl(..) if !solver.solve_from(0) => Selection::Missing,
            Selection::Impl(block, arguments) => {
                Selection::Impl(block, arguments.iter().map(|ty| solver.resolve(ty)).collect())
            }
            other => other,
        }
    }

    pub(crate) fn is_too_large(ty: &Ty) -> bool {
        ty.size() > TYPE_SIZE
    }
}
