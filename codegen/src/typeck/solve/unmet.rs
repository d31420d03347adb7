//! Decides which false predicates are errors.
//!
//! rustc has proved every bound, so one that fails here has an impl that kernels cannot see. That
//! alone does no harm: a function may ask for `T: Clone` and never clone, and lowering reports an
//! impl that it needs. It does harm where the impl would have decided a type.

use super::Solver;
use crate::library::LangItem;
use crate::limits::PROOF_DEPTH;
use crate::problem::{Problem, bug, missing_impl};
use crate::typeck::ty::{Bound, Kind, Predicate, Ty};

pub(super) enum Unmet {
    Impl(Bound),
    /// The impl that would define it is missing.
    AssociatedType(Bound),
    /// An associated type is not what a bound says.
    Mismatch {
        found: Ty,
        required: Ty,
    },
    TooDeep,
}

impl Solver<'_> {
    pub(super) fn fail(&mut self, unmet: Unmet) {
        self.unmet.push((unmet, self.here));
    }

    fn describe(&self, ty: &Ty) -> String {
        self.definitions.describe(&self.resolve(ty))
    }

    fn missing(&self, bound: &Bound) -> String {
        let all = self.resolve(&Ty::new(Kind::Tuple, bound.arguments.clone()));
        self.definitions.reason_inside(&all).unwrap_or_else(|| {
            missing_impl(&self.definitions.get(bound.of).name, &self.describe(&bound.arguments[0]))
        })
    }

    /// A type that is about to get its default, although a missing impl might have decided it.
    pub(super) fn guessed_type(&self) -> Option<Problem> {
        self.unmet.iter().find_map(|(unmet, span)| {
            let Unmet::Impl(bound) = unmet else { return None };
            // A derived impl is for all generic arguments, and so decides none of them.
            let is_derivable =
                self.definitions.get(bound.of).lang_item.is_some_and(LangItem::is_derivable);
            let is_open = !self.unsolved_in(&Predicate::Implements(bound.clone())).is_empty();
            (is_open && !is_derivable).then(|| Problem::doubt(*span, self.missing(bound)))
        })
    }

    /// A template may name a missing associated type in a branch that its arguments rule out.
    pub(super) fn wrong_type(&self, is_template: bool) -> Option<Problem> {
        let wrong = self.unmet.iter().find_map(|(unmet, span)| {
            let message = match unmet {
                Unmet::AssociatedType(bound) if !is_template => self.missing(bound),
                Unmet::Impl(_) | Unmet::AssociatedType(_) => return None,
                Unmet::Mismatch { found, required } => format!(
                    "a bound needs `{}` here, but a kernel finds `{}`; if rustc accepts this, \
                     twinkernel has a bug, so please report it",
                    self.describe(required),
                    self.describe(found),
                ),
                Unmet::TooDeep => format!("the proof of a bound nests deeper than the {PROOF_DEPTH} impls that a kernel allows"),
            };
            Some(Problem::doubt(*span, message))
        });
        let undecided = self.pending.first().filter(|_| self.unmet.is_empty());
        wrong.or_else(|| Some(Problem::doubt(undecided?.span, bug("a bound is left undecided"))))
    }
}
