//! Chooses what makes a type implement a trait.

use super::unmet::Unmet;
use super::{Solver, VariableKind};
use crate::library::Marker;
use crate::limits::{PROOF_DEPTH, PROOF_STEPS};
use crate::problem::Problem;
use crate::typeck::definitions::Syntax;
use crate::typeck::ty::{Bound, DefId, Head, Kind, Predicate, Ty, holds};

#[derive(Clone)]
pub(crate) enum Selection {
    /// A bound of the generic body, or a trait that is taken on trust.
    Assumed,
    Impl(DefId, Vec<Ty>),
    /// An operator on numbers or a call, with its `Output`.
    Builtin(Ty),
    Ambiguous,
    Missing,
}

fn without_variables(ty: &Ty) -> Ty {
    match ty.kind() {
        Kind::Variable(_) => Ty::leaf(Kind::Hole),
        _ => ty.map_parts(without_variables),
    }
}

impl Solver<'_> {
    /// `None` for a type of which nothing is known yet.
    pub(crate) fn head_of(&self, ty: &Ty) -> Option<Head> {
        match self.variable_kind(ty) {
            Some(VariableKind::Any) => None,
            Some(VariableKind::Integer) => Some(Head::Integer),
            Some(VariableKind::Float) => Some(Head::Float),
            None => Some(Head::of(&self.shallow(ty))),
        }
    }

    /// Where only one impl fits, this also infers the bound's types from it.
    pub(crate) fn select(&mut self, bound: &Bound) -> Selection {
        match self.definitions.get(bound.of).has(Marker::Assumed) {
            true => Selection::Assumed,
            false => self.select_seen(bound),
        }
    }

    /// Like [`Self::select`], but it takes no trait on trust.
    pub(crate) fn select_seen(&mut self, bound: &Bound) -> Selection {
        if !self.take_step() {
            return Selection::Missing;
        }
        let subject = self.shallow(&bound.arguments[0]);
        let definition = self.definitions.get(bound.of);
        if subject.kind() == Kind::Error {
            return Selection::Assumed;
        }
        let Some(head) = self.head_of(&subject) else { return Selection::Ambiguous };
        let assumed = self.assumed_for(&subject);
        let bounds = assumed.iter().filter_map(|predicate| match predicate {
            Predicate::Implements(other) if other.of == bound.of => Some(&other.arguments),
            _ => None,
        });
        let fitting: Vec<_> = bounds
            .filter(|other| self.probe(|solver| solver.unify_all(other, &bound.arguments)))
            .collect();
        match fitting[..] {
            [] => {}
            [only, ..] if fitting.iter().all(|other| *other == only) => {
                self.unify_all(only, &bound.arguments);
                return Selection::Assumed;
            }
            _ => return Selection::Ambiguous,
        }
        if let Some(item) = definition.lang_item
            && let Some(builtin) = self.select_builtin(item, &bound.arguments)
        {
            return builtin;
        }
        self.select_impl(bound, head)
    }

    /// Whether the search may go on. One that forks at each impl never gets as far as the limit on
    /// depth. After that has happened once, every search fails.
    fn take_step(&mut self) -> bool {
        if self.steps > PROOF_STEPS {
            return false;
        }
        self.steps = if self.depth > 1 { self.steps + 1 } else { 0 };
        if self.steps > PROOF_STEPS {
            let message = format!(
                "the search for an impl takes more than the {PROOF_STEPS} steps that a kernel \
                 allows; look for an impl whose bounds ask for ever larger types"
            );
            self.definitions.report(Problem::refusal(self.here, message));
        }
        self.steps <= PROOF_STEPS
    }

    /// Whether nothing that is known so far rules a bound out. Changes nothing.
    pub(crate) fn may_hold(&mut self, bound: &Bound) -> bool {
        self.is_possible(|solver| !matches!(solver.select(bound), Selection::Missing))
    }

    fn select_impl(&mut self, bound: &Bound, head: Head) -> Selection {
        let mut fitting = self.definitions.impls_of(bound.of, head).to_vec();
        if fitting.len() > 1 {
            fitting.retain(|block| self.probe(|solver| solver.match_impl(*block, bound).is_some()));
        }
        if fitting.len() > 1 {
            // As for tuples, an impl may ask the same open question again, and so decide nothing.
            let question = bound.map(|ty| without_variables(&self.resolve(ty)));
            if self.open_questions.contains(&question)
                && question.arguments.iter().any(|ty| ty.holds(holds::PENDING))
            {
                return Selection::Ambiguous;
            }
            self.open_questions.push(question);
            fitting.retain(|block| {
                self.is_possible(|solver| solver.match_impl(*block, bound).is_some())
            });
            self.open_questions.pop();
        }
        let is_settled =
            |this: &Self| this.unsolved_in(&Predicate::Implements(bound.clone())).is_empty();
        if fitting.len() > 1 && is_settled(self) && !self.narrow_users_impls(&mut fitting) {
            return Selection::Missing;
        }
        match fitting[..] {
            // One of the library's impls may stand for many, so they can overlap. The first wins.
            [first, ..] if fitting.len() == 1 || is_settled(self) => {
                let (mark, pending) = (self.table.mark(), self.pending.len());
                let arguments = self.match_impl(first, bound);
                if arguments.is_none() {
                    self.table.undo_assignments(mark);
                    self.pending.truncate(pending);
                }
                arguments.map_or(Selection::Missing, |arguments| Selection::Impl(first, arguments))
            }
            [] => Selection::Missing,
            _ => Selection::Ambiguous,
        }
    }

    /// Users' impls never overlap. If several seem to fit, some do so only by a bound that is taken
    /// on trust, as `T: Copy` is. Whether leaving those out settles it.
    fn narrow_users_impls(&self, fitting: &mut Vec<DefId>) -> bool {
        let is_users = |block: &DefId| !self.definitions.get(*block).is_library();
        if fitting.iter().filter(|block| is_users(block)).count() < 2 {
            return true;
        }
        let is_trusted = |predicate: &Predicate| matches!(predicate, Predicate::Implements(bound) if self.definitions.get(bound.of).has(Marker::Assumed));
        fitting.retain(|block| {
            is_users(block) && !self.definitions.predicates(*block).iter().any(is_trusted)
        });
        fitting.len() == 1
    }

    /// Unifies an impl's header with a bound, and requires what the impl asks.
    fn match_impl(&mut self, block: DefId, bound: &Bound) -> Option<Vec<Ty>> {
        let arguments = self.fresh_arguments(block);
        let header = self.definitions.implemented(block)?;
        for (written, actual) in header.arguments.iter().zip(&bound.arguments) {
            let written = self.normalize(&written.substitute(&arguments));
            self.unify(&written, actual).then_some(())?;
        }
        let is_object = |ty: &Ty| matches!(self.shallow(ty).kind(), Kind::Dynamic(_));
        let mut objects = (0..arguments.len()).filter(|index| is_object(&arguments[*index]));
        objects.all(|index| self.definitions.may_be_unsized(block, index)).then_some(())?;
        self.require_predicates(block, &arguments);
        Some(arguments)
    }

    /// The assumptions, and the bounds of a `dyn` or those that a trait declares for its type.
    pub(crate) fn assumed_for(&self, subject: &Ty) -> Vec<Predicate> {
        let mut assumed = self.assumptions.clone();
        if let Kind::Projection(member) = subject.kind() {
            for predicate in self.definitions.promises(member).iter() {
                self.definitions.elaborate(predicate.substitute(subject.parts()), &mut assumed);
            }
        }
        for predicate in self.definitions.object_predicates(subject, subject) {
            self.definitions.elaborate(predicate, &mut assumed);
        }
        assumed
    }

    /// What a projection stands for, or `None` if it is too early to tell.
    pub(super) fn project(&mut self, projection: &Ty) -> Option<Ty> {
        let Kind::Projection(id) = projection.kind() else { return Some(Ty::error()) };
        let inherited = self.definitions.generics(id).inherited;
        let (of_trait, own) = projection.parts().split_at_checked(inherited)?;
        let member = self.definitions.get(id);
        let bound = Bound { of: member.parent?, arguments: of_trait.to_vec() };
        if self.depth > PROOF_DEPTH {
            self.fail(Unmet::TooDeep);
            return Some(Ty::error());
        }
        match self.select(&bound) {
            Selection::Ambiguous => None,
            Selection::Missing => {
                self.fail(Unmet::AssociatedType(bound));
                Some(Ty::error())
            }
            Selection::Builtin(output) => Some(output),
            Selection::Assumed => {
                let projection = self.resolve(projection);
                let subject = projection.argument(0);
                let value =
                    self.assumed_for(&subject).into_iter().find_map(|predicate| match predicate {
                        Predicate::Equals(other, value) if other == projection => Some(value),
                        _ => None,
                    });
                match value {
                    _ if subject.kind() == Kind::Error => Some(subject),
                    Some(value) if value != projection => Some(self.normalize_deeper(&value)),
                    _ => Some(projection),
                }
            }
            Selection::Impl(block, mut arguments) => {
                arguments.extend_from_slice(own);
                let is_method = matches!(member.syntax, Syntax::Function { .. });
                let value = match self.definitions.member(block, &member.name) {
                    Some(own) if is_method => {
                        self.definitions.function_type(own).output.substitute(&arguments)
                    }
                    Some(own) => self.definitions.type_of(own).substitute(&arguments),
                    None if is_method => Ty::new(Kind::Opaque(id), projection.parts().to_vec()),
                    None => Ty::error(),
                };
                Some(self.normalize_deeper(&value))
            }
        }
    }

    fn normalize_deeper(&mut self, ty: &Ty) -> Ty {
        self.depth += 1;
        let ty = self.normalize(ty);
        self.depth -= 1;
        ty
    }
}
