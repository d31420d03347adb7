//! Which traits, members and fields the code that is being inferred can see.

use super::Inference;
use crate::library::{LangItem, Marker, known};
use crate::typeck::definitions::{Origin, Syntax, name_of};
use crate::typeck::ty::{DefId, Kind, Ty};
use proc_macro2::Ident;

/// The methods that floats have in `std` and lack in `core`.
#[rustfmt::skip]
const NEED_STD: &[&str] = &[
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "ceil", "cos", "cosh",
    "div_euclid", "exp", "exp2", "exp_m1", "floor", "fract", "hypot", "ln", "ln_1p", "log", "log10",
    "log2", "mul_add", "powf", "powi", "rem_euclid", "round", "round_ties_even", "sin", "sin_cos",
    "sinh", "sqrt", "tan", "tanh", "trunc",
];

impl Inference<'_> {
    /// The members of this name in the traits that are in scope, or may be.
    pub(super) fn trait_members(&self, name: &Ident) -> Vec<DefId> {
        let (definitions, text) = (self.definitions, name_of(name));
        let mut members = definitions.trait_members(&text);
        if let Some(users) = definitions.items.traits_in_scope(name) {
            let own = self.own_trait();
            members.retain(|member| {
                definitions.get(*member).parent.is_none_or(|of| {
                    let of_name = &definitions.get(of).name;
                    let needs_use = !known::PRELUDE.contains(&of_name.as_str())
                        && known::is_public_in_library(of_name);
                    !needs_use
                        || own == Some(of)
                        || definitions.items.imports(of_name, name) == Some(true)
                })
            });
            let users = users.into_iter().filter_map(|id| definitions.linked(id));
            let users = users.chain(own.filter(|own| !definitions.get(*own).is_library()));
            members.splice(..0, users.filter_map(|of| definitions.member(of, &text)));
        } else {
            // Of the traits with a `fmt`, only the impl's own is sure to be in scope.
            members.retain(|member| {
                let member = definitions.get(*member);
                !matches!(member.lang_item, Some(LangItem::FormatMethod(_)))
                    || member.parent == self.own_trait()
            });
        }
        members.retain(|member| self.can_see(*member));
        members
    }

    /// A trait is in scope inside itself and its impls.
    fn own_trait(&self) -> Option<DefId> {
        let outermost =
            std::iter::successors(Some(self.owner), |id| self.definitions.get(*id).parent)
                .last()?;
        match self.definitions.get(outermost).syntax {
            Syntax::Trait { .. } => Some(outermost),
            _ => Some(self.definitions.implemented(outermost)?.of),
        }
    }

    /// A trait that may not apply is taken to do so only if nothing else gives this method.
    pub(super) fn methods_in_scope(&mut self, receiver: &Ty, name: &Ident) -> Vec<DefId> {
        let all = self.trait_members(name);
        let certain: Vec<_> =
            all.iter().copied().filter(|id| !self.may_not_apply(*id, name)).collect();
        let has_method = |this: &mut Self, ty: &Ty| this.has_method(ty, name, &certain);
        let is_settled = certain.len() == all.len()
            || has_method(self, receiver)
            || self.any_deref_target(receiver, has_method);
        if is_settled { certain } else { all }
    }

    fn may_not_apply(&self, member: DefId, name: &Ident) -> bool {
        let (Some(of), items) = (self.definitions.get(member).parent, &self.definitions.items)
        else {
            return false;
        };
        let of = self.definitions.get(of);
        match of.origin {
            Origin::User { id, .. } => items.is_conditional(id),
            Origin::Library => of.has(Marker::Imported) && items.imports(&of.name, name).is_none(),
        }
    }

    /// Whether a trait gives this method of a float, as in a crate that is compiled without `std`.
    pub(super) fn lacks_without_std(&self, subject: &Ty, name: &Ident) -> bool {
        let (Origin::User { home, .. }, items) = (self.origin, &self.definitions.items) else {
            return false;
        };
        subject.as_primitive().is_some_and(|primitive| primitive.is_float())
            && NEED_STD.iter().any(|method| name == method)
            && items.traits_in_scope(name).is_some_and(|traits| !traits.is_empty())
            && !items.has_std(home)
    }

    pub(super) fn can_see(&self, member: DefId) -> bool {
        let member = self.definitions.get(member);
        match (self.origin, member.origin) {
            (Origin::Library, origin) => origin == Origin::Library,
            (Origin::User { .. }, Origin::Library) => member.is_public(),
            (Origin::User { .. }, origin) => {
                self.reaches(member.visibility.as_ref(), origin) != Some(false)
            }
        }
    }

    /// `None` if that depends on modules that are not known.
    fn reaches(&self, visibility: Option<&syn::Visibility>, origin: Origin) -> Option<bool> {
        match (visibility, origin, self.origin) {
            (Some(visibility), Origin::User { home, .. }, Origin::User { home: from, .. }) => {
                self.definitions.items.can_see(visibility, home, from)
            }
            _ => Some(true),
        }
    }

    pub(super) fn sees_field(&self, ty: &Ty, index: u32) -> Option<bool> {
        let Kind::Adt(id) = ty.kind() else { return Some(true) };
        let definition = self.definitions.get(id);
        let mut fields = definition.variants().iter().flat_map(|only| &only.fields);
        self.reaches(fields.nth(index as usize).map(|field| &field.vis), definition.origin)
    }

    /// Whether a private member may be out of reach, and would then give way to a trait's.
    pub(super) fn may_be_out_of_reach(
        &mut self,
        member: DefId,
        subject: &Ty,
        name: &Ident,
    ) -> bool {
        let definition = self.definitions.get(member);
        if self.reaches(definition.visibility.as_ref(), definition.origin).is_some() {
            return false;
        }
        let rivals = self.trait_members(name);
        rivals.iter().any(|rival| self.applies_to(*rival, subject))
            || self.any_deref_target(subject, |this, ty| this.has_method(ty, name, &rivals))
    }

    /// The same for a field, which would give way to one of a `Deref` target.
    pub(super) fn field_may_be_out_of_reach(
        &mut self,
        ty: &Ty,
        index: u32,
        member: &syn::Member,
    ) -> bool {
        self.sees_field(ty, index).is_none()
            && self.any_deref_target(ty, |this, ty| this.find_field(ty, 0, member).is_some())
    }
}
