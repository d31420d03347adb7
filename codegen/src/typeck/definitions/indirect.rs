//! The types `fn(..)` and `dyn Trait`.

use super::generics::Subject;
use super::{Definitions, Syntax, TypeReader};
use crate::library::Marker;
use crate::typeck::ty::{Bound, DefId, Kind, Predicate, Ty};

impl TypeReader<'_> {
    pub(super) fn read_function_pointer(&mut self, written: &syn::TypeFnPtr) -> Ty {
        let inputs = written.inputs.iter().map(|input| self.read(&input.ty)).collect();
        let output = match &written.output {
            syn::ReturnType::Default => Ty::unit(),
            syn::ReturnType::Type(_, ty) => self.read(ty),
        };
        Ty::new(Kind::FunctionPointer, vec![Ty::new(Kind::Tuple, inputs), output])
    }

    pub(super) fn read_trait_object(&mut self, written: &syn::TypeTraitObject) -> Ty {
        let (mut predicates, mut traits, mut bindings) = (Vec::new(), Vec::new(), Vec::new());
        written.bounds.iter().for_each(|it| self.read_bound(&Ty::unit(), it, &mut predicates));
        for predicate in predicates {
            match predicate {
                Predicate::Implements(bound) => traits.push(bound),
                Predicate::Equals(projection, value) => match projection.kind() {
                    Kind::Projection(member) => bindings.push((member, value)),
                    _ => return Ty::error(),
                },
            }
        }
        // All but one are such as `Send`, which mean nothing here.
        let has_meaning = |bound: &Bound| {
            let definition = self.definitions.get(bound.of);
            !definition.has(Marker::Assumed)
                || matches!(&definition.syntax, Syntax::Trait { supertraits } if !supertraits.is_empty())
        };
        let Some(mut bound) = traits.into_iter().max_by_key(has_meaning) else {
            return Ty::error();
        };
        bindings.sort_by_key(|(member, _)| member.0);
        let bindings = bindings.into_iter().map(|(id, ty)| Ty::new(Kind::Binding(id), vec![ty]));
        Ty::new(Kind::Dynamic(bound.of), bound.arguments.drain(1..).chain(bindings).collect())
    }
}

impl Definitions {
    /// What the type `object`, a `dyn`, says of `subject`: its trait, and its associated types.
    pub(crate) fn object_predicates(&self, object: &Ty, subject: &Ty) -> Vec<Predicate> {
        let Kind::Dynamic(of) = object.kind() else { return Vec::new() };
        let own = object.parts().iter().filter(|part| !matches!(part.kind(), Kind::Binding(_)));
        let arguments = std::iter::once(subject).chain(own).cloned().collect();
        let (bound, mut implied) = (Predicate::Implements(Bound { of, arguments }), Vec::new());
        self.elaborate(bound.clone(), &mut implied);
        let equality = |binding: &Ty| {
            let Kind::Binding(member) = binding.kind() else { return None };
            let arguments = implied.iter().find_map(|predicate| match predicate {
                Predicate::Implements(it) if Some(it.of) == self.get(member).parent => {
                    Some(it.arguments.clone())
                }
                _ => None,
            });
            let projection = Ty::new(Kind::Projection(member), arguments?);
            Some(Predicate::Equals(projection, binding.parts().first()?.clone()))
        };
        std::iter::once(bound).chain(object.parts().iter().filter_map(equality)).collect()
    }

    /// Whether a generic parameter of `id` can be a `dyn`. The library writes no `?Sized`.
    pub(crate) fn may_be_unsized(&self, id: DefId, parameter: usize) -> bool {
        let mut found = self.get(id).is_library();
        self.written_bounds(id, &mut |subject, bound| {
            found |= matches!(subject, Subject::Parameter(index) if *index as usize == parameter)
                && matches!(bound, syn::TypeParamBound::Trait(it) if it.maybe.is_some());
        });
        found
    }
}
