//! Finds the impls and traits that may apply, without parsing those that cannot.

use super::{Definition, Definitions, Origin, Syntax};
use crate::host_width::host_width;
use crate::library::Marker;
use crate::library::index::{self, Form, Subject};
use crate::link::{ImplSearch, Wanted};
use crate::typeck::ty::{DefId, Head, Kind, Primitive};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

type ImplsBy<T> = HashMap<(T, Head), Rc<[DefId]>>;

#[derive(Default)]
pub(super) struct Cache {
    by_trait: RefCell<ImplsBy<DefId>>,
    /// Of the linked program, when `users` was last emptied.
    revision: Cell<usize>,
    /// By trait, or none for inherent impls.
    users: RefCell<ImplsBy<Option<DefId>>>,
    user_traits: OnceCell<Vec<DefId>>,
}

fn is_for_host(block: &Definition) -> bool {
    let bits = |list: &syn::Attribute| list.parse_args::<syn::LitInt>().ok()?.base10_parse().ok();
    Marker::HostWidth.find(&block.attributes).is_none_or(|list| bits(list) == Some(host_width()))
}

impl Definitions {
    fn wanted<'d>(definition: &'d Definition) -> Wanted<'d> {
        match definition.origin {
            Origin::User { id, .. } => Wanted::Users(id),
            Origin::Library => Wanted::Library(&definition.name),
        }
    }

    /// The user's impls of a trait, or inherent ones, that may be for such a type.
    fn user_impls(&self, of: Option<DefId>, head: Head) -> Rc<[DefId]> {
        let Cache { users, revision, .. } = &self.impl_cache;
        if revision.replace(self.items.revision()) != revision.get() {
            users.borrow_mut().clear();
        } else if let Some(found) = users.borrow().get(&(of, head)) {
            return found.clone();
        }
        let adt = if let Head::Known(Kind::Adt(id), _) = head { Some(self.get(id)) } else { None };
        let implemented = of.map(|of| self.get(of));
        let search = ImplSearch {
            of: implemented.as_deref().map(Self::wanted),
            subject: adt.as_deref().map_or(Wanted::Library(""), Self::wanted),
        };
        let applies = |block: &DefId| {
            let is_inherent =
                matches!(self.get(*block).syntax, Syntax::Impl { trait_path: None, .. });
            let is_of = if is_inherent {
                of.is_none()
            } else {
                of.is_some() && self.implemented(*block).map(|bound| bound.of) == of
            };
            is_of && head.admits(self.type_of(*block).kind())
        };
        let blocks = self.items.impls(search).into_iter().filter_map(|id| self.linked(id));
        let found: Rc<[DefId]> = blocks.filter(applies).collect();
        users.borrow_mut().insert((of, head), found.clone());
        found
    }

    /// Where scopes are unknown, those that the linked impls implement stand in for those in scope.
    fn user_traits(&self) -> &[DefId] {
        self.impl_cache.user_traits.get_or_init(|| {
            let (mut traits, all) =
                (Vec::new(), ImplSearch { of: None, subject: Wanted::Library("") });
            let blocks = (!self.items.is_complete()).then(|| self.items.impls(all));
            let blocks = blocks.into_iter().flatten().filter_map(|id| self.linked(id));
            for bound in blocks.filter_map(|block| self.implemented(block)) {
                if !traits.contains(&bound.of) && !self.get(bound.of).is_library() {
                    traits.push(bound.of);
                }
            }
            traits
        })
    }

    fn library_head_admits(&self, head: Head, subject: Subject) -> bool {
        match (subject, head) {
            (Subject::Any, _)
            | (Subject::Array, Head::Known(Kind::Array, _))
            | (Subject::Slice, Head::Known(Kind::Slice, _))
            | (Subject::Named("str"), Head::Known(Kind::Str, _))
            | (Subject::Reference, Head::Known(Kind::Reference(_), _))
            | (Subject::Tuple, Head::Known(Kind::Tuple, _)) => true,
            (Subject::Bounded(bound), _) => {
                let admits = |member| self.library_head_admits(head, member);
                index::family(bound).is_none_or(|mut members| members.any(admits))
            }
            (Subject::Named(name), Head::Known(Kind::Adt(id), _)) => {
                let definition = self.get(id);
                definition.is_library() && definition.name == name
            }
            (Subject::Named(name), _) => Primitive::from_name(name)
                .is_some_and(|primitive| head.admits(Kind::Primitive(primitive))),
            _ => false,
        }
    }

    fn library_impls(
        &self,
        items: impl Iterator<Item = (usize, &'static index::Item)>,
        head: Head,
    ) -> Vec<DefId> {
        let applies = |form: &Form| matches!(form, Form::Impl(subject) if self.library_head_admits(head, *subject));
        items
            .filter(|(_, item)| applies(&item.form))
            .filter_map(|(index, _)| self.load(index))
            .filter(|block| is_for_host(&self.get(*block)))
            .collect()
    }

    /// The impls of a trait that may be for such a type, the user's first.
    pub(crate) fn impls_of(&self, of: DefId, head: Head) -> Rc<[DefId]> {
        let (users, library) = (self.user_impls(Some(of), head), self.impls_in_library(of, head));
        if users.is_empty() { library } else { users.iter().chain(&*library).copied().collect() }
    }

    /// The derived ones too.
    fn impls_in_library(&self, of: DefId, head: Head) -> Rc<[DefId]> {
        if let Some(found) = self.impl_cache.by_trait.borrow().get(&(of, head)) {
            return found.clone();
        }
        let (definition, mut found) = (self.get(of), Vec::new());
        if definition.is_library() {
            found.extend(definition.lang_item.and_then(|item| self.derived_impl(item, head)));
            found.extend(self.library_impls(index::named(&definition.name), head));
        }
        let found: Rc<[DefId]> = found.into();
        self.impl_cache.by_trait.borrow_mut().insert((of, head), found.clone());
        found
    }

    /// The members of this name in inherent impls that may be for such a type.
    pub(crate) fn inherent_members(&self, name: &str, head: Head) -> Vec<DefId> {
        let blocks = match head {
            Head::Known(Kind::Adt(id) | Kind::Dynamic(id), _) if !self.get(id).is_library() => {
                self.user_impls(None, head).to_vec()
            }
            _ => self.library_impls(index::owners_of(name), head),
        };
        blocks.into_iter().filter_map(|block| self.member(block, name)).collect()
    }

    /// The members of this name in the library's traits, and in those of [`Self::user_traits`].
    pub(crate) fn trait_members(&self, name: &str) -> Vec<DefId> {
        let library =
            index::owners_of(name).filter(|(_, item)| matches!(item.form, Form::Trait { .. }));
        let traits = self
            .user_traits()
            .iter()
            .copied()
            .chain(library.filter_map(|(index, _)| self.load(index)));
        traits.filter_map(|of| self.member(of, name)).chain(self.swizzle(name)).collect()
    }
}
