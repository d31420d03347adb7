//! Reads trait bounds, and the associated types that they give.

use super::generics::Subject;
use super::{Resolution, Syntax, TypeReader, name_of};
use crate::library::LangItem;
use crate::typeck::ty::{Bound, DefId, Kind, Predicate, Ty};
use syn::{GenericArgument, Path, PathArguments, PathSegment, TypeParamBound};

impl TypeReader<'_> {
    /// The trait that the first `len` segments name, as a bound on `subject`.
    pub(crate) fn read_trait(&mut self, subject: &Ty, path: &Path, len: usize) -> Option<Bound> {
        let of = match self.first_segment(path) {
            Resolution::Item(of) => of,
            // A trait that kernels lack has no member that they could call.
            Resolution::Type(ty) if matches!(ty.kind(), Kind::Refused(_)) => {
                let of = self.definitions.lang_item(LangItem::Any);
                return Some(Bound { of, arguments: vec![subject.clone()] });
            }
            _ => return None,
        };
        let segment = path.segments.iter().take(len).next_back()?;
        if !matches!(self.definitions.get(of).syntax, Syntax::Trait { .. }) {
            self.doubt(segment, "trait");
            return None;
        }
        let mut arguments = vec![subject.clone()];
        if let PathArguments::Parenthesized(call) = &segment.arguments {
            arguments.push(Ty::new(
                Kind::Tuple,
                call.inputs.iter().map(|input| self.read(&input.ty)).collect(),
            ));
        }
        Some(Bound { of, arguments: self.read_arguments(of, arguments, &segment.arguments) })
    }

    pub(crate) fn read_bound(
        &mut self,
        subject: &Ty,
        bound: &TypeParamBound,
        predicates: &mut Vec<Predicate>,
    ) {
        let TypeParamBound::Trait(syn::TraitBound { path, .. }) = bound else { return };
        let (Some(bound), Some(last)) =
            (self.read_trait(subject, path, path.segments.len()), path.segments.last())
        else {
            return;
        };
        predicates.push(Predicate::Implements(bound.clone()));
        if self.definitions.get(bound.of).lang_item == Some(LangItem::Any) {
            return;
        }
        let member = |this: &mut Self, name: &str| {
            this.projection(&bound, name, 0).unwrap_or_else(Ty::error)
        };
        match &last.arguments {
            PathArguments::Parenthesized(call) => {
                let output = match &call.output {
                    syn::ReturnType::Default => Ty::unit(),
                    syn::ReturnType::Type(_, ty) => self.read(ty),
                };
                predicates.push(Predicate::Equals(member(self, "Output"), output));
            }
            PathArguments::AngleBracketed(list) => {
                for argument in &list.args {
                    match argument {
                        GenericArgument::AssocType(binding) => {
                            let own = binding.generics.clone();
                            let own =
                                own.map_or(PathArguments::None, PathArguments::AngleBracketed);
                            let projection = member(self, &name_of(&binding.ident));
                            let projection = self.with_own_arguments(projection, &own);
                            predicates.push(Predicate::Equals(projection, self.read(&binding.ty)));
                        }
                        GenericArgument::Constraint(constraint) => {
                            let subject = member(self, &name_of(&constraint.ident));
                            constraint
                                .bounds
                                .iter()
                                .for_each(|bound| self.read_bound(&subject, bound, predicates));
                        }
                        _ => {}
                    }
                }
            }
            PathArguments::None => {}
        }
    }

    /// The associated type of this name in a trait or in its supertraits.
    pub(super) fn projection(&mut self, bound: &Bound, name: &str, depth: u32) -> Option<Ty> {
        const LONGEST_CHAIN: u32 = 16;
        if let Some(member) = self.definitions.member(bound.of, name) {
            return Some(Ty::new(Kind::Projection(member), bound.arguments.clone()));
        }
        let mut supertraits =
            (depth < LONGEST_CHAIN).then(|| Self::new(self.definitions, bound.of))?;
        Some(supertraits.search_bounds(bound.of, 0, name, depth + 1)?.substitute(&bound.arguments))
    }

    /// Adds the arguments of a generic associated type to those of its trait.
    pub(super) fn with_own_arguments(&mut self, projection: Ty, written: &PathArguments) -> Ty {
        let Kind::Projection(member) = projection.kind() else { return projection };
        Ty::new(
            projection.kind(),
            self.read_arguments(member, projection.parts().to_vec(), written),
        )
    }

    /// Looks for an associated type in the bounds that `owner` puts on one parameter.
    fn search_bounds(
        &mut self,
        owner: DefId,
        parameter: u32,
        name: &str,
        depth: u32,
    ) -> Option<Ty> {
        let mut found = None;
        self.definitions.written_bounds(owner, &mut |subject, bound| {
            if let (None, Subject::Parameter(index), TypeParamBound::Trait(syn::TraitBound { path, .. })) = (&found, subject, bound)
                && *index == parameter
                && let Resolution::Item(of) = self.first_segment(path)
                // A bound's own arguments may name this type, so they are read only on a match.
                && self.projection(&Bound { of, arguments: Vec::new() }, name, depth).is_some()
            {
                let bound = self.read_trait(&Ty::leaf(Kind::Parameter(parameter)), path, path.segments.len());
                found = bound.and_then(|bound| self.projection(&bound, name, depth));
            }
        });
        found
    }

    /// `base::member`. `is_self` says that the base is written as `Self`.
    pub(super) fn associated_type(&mut self, base: &Ty, is_self: bool, member: &PathSegment) -> Ty {
        let name = name_of(&member.ident);
        for owner in self.owners() {
            let own_trait = match self.definitions.get(owner).syntax {
                Syntax::Trait { .. } => Some(Bound {
                    of: owner,
                    arguments: self.definitions.generics(owner).identity(),
                }),
                // In `impl<T: Add> Add<&T> for T`, `T::Output` is the bound's and not this impl's.
                Syntax::Impl { .. } if is_self && owner != self.owner => {
                    self.definitions.implemented(owner)
                }
                _ => None,
            };
            let own = own_trait
                .filter(|bound| bound.arguments[0] == *base)
                .and_then(|bound| self.projection(&bound, &name, 0));
            let found = own.or_else(|| match base.kind() {
                Kind::Parameter(index) => self.search_bounds(owner, index, &name, 0),
                _ => None,
            });
            if let Some(found) = found {
                return found;
            }
        }
        // The library's templates may leave the bound out.
        let mut members = self.definitions.trait_members(&name).into_iter();
        match members.rfind(|member| self.definitions.generics(*member).parameters.len() == 1) {
            Some(found) if base.kind() != Kind::Error => {
                Ty::new(Kind::Projection(found), vec![base.clone()])
            }
            _ if base.kind() == Kind::Error => Ty::error(),
            _ => self.doubt(member, "type"),
        }
    }
}
