//! Finds the member that `value.name(..)` or `Type::name` means, in rustc's order.

use super::Inference;
use super::autoderef::MOST_DEREFS;
use crate::library::{LangItem, Marker};
use crate::problem::{Problem, missing_impl};
use crate::typeck::definitions::{Syntax, name_of};
use crate::typeck::solve::{Selection, Solver};
use crate::typeck::ty::{Bound, DefId, Head, Kind, Mutability, Predicate, Ty};
use crate::typeck::typed::Expr;
use proc_macro2::Ident;
use syn::PathArguments;

/// Methods of the standard library that need what kernels do not have, and what to write instead.
const REFUSED: &[(&[&str], &str)] = &[
    (
        &["to_vec", "concat", "join", "repeat"],
        "it needs the heap; fill an array, as with `array::from_fn`, or an `arrayvec::ArrayVec`",
    ),
    (
        &["to_string", "to_owned", "to_lowercase", "to_uppercase", "replace", "replacen"],
        "it needs the heap; keep the `&str`, or fill an `arrayvec::ArrayString`",
    ),
    (
        &["as_ptr", "as_mut_ptr", "as_ptr_range", "as_mut_ptr_range", "align_to", "align_to_mut"],
        "kernels have no raw pointers; index the slice",
    ),
];

impl Inference<'_> {
    pub(super) fn method_call(
        &mut self,
        syntax: &syn::ExprMethodCall,
        expected: Option<&Ty>,
    ) -> Expr {
        let receiver = self.expression(&syntax.receiver, None);
        let written =
            syntax.turbofish.clone().map_or(PathArguments::None, PathArguments::AngleBracketed);
        let ty = receiver.ty.clone();
        let (callee, receiver) = match self.find_method(receiver, &syntax.method) {
            Some((member, subject, receiver)) => {
                (self.member(member, &subject, &syntax.method, &written), Some(receiver))
            }
            None => (self.missing_member(&ty, &syntax.method), None),
        };
        self.finish_call(callee, receiver, &syntax.args, expected)
    }

    /// The method, its `Self`, and the receiver as that method takes it.
    fn find_method(&mut self, mut receiver: Expr, name: &Ident) -> Option<(DefId, Ty, Expr)> {
        self.solver.solve();
        let from_traits = self.methods_in_scope(&receiver.ty, name);
        for _ in 0..MOST_DEREFS {
            let ty = self.solver.shallow(&receiver.ty);
            let borrows = [None, Some(Mutability::Shared), Some(Mutability::Mutable)];
            // Nothing takes by value what has no size.
            let is_unsized = ty.is_unsized() || matches!(ty.kind(), Kind::Dynamic(_));
            for borrow in borrows.into_iter().skip(usize::from(is_unsized)) {
                let adjusted = borrow
                    .map_or_else(|| ty.clone(), |mutability| Ty::reference(mutability, ty.clone()));
                let Some((member, subject)) = self.method_taking(&adjusted, name, &from_traits)
                else {
                    continue;
                };
                if borrow.is_some() && self.may_skip_unseen_clone(member, &ty) {
                    let referent = self.describe(&ty.referent());
                    self.doubt(receiver.span, missing_impl(LangItem::Clone.name(), &referent));
                }
                // `any`, `find` and the like take `&mut self` in `core`. The library takes `self`,
                // so that an iterator which nobody can see afterwards runs as a counted loop.
                if self.definitions.get(member).has(Marker::Resumable)
                    && receiver.is_place()
                    && !ty.is_reference()
                {
                    let receiver = Self::borrow(Mutability::Mutable, receiver);
                    return Some((member, receiver.ty.clone(), receiver));
                }
                return Some((
                    member,
                    subject,
                    if let Some(mutability) = borrow {
                        Self::borrow(mutability, receiver)
                    } else {
                        receiver
                    },
                ));
            }
            receiver = match ty.kind() {
                Kind::Array => self.as_slice(receiver),
                _ => self.deref_target(&ty).map(|target| self.deref_to(receiver, target))?,
            };
        }
        None
    }

    /// Whether a method takes this type, or a reference to it.
    pub(super) fn has_method(&mut self, ty: &Ty, name: &Ident, from_traits: &[DefId]) -> bool {
        let ty = self.solver.shallow(ty);
        let borrowed =
            [Mutability::Shared, Mutability::Mutable].map(|it| Ty::reference(it, ty.clone()));
        borrowed.iter().chain([&ty]).any(|ty| self.method_taking(ty, name, from_traits).is_some())
    }

    /// Whether `member` clones a reference only because kernels see no `Clone` for its referent.
    /// Rust would clone the referent if there is one anywhere.
    fn may_skip_unseen_clone(&self, member: DefId, subject: &Ty) -> bool {
        let item = |id| self.definitions.get(id).lang_item;
        let is_clone = self.definitions.get(member).parent.and_then(item) == Some(LangItem::Clone);
        is_clone
            && !self.definitions.items.is_complete()
            && subject.is_reference()
            && match self.solver.shallow(&subject.referent()).kind() {
                // All of a parameter's bounds are in sight, and the others are never `Clone`.
                Kind::Parameter(_)
                | Kind::Projection(_)
                | Kind::Slice
                | Kind::Dynamic(_)
                | Kind::Str
                | Kind::Reference(_)
                | Kind::Error => false,
                Kind::Adt(id) => item(id) != Some(LangItem::Atomic),
                _ => true,
            }
    }

    /// The method whose `self` has exactly this type, and its `Self`.
    fn method_taking(
        &mut self,
        receiver: &Ty,
        name: &Ident,
        from_traits: &[DefId],
    ) -> Option<(DefId, Ty)> {
        let referent = receiver.is_reference().then(|| self.solver.shallow(&receiver.referent()));
        let subjects = [
            Some((receiver.clone(), None)),
            referent.map(|referent| (referent, Some(receiver.kind()))),
        ];
        for is_inherent in [true, false] {
            for (subject, taken_as) in subjects.iter().flatten() {
                let candidates = if is_inherent {
                    self.inherent_members(subject, name)
                } else {
                    from_traits.to_vec()
                };
                for member in candidates {
                    if self.receiver_of(member) == Some(*taken_as)
                        && self.applies_to(member, subject)
                    {
                        return Some((member, subject.clone()));
                    }
                }
            }
        }
        None
    }

    /// For a method: `None` if it takes `self`, else the kind of reference that it takes.
    fn receiver_of(&self, member: DefId) -> Option<Option<Kind>> {
        let Syntax::Function { signature, .. } = &self.definitions.get(member).syntax else {
            return None;
        };
        Some(match &signature.receiver()?.kind {
            syn::ReceiverKind::Reference(_, _, keyword) => {
                Some(Kind::Reference(Mutability::of(*keyword)))
            }
            syn::ReceiverKind::Typed(..) => self
                .definitions
                .function_type(member)
                .inputs
                .first()
                .filter(|ty| ty.is_reference())
                .map(Ty::kind),
            _ => None,
        })
    }

    /// `Type::name`.
    pub(super) fn find_associated(&mut self, subject: &Ty, name: &Ident) -> Option<DefId> {
        let candidates =
            self.inherent_members(subject, name).into_iter().chain(self.trait_members(name));
        candidates.collect::<Vec<_>>().into_iter().find(|member| self.applies_to(*member, subject))
    }

    /// Of the type's own impls, and of the traits that a generic parameter or a `dyn` is bound by.
    fn inherent_members(&self, subject: &Ty, written: &Ident) -> Vec<DefId> {
        let name = &name_of(written);
        let mut members = match self.solver.head_of(subject) {
            Some(
                head @ Head::Known(
                    kind @ (Kind::Parameter(_) | Kind::Projection(_) | Kind::Dynamic(_)),
                    _,
                ),
            ) => {
                let member = |predicate: Predicate| match predicate {
                    Predicate::Implements(bound) if bound.arguments[0] == *subject => {
                        self.definitions.member(bound.of, name)
                    }
                    _ => None,
                };
                let own = matches!(kind, Kind::Dynamic(_))
                    .then(|| self.definitions.inherent_members(name, head));
                let bound = self.solver.assumed_for(subject).into_iter().filter_map(member);
                own.into_iter().flatten().chain(bound).collect()
            }
            // rustc looks only in traits while a literal's type is open.
            Some(
                Head::Known(Kind::Reference(_) | Kind::Error, _) | Head::Integer | Head::Float,
            )
            | None => Vec::new(),
            Some(_) if self.lacks_without_std(subject, written) => Vec::new(),
            Some(head) => self.definitions.inherent_members(name, head),
        };
        members.retain(|member| self.can_see(*member));
        members
    }

    pub(super) fn applies_to(&mut self, member: DefId, subject: &Ty) -> bool {
        let is_known = self.solver.head_of(subject).is_some() && subject.kind() != Kind::Error;
        let definition = self.definitions.get(member);
        if let (Some(LangItem::FormatMethod(_)), Some(of)) =
            (definition.lang_item, definition.parent)
        {
            let bound = Bound { of, arguments: vec![subject.clone()] };
            let is_seen =
                |solver: &mut Solver| !matches!(solver.select_seen(&bound), Selection::Missing);
            return is_known && self.solver.is_possible(is_seen);
        }
        is_known
            && self.solver.is_possible(|solver| owner_arguments(solver, member, subject).is_some())
    }

    /// A function or a constant of an impl or a trait, for the `Self` type `subject`.
    pub(super) fn member(
        &mut self,
        member: DefId,
        subject: &Ty,
        name: &Ident,
        written: &PathArguments,
    ) -> Expr {
        if self.may_be_out_of_reach(member, subject, name) {
            let message = format!(
                "a kernel cannot tell whether this is the type's private `{name}` or the trait's; \
                 rename one, or write `Trait::{name}`"
            );
            return self.refuse(name, message);
        }
        self.solver.here = name.span();
        let Some(inherited) = owner_arguments(&mut self.solver, member, subject) else {
            return self.internal_error(
                name.span(),
                "a member does not fit the type that it was found for",
            );
        };
        self.value_item(member, inherited, name.span(), written)
    }

    pub(super) fn missing_member(&mut self, ty: &Ty, name: &Ident) -> Expr {
        let subject = self.solver.resolve(ty).peeled();
        let is_users =
            matches!(subject.kind(), Kind::Adt(id) if !self.definitions.get(id).is_library());
        let refused = REFUSED.iter().find(|(names, _)| names.iter().any(|refused| name == refused));
        if let Some((_, instead)) = refused.filter(|_| !is_users && subject.kind() != Kind::Error) {
            self.reader.problems.push(Problem::refusal(
                name.span(),
                format!("`{name}` is not available in kernels: {instead}"),
            ));
            return Self::error(name.span());
        }
        let is_complete = self.definitions.items.is_complete();
        self.doubt_about(&subject, name.span(), |ty| match (is_users, is_complete) {
            (true, true) => format!("kernels find no `{name}` of `{ty}`; if a procedural macro makes it, write it out"),
            (false, true) => format!("`{name}` of `{ty}` is not available in kernels; write a function that does the same"),
            (true, false) => format!("kernels cannot see `{name}` of `{ty}`; put the type and its `impl` in a `#[gpu] mod`"),
            (false, false) => format!(
                "`{name}` of `{ty}` is not available in kernels; write it as a `#[gpu]` function, or if it \
                 is from a marked trait, name that trait with a `use` inside the function"
            ),
        })
    }
}

/// The generic arguments of a member's impl or trait, whose bounds now have to hold.
fn owner_arguments(solver: &mut Solver, member: DefId, subject: &Ty) -> Option<Vec<Ty>> {
    let owner = solver.definitions.get(member).parent?;
    let arguments = solver.fresh_arguments(owner);
    if let Syntax::Trait { .. } = solver.definitions.get(owner).syntax {
        solver.unify(&arguments[0], subject).then_some(())?;
        solver.require(&Predicate::Implements(Bound { of: owner, arguments: arguments.clone() }));
    } else {
        let own = solver.normalize(&solver.definitions.type_of(owner).substitute(&arguments));
        solver.unify(&own, subject).then_some(())?;
        solver.require_predicates(owner, &arguments);
    }
    Some(arguments)
}
