//! Unification and trait solving.
//!
//! rustc has the last word on whether a program is valid, so this only has to find, for a valid
//! one, the types and impls that rustc finds.

mod builtin;
mod select;
mod table;

pub(crate) use builtin::OPERATOR_TRAITS;
pub(crate) use select::Selection;
pub(crate) use table::Sort;

use crate::limits::TYPE_SIZE;
use crate::typeck::definitions::Definitions;
use crate::typeck::ty::{Bound, DefId, Kind, Predicate, Ty, holds};
use table::Table;
use twinkernel_ir::Scalar;

/// Proofs nest no deeper than this in a valid program.
const DEEPEST_PROOF: u32 = 64;

pub(crate) struct Solver<'a> {
    pub(crate) definitions: &'a Definitions,
    /// The bounds of the generic body that is being inferred.
    assumptions: Vec<Predicate>,
    table: Table,
    pending: Vec<Pending>,
    depth: u32,
}

struct Pending {
    predicate: Predicate,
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
            depth: 0,
        };
        for index in 0..solver.assumptions.len() {
            solver.assumptions[index] =
                solver.normalize_predicate(&solver.assumptions[index].clone());
        }
        solver
    }

    pub(crate) fn fresh_arguments(&mut self, id: DefId) -> Vec<Ty> {
        (0..self.definitions.generics(id).parameters.len()).map(|_| self.fresh(Sort::Any)).collect()
    }

    /// Replaces holes by variables, and projections and opaque types by what they stand for.
    pub(crate) fn normalize(&mut self, ty: &Ty) -> Ty {
        if !ty.holds(holds::PENDING) {
            return ty.clone();
        }
        let ty = ty.map_parts(|part| self.normalize(part));
        match ty.kind() {
            Kind::Hole => self.fresh(Sort::Any),
            Kind::Opaque(function) => {
                let revealed = self.definitions.bodies.reveal(self.definitions, function);
                self.normalize(&revealed.substitute(ty.parts()))
            }
            Kind::Projection(_) => self.project(&ty).unwrap_or_else(|| {
                let value = self.fresh(Sort::Any);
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
        self.pending.push(Pending { predicate, depth: self.depth, waits_for: None });
    }

    /// Draws all conclusions that the pending predicates allow.
    pub(crate) fn solve(&mut self) {
        self.solve_from(0);
    }

    /// Whether none of the predicates from position `first` on turned out false.
    fn solve_from(&mut self, first: usize) -> bool {
        let (mut all_hold, outer_depth) = (true, self.depth);
        loop {
            let mut made_progress = false;
            for mut pending in self.pending.split_off(first) {
                let is_stuck = pending
                    .waits_for
                    .as_ref()
                    .is_some_and(|variables| !self.table.any_solved(variables));
                if !is_stuck {
                    self.depth = pending.depth + 1;
                    if let Some(holds) = self.decide(&pending.predicate) {
                        (made_progress, all_hold) = (true, all_hold && holds);
                        continue;
                    }
                    pending.waits_for = Some(self.unsolved_in(&pending.predicate));
                }
                self.pending.push(pending);
            }
            if !made_progress {
                self.depth = outer_depth;
                return all_hold;
            }
        }
    }

    /// Whether a predicate holds, or `None` if it is too early to tell.
    fn decide(&mut self, predicate: &Predicate) -> Option<bool> {
        match predicate {
            _ if self.depth > DEEPEST_PROOF => Some(false),
            Predicate::Implements(bound) => match self.select(bound) {
                Selection::Ambiguous => None,
                found => Some(!matches!(found, Selection::Missing)),
            },
            Predicate::Equals(projection, value) => {
                let found = self.project(projection)?;
                Some(self.unify(&found, value) && found.kind() != Kind::Error)
            }
        }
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
        let (mark, pending) = (self.table.mark(), self.pending.len());
        let result = attempt(self);
        self.table.undo(mark);
        self.pending.truncate(pending);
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
            (self.definitions.builtin_member("Fn", "Output"), self.resolve(callee));
        let mut predicates =
            self.pending.iter().map(|pending| &pending.predicate).chain(&self.assumptions);
        predicates.find_map(|predicate| match predicate {
            Predicate::Equals(call, value)
                if call.kind() == Kind::Projection(output)
                    && self.resolve(&call.part(0)) == callee =>
            {
                Some((call.part(1), value.clone()))
            }
            _ => None,
        })
    }

    /// Ends inference: literals that nothing constrains become `i32` and `f64`.
    pub(crate) fn apply_defaults(&mut self) {
        self.solve();
        for sorts in [&[Sort::Integer, Sort::Float][..], &[Sort::Any]] {
            for (variable, sort) in self.table.unsolved() {
                if sorts.contains(&sort) {
                    let default = match sort {
                        Sort::Integer => Ty::scalar(Scalar::I32),
                        Sort::Float => Ty::scalar(Scalar::F64),
                        Sort::Any => Ty::unit(),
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
    pub(crate) fn concrete(definitions: &'a Definitions, ty: &Ty) -> Ty {
        if !ty.holds(holds::PENDING) {
            return ty.clone();
        }
        let mut solver = Self::new(definitions, Vec::new());
        let ty = solver.normalize(ty);
        solver.solve();
        solver.resolve(&ty)
    }

    /// The impl for a bound without parameters.
    pub(crate) fn implementation(definitions: &'a Definitions, bound: &Bound) -> Selection {
        let mut solver = Self::new(definitions, Vec::new());
        match solver.select(bound) {
            Selection::Impl(..) if !solver.solve_from(0) => Selection::Missing,
            Selection::Impl(block, arguments) => {
                Selection::Impl(block, arguments.iter().map(|ty| solver.resolve(ty)).collect())
            }
            other => other,
        }
    }

    fn is_too_large(ty: &Ty) -> bool {
        ty.size() > TYPE_SIZE
    }
}
