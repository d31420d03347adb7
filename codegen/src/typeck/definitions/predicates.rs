//! What an item asks of its generic arguments, and what its body may assume of them.

use super::generics::Subject;
use super::{Definition, Definitions, Syntax, TypeReader};
use crate::typeck::ty::{Bound, DefId, Kind, Predicate, Ty};
use std::rc::Rc;
use syn::TypeImplTrait;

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

    /// The `impl Trait` that a trait's method returns. Each impl gives it a type of its own, so it
    /// is a projection, with the method in place of an associated type.
    pub(super) fn opaque_of_trait<'d>(&self, method: &'d Definition) -> Option<&'d TypeImplTrait> {
        let Syntax::Function { signature, .. } = &method.syntax else { return None };
        let syn::ReturnType::Type(_, output) = &signature.output else { return None };
        let syn::Type::ImplTrait(opaque) = &**output else { return None };
        matches!(self.get(method.parent?).syntax, Syntax::Trait { .. }).then_some(opaque)
    }

    /// What a trait promises of the projection of its `member`.
    pub(crate) fn promises(&self, member: DefId) -> Rc<[Predicate]> {
        let definition = self.get(member);
        let Some(opaque) = self.opaque_of_trait(&definition) else {
            return self.predicates(member);
        };
        let subject = Ty::new(Kind::Projection(member), self.generics(member).identity());
        let (mut reader, mut predicates) = (TypeReader::new(self, member), Vec::new());
        opaque.bounds.iter().for_each(|bound| reader.read_bound(&subject, bound, &mut predicates));
        predicates.into()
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
