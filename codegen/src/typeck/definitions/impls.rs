//! Finds the impls and traits that may apply, without parsing those that cannot.

use super::Definitions;
use crate::library::index::{self, Form, Subject};
use crate::typeck::ty::{DefId, Head, Kind, Primitive};
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

type ImplsByTrait = HashMap<(DefId, Head), Rc<[DefId]>>;

#[derive(Default)]
pub(super) struct Cache {
    by_trait: RefCell<ImplsByTrait>,
    user_impls: OnceCell<Vec<DefId>>,
    user_traits: OnceCell<Vec<DefId>>,
}

impl Definitions {
    fn user_impls(&self) -> &[DefId] {
        let parse = || self.linked_impls.iter().filter_map(|id| self.linked(*id)).collect();
        self.impl_cache.user_impls.get_or_init(parse)
    }

    /// Those that the linked impls implement. Others matter only as bounds, where they are named.
    fn user_traits(&self) -> &[DefId] {
        self.impl_cache.user_traits.get_or_init(|| {
            let mut traits = Vec::new();
            for bound in self.user_impls().iter().filter_map(|block| self.implemented(*block)) {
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
            .collect()
    }

    /// The impls of a trait that may be for such a type, the user's first.
    pub(crate) fn impls_of(&self, of: DefId, head: Head) -> Rc<[DefId]> {
        if let Some(found) = self.impl_cache.by_trait.borrow().get(&(of, head)) {
            return found.clone();
        }
        let applies = |block: &DefId| {
            self.implemented(*block).is_some_and(|bound| bound.of == of)
                && head.admits(self.type_of(*block).kind())
        };
        let mut found: Vec<_> = self.user_impls().iter().copied().filter(applies).collect();
        let definition = self.get(of);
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
            Head::Known(kind @ (Kind::Adt(id) | Kind::Dynamic(id)), _)
                if !self.get(id).is_library() =>
            {
                let is_own = |block: &DefId| {
                    self.implemented(*block).is_none() && self.type_of(*block).kind() == kind
                };
                self.user_impls().iter().copied().filter(is_own).collect()
            }
            _ => self.library_impls(index::owners_of(name), head),
        };
        blocks.into_iter().filter_map(|block| self.member(block, name)).collect()
    }

    /// The members of this name in all traits that have impls.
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
