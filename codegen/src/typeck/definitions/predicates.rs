//! What an item asks of its generic arguments, and what its body may assume of them.

use super::generics::Subject;
use super::{Definitions, Syntax, TypeReader};
use crate::typeck::ty::{Bound, DefId, Kind, Predicate, Ty};
use std::rc::Rc;

impl Definitions {
    /// What `id` itself asks of its parameters. For a trait, that includes its supertraits.
    pub(crate) fn predicates(&self, id: DefId) -> Rc<[Predicate]> {
        let definition = self.get(id);
        if let Some(known) = definition.resolved.predicates.get() {
            return known.clone();
        }
        let mut predicates = Vec::new();
        TypeReader::reporting(self, id, |reader| {
            self.written_bounds(id, &mut |subject, bound| {
                let subject = match subject {
                    Subject::Parameter(index) => Ty::leaf(Kind::Parameter(*index)),
                    Subject::Written(ty) => reader.read(ty),
                };
                reader.read_bound(&subject, bound, &mut predicates);
            });
            if let Syntax::Type { bounds, .. } = &definition.syntax {
                let subject = Ty::new(Kind::Projection(id), self.generics(id).identity());
                bounds.iter().for_each(|bound| reader.read_bound(&subject, bound, &mut predicates));
            }
        });
        definition.resolved.predicates.get_or_init(|| predicates.into()).clone()
    }

    /// What holds inside the body of `id`.
    pub(crate) fn assumptions(&self, id: DefId) -> Vec<Predicate> {
        let mut found = Vec::new();
        for owner in std::iter::successors(Some(id), |id| self.get(*id).parent) {
            match self.get(owner).syntax {
                Syntax::Trait { .. } => {
                    let own = Bound { of: owner, arguments: self.generics(owner).identity() };
                    self.elaborate(Predicate::Implements(own), &mut found);
                }
                Syntax::Type { .. } | Syntax::Constant { .. } => {}
                _ => self
                    .predicates(owner)
                    .iter()
                    .for_each(|predicate| self.elaborate(predicate.clone(), &mut found)),
            }
        }
        found
    }

    /// Adds a predicate, and all that follows from it through supertraits.
    pub(crate) fn elaborate(&self, predicate: Predicate, found: &mut Vec<Predicate>) {
        const ENOUGH: usize = 256;
        if found.contains(&predicate) || found.len() > ENOUGH {
            return;
        }
        found.push(predicate.clone());
        if let Predicate::Implements(bound) = predicate {
            for implied in self.predicates(bound.of).iter() {
                self.elaborate(implied.substitute(&bound.arguments), found);
            }
        }
    }
}
